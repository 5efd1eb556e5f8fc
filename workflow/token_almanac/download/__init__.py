"""Pinned bytes from a path, a URL, PyPI, npm or the Hugging Face Hub."""
