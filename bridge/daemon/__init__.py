"""Joins links to the engine while the loop runs."""
