"""Code in the window: showing any agent's, and writing, loading and allowing one's own."""
