"""The line, and everything that watches or drives a train along it."""
