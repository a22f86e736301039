"""CabFrame to bytes."""
