"""Lay out a conversation as each family of models sees it, so that its tokens can be counted."""
