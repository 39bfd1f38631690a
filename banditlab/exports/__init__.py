"""Figures, tables and scripts to hand in."""
