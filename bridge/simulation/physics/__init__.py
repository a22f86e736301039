"""The train models, which turn a demand into motion."""
