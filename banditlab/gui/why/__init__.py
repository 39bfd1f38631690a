"""The Why view: one run, a decision at a time."""
