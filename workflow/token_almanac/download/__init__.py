"""Everything that uses the network: pinned downloads and their cache, and LLM API connections."""
