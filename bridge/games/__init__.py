"""Follows another simulator instead of our own train. Each game is a module here and a row in `table.py`."""
