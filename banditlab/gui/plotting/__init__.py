"""Draws `banditlab.plots` charts on screen."""
