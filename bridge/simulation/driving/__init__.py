"""Whatever drives the train for you, or tells you how: autodrive, the engineer, scripts and pacing."""
