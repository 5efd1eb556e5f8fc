"""A report card: a run led by one tokenizer, and its summary as Markdown with figures."""
