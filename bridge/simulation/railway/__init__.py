"""The line and what watches a train on it: limits, signals, the timetable and the judge."""
