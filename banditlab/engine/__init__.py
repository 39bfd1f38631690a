"""Runs experiments. The window, the command line and the Python API all use this one engine."""
