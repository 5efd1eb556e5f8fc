"""The content study: how many tokens identifiers, spellings, code and documents take."""
