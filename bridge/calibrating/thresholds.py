"""A brake's four thresholds, given as numbers."""

from collections.abc import Sequence

from bridge.calibrating.summary import analog_levers
from bridge.controllers.curve import EVERY_NOTCH, bands
from bridge.controllers.profile import Controls, Lever, Profile
from bridge.errors import UserError


def with_thresholds(profile: Profile, thresholds: Sequence[float], falls: bool | None) -> Controls:
    """What else is known of the brake stays: its input, direction, travel and hysteresis."""
    analog = analog_levers(profile)
    if "brake" in analog:
        known = analog["brake"]
        falls = bands("brake", known, EVERY_NOTCH).positions[0] != 0 if falls is None else falls
    elif "handle" in analog:
        known = Lever(at=analog["handle"].at)
    else:
        raise UserError(f"{profile.model} has no analog brake, so it takes no thresholds.")
    t1, t2, t3, t4 = thresholds
    try:
        brake = Lever(
            at=known.at,
            thresholds=(t1, t2, t3, t4),
            reversed=bool(falls),
            hysteresis=known.hysteresis,
            travel=known.travel,
        )
    except ValueError as error:
        raise UserError(f"The {error} If the readings fall toward emergency, see --reversed.") from error
    return Controls(brake=brake)
