"""The Study view: a score against one or two settings."""
