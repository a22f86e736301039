"""cabbridge. This package is no public API: the commands, file formats and wire protocol are."""

__version__ = "0.1.0"
