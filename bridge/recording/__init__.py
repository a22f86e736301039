"""Raw input with its timing and the settings in force, so that a replay gives identical frames."""
