"""All of calibration: measuring, fitting, storing, guiding, and its screens."""
