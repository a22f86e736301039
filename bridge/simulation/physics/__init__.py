"""Demand to motion."""
