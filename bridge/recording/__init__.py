"""Recordings: raw input with its timing and the settings in force, so a replay gives identical frames."""
