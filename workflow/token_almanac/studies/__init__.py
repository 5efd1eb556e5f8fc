"""What each study counts, and the tables that it makes of the counts."""
