"""Assembles a run from a config, and keeps its devices connected."""
