"""Plots and tables, described once as data. The window and the exports both draw from these."""
