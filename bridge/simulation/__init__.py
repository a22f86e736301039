"""Our own train on its own railway: the source that needs no game."""
