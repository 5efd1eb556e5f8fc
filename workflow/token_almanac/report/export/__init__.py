"""Export a run's tables and figures as files for a paper or a model card."""
