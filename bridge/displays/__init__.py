"""Encodes a `CabFrame` as bytes, in each display's protocol."""
