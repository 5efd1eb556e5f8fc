"""Whether a model still reads the data in each format: questions, grading and statistics."""
