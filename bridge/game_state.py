"""How things stand with a game. views/game_notices.py puts this in words."""

from enum import StrEnum, auto

from msgspec import Struct


class Cause(StrEnum):
    """Why a game is lost, or why one part of it does not work."""

    CONNECTING = auto()  # nothing has gone wrong yet
    UNKNOWN_HOST = auto()
    UNREACHABLE = auto()
    NOT_LISTENING = auto()
    SILENT = auto()
    HUNG_UP = auto()
    PORT_TAKEN = auto()  # the local port to which the game sends its replies
    NO_KEY = auto()
    WRONG_KEY = auto()
    REJECTED = auto()
    GARBLED = auto()
    OVER_LIMIT = auto()
    NO_TRAIN = auto()
    NONSENSE = auto()  # a reading from the game's memory that no train could have
    LEVER_REFUSED = auto()


class Trouble(Struct, frozen=True):
    cause: Cause
    detail: str = ""  # saved in recordings, so it must hold no API key and no file path


class GameError(Exception):
    """A game's connection, or one datagram from it, cannot be used any further."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.trouble = Trouble(cause, detail[:120])


class Watching(StrEnum):
    """Why cabbridge leaves the game's handles alone."""

    READ_ONLY = auto()  # by the user's setting, or because the game takes no handles
    EMULATING = auto()  # the handles reach the game through an emulated controller
    UNMAPPED = auto()
    UNMOVED = auto()


class GameState(Struct, frozen=True, kw_only=True):
    name: str  # as `--game` takes it
    host: str
    where: str  # the game's address, for a person to read
    loss: Trouble | None = None
    flaw: Trouble | None = None  # a problem that does not stop the readings
    paused: bool = False
    watching: Watching | None = None
    captions: tuple[str, str, str] = ("", "", "")  # the game's own notice, cue and report

    @property
    def uses_desk(self) -> bool:
        """Whether the desk's demand reaches the game, directly or through an emulated controller."""
        return self.watching is Watching.EMULATING or (self.watching is None and self.loss is None)
