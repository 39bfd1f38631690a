"""The document: one immutable experiment, its limits, and errors that name the field."""
