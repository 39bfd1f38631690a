"""The Data view: a real log, and what can be concluded from it."""
