"""All that decides how a game is followed, apart from what the game and the controllers send."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from bridge.files.validation import Table
from bridge.games.table import GAMES
from bridge.games.train_map import MAX_NOTCHES, TopSpeed, TrainMap
from bridge.handles import USUAL_NOTCHES, Notches

PATH_SETTINGS = ("key_file", "socket")
Port = Annotated[int, Meta(ge=1, le=65535)]


class GameSettings(Table, frozen=True, kw_only=True):
    """The keys that every `[games.NAME]` takes. Notches and top speed apply only if the game gives none."""

    host: str = ""
    port: Port | None = None
    handles: bool = True
    power_notches: Annotated[int, Meta(ge=1, le=MAX_NOTCHES)] = USUAL_NOTCHES.power
    brake_notches: Annotated[int, Meta(ge=1, le=MAX_NOTCHES)] = USUAL_NOTCHES.brake
    dynamic_notches: Annotated[int, Meta(ge=0, le=MAX_NOTCHES)] = 0
    top_speed_kmh: TopSpeed = 160

    @property
    def notches(self) -> Notches:
        return Notches(self.power_notches, self.brake_notches, self.dynamic_notches)


class GameSetup(Struct, frozen=True, kw_only=True):
    """Which game to follow, and how. Saved in a recording's header, so it holds no API key and no path."""

    name: str
    host: str
    port: int
    by_local_socket: bool = False
    settings: dict[str, Any] = {}
    maps: tuple[TrainMap, ...] = ()
    emulating: bool = False
    surveying: bool = False  # for calibration: every control of the train is read

    @property
    def where(self) -> str:
        if self.by_local_socket:
            return "its socket on this computer"
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __post_init__(self) -> None:
        if self.name not in GAMES:
            raise ValueError(f"this cabbridge knows no game {self.name!r:.40}")


class Endpoint(Struct, frozen=True):
    """The connection details that are kept out of `GameSetup`, because a recording must not hold them."""

    key_file: str = ""
    socket: str = ""  # a Unix socket, in place of the host and the port
    reply_port: int = 0  # where the game sends its replies, if not to the sender
