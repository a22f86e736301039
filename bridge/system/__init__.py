"""The machine that cabbridge runs on: what it needs there, and what is in its way."""
