"""BVE 5 and 6, through BIDS_Server's UDP module. We act as a BIDS board, and must ask for every reading."""

import re
from collections import deque
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from bridge.frame import LAMP_BITS, Lamp
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.dialogue import Dialogue, Pace, Telemetry, decimal, is_lit, number
from bridge.games.setup import Endpoint, GameSettings, GameSetup, Port
from bridge.games.train_map import MAX_NOTCHES
from bridge.handles import Demand, Notches

POLL_S = 0.1
REPEAT_HANDLES_S = 0.25  # a datagram may be lost, and the server does not even confirm power
# BIDS_Server v012 wants a four-byte sender ID before each request, and later releases want none.
SENDER_ID = bytes.fromhex("cab0cab0")
MAX_ITEMS = 10
_REPLY = re.compile(r"TRI([CDEHP])(-1|[0-9]{1,4})X(.+)")
_PANEL_LAMPS = ("ats_warning", "ats_brake", "atc_brake")
PanelReading = Literal["limit", "atc", "next_limit", "ats_warning", "ats_brake", "atc_brake"]
_PANEL_LIMITS: tuple[PanelReading, ...] = ("limit", "atc", "next_limit")


class BveSettings(GameSettings, frozen=True, kw_only=True):
    reply_port: Port = 14147
    panel: dict[PanelReading, Annotated[int, Meta(ge=0, le=1023)]] = {}  # each reading's slot in the add-on


@lru_cache(maxsize=1024)
def _handle_requests(demand: Demand, prefix: bytes) -> tuple[bytes, ...]:
    words = f"TRB{demand.brake}", f"TRR{'RNF'[demand.reverser + 1]}", f"TRP{demand.power}"
    return tuple(prefix + word.encode() for word in words)


class Bve(Dialogue[BveSettings]):
    settings_shape = BveSettings
    patience_s = 1.0

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._items: dict[tuple[str, int], float | None] = {}
        self._prefix: bytes | None = None  # SENDER_ID or empty, as in the server's last answer
        self._answered, self._trial_prefix = False, SENDER_ID
        self._poll, self._repeat = Pace(POLL_S), Pace(REPEAT_HANDLES_S)
        self._requests: deque[bytes] = deque()
        self._commands: deque[bytes] = deque()
        self._commanded: Demand | None = None

    @classmethod
    def endpoint(cls, settings: BveSettings, is_addressed: bool) -> Endpoint:
        return Endpoint(reply_port=settings.reply_port)

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        has_id = data[4:6] == b"TR"
        text = data[4 * has_id :].decode(errors="replace").strip()
        if not text.startswith("TR"):
            raise GameError(Cause.GARBLED, "no BIDS reply")
        self._prefix, self._answered = SENDER_ID * has_id, True
        if not (reply := _REPLY.fullmatch(text)):
            return None  # a handle's confirmation
        group, first = reply[1], max(int(reply[2]), 0)
        try:
            values = [number(decimal(each)) for each in reply[3].split("X", MAX_ITEMS)[:MAX_ITEMS]]
        except ValueError:
            raise GameError(Cause.GARBLED, f"{text:.40}") from None
        self._items |= {(group, index): value for index, value in enumerate(values, first)}
        if group != "E":
            return None  # group E is asked for last; until it comes, the speed may be an earlier drive's
        if ("C", 0) not in self._items:
            return None  # with no game every item reads 0, so wait for the notch counts, which tell
        return self._telemetry()

    def _whole(self, group: str, index: int, lowest: int, highest: int) -> int | None:
        value = self._items.get((group, index))
        return round(value) if value is not None and lowest <= value <= highest else None

    def _telemetry(self) -> Telemetry | Trouble:
        item = self._items.get
        brakes, powers = (self._whole("C", index, 1, MAX_NOTCHES) for index in (0, 1))
        if not (brakes and powers):
            return Trouble(Cause.NO_TRAIN)
        panel = {name: item(("P", slot)) for name, slot in self.settings.panel.items()}
        lamps = {LAMP_BITS[name]: is_lit(value) for name, value in panel.items() if name in _PANEL_LAMPS}
        # An add-on leaves a slot at 0 while it has no limit to show.
        limit_kmh, atc_kmh, next_limit_kmh = (panel.get(name) or None for name in _PANEL_LIMITS)
        return Telemetry(
            notches=Notches(powers, brakes),
            cars=self._whole("C", 4, 0, 999) or 0,
            position_m=item(("E", 0)),
            speed_kmh=item(("E", 1)),
            clock_s=number(item(("E", 2)), 0.001),
            cylinder_kpa=item(("E", 3)),
            reservoir_kpa=item(("E", 4)),
            pipe_kpa=item(("E", 6)),
            current_a=item(("E", 8)),
            brake=self._whole("H", 0, 0, brakes + 1),
            power=self._whole("H", 1, -MAX_NOTCHES, powers),
            reverser=self._whole("H", 2, -1, 1),
            limit_kmh=min(filter(None, (limit_kmh, atc_kmh)), default=None),
            atc_kmh=atc_kmh,
            next_limit_kmh=next_limit_kmh,
            lamps={Lamp.DOORS_CLOSED: is_lit(item(("D", 0))), **lamps},
        )

    def ask(self, now_s: float) -> bytes:
        if self._poll.take(now_s):
            if self._answered and self._prefix is not None:
                self._trial_prefix = self._prefix
            else:
                self._trial_prefix = b"" if self._trial_prefix else SENDER_ID
            self._answered = False
            items = ["C-1", "H-1", "D0", *(f"P{slot}" for slot in self.settings.panel.values()), "E-1"]
            self._requests = deque(self._trial_prefix + f"TRI{item}".encode() for item in items)
        return self._requests.popleft() if self._requests else b""

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        if demand is None or self._prefix is None:
            return b""
        if demand != self._commanded or self._repeat.take(now_s):
            self._commanded = demand
            self._repeat.restart(now_s)
            self._commands = deque(_handle_requests(demand, self._prefix))
        return self._commands.popleft() if self._commands else b""
