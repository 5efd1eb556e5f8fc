"""Run folders: manifest, digest, publishing, verifying, comparing and citing."""
