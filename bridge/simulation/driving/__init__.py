"""Whatever drives the train for you, or tells you how: autodrive, the engineer, scripts and pacing.

Autodrive works one leg at a time: the run to the next stop or timed pass. `planner` cuts the leg's track into
a `course`, chooses a `style`, and fits the run to the timetable (`leg`, `timing`). The result is a `plan`,
which `autodrive` follows by moving a `handle`. Each of those modules explains its own terms.
"""
