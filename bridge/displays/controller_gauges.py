"""The lamps and gauges built into some controllers."""

from bridge.displays.display import Display


def controller_gauges(output: str) -> Display | None:
    return None
