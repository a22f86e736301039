"""From the readings at each visited position to a curve on which each gives its notch, and keeps it."""
