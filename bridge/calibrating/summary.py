"""A calibration in words."""

from bridge.calibrating.fitting.shortfall import losses
from bridge.calibrating.prompts import label, lever_name
from bridge.calibrating.sampler import place_name
from bridge.controllers.curve import FULL_SCALE, bands
from bridge.controllers.edges import edges_of
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Controls, Lever, Profile
from bridge.controllers.quantizer import sound_range
from bridge.handles import USUAL_NOTCHES


def analog_levers(profile: Profile) -> dict[Role, Lever]:
    return {role: lever for role, lever in profile.levers().items() if not lever.codes}


def takes_analog_levers(profile: Profile) -> bool:
    """Whether a profile has analog levers, or can have: a `numbers` board has none until it is calibrated."""
    return profile.protocol == "numbers" or bool(analog_levers(profile))


def describe_pace(profile: Profile) -> str:
    if profile.heartbeat_ms:
        return f"Silence for {profile.heartbeat_ms} ms applies the emergency brake."
    return "The board prints only on a change, so a hung one goes unnoticed. Printing all the time is safer."


def describe_lever(profile: Profile, role: Role) -> list[str]:
    lever, notches = profile.levers()[role], profile.notches(USUAL_NOTCHES)
    positions, edges, _, _ = bands(role, lever, notches)
    title = f"{lever_name(role).capitalize()} on {place_name(lever.at, profile)}"
    if lever.span:
        title += f" (which spans {lever.span[0]:g} to {lever.span[1]:g})"
    if lever.thresholds:
        title += f", thresholds {', '.join(f'{each:.4g}' for each in lever.thresholds)}"
        title += f" (of {FULL_SCALE} minus the reading)" if lever.reversed else ""
    scale = [label(role, positions[0], notches)]
    for edge, notch in zip(edges, positions[1:], strict=True):
        scale += [f"<{edge:.4g}>", label(role, notch, notches)]
    lines = [f"{title}, hysteresis {lever.hysteresis:.3g}", f"    {' '.join(scale)}"]
    if role == "brake" and profile.valve:
        lines.append("    as an air-brake valve: up to B3 is release, B4 is lap, and B5 and B6 are apply")
    if lever.half_way is not None:
        lines.append("    the potentiometer is not linear, so the notches are evened out over the swing")
    if lost := losses(lever):
        lines.append(f"    {'; '.join(lost)}")
    if crowded := [edge for edge in edges_of(role, lever, notches) if edge.window_s]:
        low, high = crowded[0].at - crowded[0].room, crowded[-1].at + crowded[-1].room
        longest_s = max(edge.window_s for edge in crowded)
        lines.append(f"    noise is averaged from {low:.4g} to {high:.4g}, for up to {longest_s:.2f} s")
    if lever.travel:
        low, high = sound_range(lever)
        faults = [f"under {low:.4g}"] * (low > 0) + [f"over {high:.4g}"] * (high < FULL_SCALE)
        wire = f"{' or '.join(faults)} is a broken wire" if faults else "too wide for a broken wire to show"
        lines.append(f"    travel {lever.travel[0]:.4g} to {lever.travel[1]:.4g}; {wire}")
        if len(faults) < 2:
            lines.append("    a broken wire may go unnoticed: use the middle two thirds of the potentiometer")
    return lines


def describe_counts(learned: Controls, profile: Profile) -> list[str]:
    """Describes the learned notch counts, and warns if `profile` has other counts in force."""
    found, in_force = (f"P{each.power_notches}/B{each.brake_notches}" for each in (learned, profile))
    lines = [f"Notches: {found}, and emergency"]
    if found != in_force:
        lines.append(f"But {in_force} applies until you take the counts out of your config file or profile.")
    return lines


def describe_buttons(profile: Profile, names: list[str]) -> list[str]:
    switches = {name: profile.buttons[name] for name in names if name in profile.buttons}
    return [
        f"    {name}: {place_name(switch.at, profile)}"
        + (" from {:g} to {:g}".format(*switch.between) if switch.between else "")
        for name, switch in switches.items()
    ]
