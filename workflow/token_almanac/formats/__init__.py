"""Serialize JSON values in twelve formats, and parse them back to see what each format loses."""
