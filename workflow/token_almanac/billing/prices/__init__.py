"""Models by name: who makes each, which tokenizer it uses, and what it costs."""
