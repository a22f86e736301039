"""The four resistances, in kgf/t."""

from bridge.units import TICKS_PER_S

# km/h gained in a tick for each kgf/t, and metres covered in a tick for each km/h. Both are as given in the
# published analysis of Densha de GO! Final.
KMH_PER_TICK = 0.00054042
METRES_PER_TICK = 0.004623
KMHS_PER_KGF_T = KMH_PER_TICK * TICKS_PER_S

TUNNEL_KGF_T = 1.7
STARTING_KMH = 3.5
HILL_START_KMH = 10


def rolling(speed_kmh: float, cars: int, mass_t: float) -> float:
    v = 1.055 * speed_kmh
    return 1.32 + 0.0164 * v + v * v * ((cars - 1) * 0.00624 + 0.028) / mass_t


def starting(speed_kmh: float) -> float:
    return (STARTING_KMH - speed_kmh) * 1.1428572 if speed_kmh < STARTING_KMH else 0.0


def curve(radius_m: float, cant_mm: float) -> float:
    return max(800 / radius_m * 0.028 * (35 - cant_mm), 0.0)


def grade(permille: float, speed_kmh: float) -> float:
    """Grade resistance at a signed speed. A climb fades out near rest, so a hill start does not roll back."""
    climbing = permille > 0 if speed_kmh >= 0 else permille < 0
    return permille * 0.1 * abs(speed_kmh) if climbing and abs(speed_kmh) < HILL_START_KMH else permille
