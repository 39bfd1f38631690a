"""The formula agent: a small expression language, and the machine that scores arms by it."""
