"""The formula agent: a small expression language, and the instructions that it becomes."""
