"""What the daemon tells the terminal cab."""

from msgspec import Struct

from bridge.frame import CabFrame


class DeviceState(Struct, frozen=True):
    name: str
    connected: bool
    state: str


class Screen(Struct, frozen=True):
    frame: CabFrame
    devices: list[DeviceState]
    keys: dict[str, str]  # each key's function
    note: str
