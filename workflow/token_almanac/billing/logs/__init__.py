"""Read logs of requests. Start at read.py, which turns files into one `Logged` for each call."""
