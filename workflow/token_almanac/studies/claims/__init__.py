"""The claims study: measure figures from published articles again, and compare the two."""
