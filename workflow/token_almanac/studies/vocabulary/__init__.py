"""The vocabulary study: scripts, digits, indentation, unreachable tokens, use and overlap."""
