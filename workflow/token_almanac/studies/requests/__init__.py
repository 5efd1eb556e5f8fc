"""Measure what whole requests cost on each model: message overhead, history, tools and logs."""
