"""Handles to Demand: the desk, the fail-safe and the notch layer."""
