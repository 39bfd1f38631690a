"""Tables as people bring them: logs, reward matrices and lists of means."""
