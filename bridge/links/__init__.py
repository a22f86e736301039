"""All device access."""
