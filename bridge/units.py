"""The time step, and conversions."""

TICKS_PER_S = 60
TICK_S = 1 / TICKS_PER_S
KMH_PER_MS = 3.6
GRAVITY_MS2 = 9.80665
KM_PER_MILE = 1.609344  # exact, and so also the km/h in one mph

# The last word of a key in a user's file is its unit. Each of these has a twin that counts in miles.
_IN_MILES = {"km": "miles", "kmh": "mph", "kmhs": "mphs"}


def key_in_miles(key: str) -> str | None:
    """`limit_mph` for `limit_kmh`, and None for a key that has no km in it."""
    stem, joint, unit = key.rpartition("_")
    return stem + joint + _IN_MILES[unit] if unit in _IN_MILES else None


def clock_text(seconds_since_midnight: float) -> str:
    minutes, seconds = divmod(int(seconds_since_midnight), 60)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}:{seconds:02}"
