"""A run folder to one offline HTML page."""
