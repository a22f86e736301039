"""Bytes or events to Handles."""
