"""The time step, and conversions."""

TICKS_PER_S = 60
TICK_S = 1 / TICKS_PER_S
KMH_PER_MS = 3.6
GRAVITY_MS2 = 9.80665


def clock_text(seconds_since_midnight: float) -> str:
    minutes, seconds = divmod(int(seconds_since_midnight), 60)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}:{seconds:02}"
