"""Decodes a controller's bytes or events into `Handles`."""
