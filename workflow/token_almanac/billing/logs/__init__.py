"""Other tools' logs. A module for each turns its records into the plain lines of entry.py."""
