"""Runs a rule, which is written for one run, on a block of runs."""
