"""Fits a curve to a lever's readings, so that each visited position gives its notch without flicker."""
