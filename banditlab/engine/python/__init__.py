"""Runs Python agents in processes of their own, which are never told the true means."""
