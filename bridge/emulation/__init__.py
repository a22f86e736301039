"""The handles, as the axes or keys of a device that games know."""
