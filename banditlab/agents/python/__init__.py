"""The user's own agent in Python: its source, read without running it, and consent to run it."""
