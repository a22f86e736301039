"""Other simulators as the source. A game is one module here, and one row in `table.py`."""
