"""Count and price whole requests to a model, and logs of them.

requests.py is the entry point. A log becomes a bill in four steps:

1. logs/read.py reads the files, and yields each call once.
2. counting.py counts the request's tokens: apis/ reads its body, and prompts/ lays it out.
3. bills.py prices its usage with prices/, on its own model or, by repricing.py, on another.
4. summary.py adds the rows up. savings.py and caching.py work out what changes would save.
"""
