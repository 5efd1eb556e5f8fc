"""JSON values to text and back, in twelve formats."""
