"""Published figures beside fresh measurements of them."""
