"""Turn a provider's usage into dollars: reading usage, finding the host's prices, cache rules."""
