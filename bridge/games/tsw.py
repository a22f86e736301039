"""Train Sim World 5 and 6, by the HTTP API: we poll one subscription, and set each lever by a request."""

from collections import deque
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct, json
from msgspec.structs import replace

from bridge.files.places import config_folder
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.dialogue import Dialogue, Pace, Telemetry
from bridge.games.levers import SentLevers
from bridge.games.messages import MAX_BYTES_PER_S, HttpReply, http_request, parse_json
from bridge.games.setup import Endpoint, GameSettings, GameSetup
from bridge.games.train_map import TrainMap
from bridge.games.tsw_readings import ACTOR, SPEED, USUAL_PATHS, lever_path, train_name, tsw_telemetry
from bridge.handles import Demand, Notches

POLL_S = 0.1  # each request costs the game frames, and other clients stay at or below this rate
WRITE_S = 1 / 15  # the least time between writes to one lever
RESUBSCRIBE_S = 3.0  # retry interval while there is no train: only an existing path can be subscribed
LET_GO_S = 1.0  # release an idle lever, since the player cannot move it while we hold it
# Each client picks its own subscription number. Other programs tend to take 1.
SUBSCRIPTION, SURVEY_SUBSCRIPTION = 7246, 7247
MAX_SURVEYED_NODES = 1000


class TswSettings(GameSettings, frozen=True, kw_only=True):
    key_file: str = ""


class _Entry(Struct, rename="pascal"):
    path: str = ""
    node_valid: bool = True
    values: dict[str, Any] | None = None


class _Child(Struct, rename="pascal"):
    name: str = ""
    node_name: str = ""


class _Answer(Struct, rename="pascal"):
    result: str = ""
    entries: list[_Entry] | None = None
    nodes: list[_Child] | None = None


_ANSWER = json.Decoder(_Answer)


@lru_cache(maxsize=1024)
def _set(lever: str, endpoint: str, value: float) -> bytes:
    return http_request("PATCH", f"/set/{quote(f'{ACTOR}/{lever}.{endpoint}')}?Value={value:.9g}")


class TrainSimWorld(Dialogue[TswSettings]):
    settings_shape = TswSettings
    needs_map = True

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._query = f"?Subscription={SURVEY_SUBSCRIPTION if setup.surveying else SUBSCRIPTION}"
        self._poll, self._resubscribe = Pace(POLL_S), Pace(RESUBSCRIBE_S)
        self._requests: deque[bytes] = deque()
        self._has_polled = True  # since we last subscribed
        self._take_train(None)

    @classmethod
    def endpoint(cls, settings: TswSettings, is_addressed: bool) -> Endpoint:
        return Endpoint(key_file=settings.key_file or str(config_folder() / "CommAPIKey.txt"))

    @classmethod
    def check_map(cls, train_map: TrainMap) -> None:
        for place in (*(lever.at for lever in train_map.levers.values()), *train_map.readings.values()):
            if isinstance(place, int):
                raise ValueError(f"Train Sim World has no {place}. Write the game's name for it, in quotes.")

    def _take_train(self, train: str | None) -> None:
        self._train, self._map = train, self.map_of(train) if train else None
        self._sent, self._is_listed = SentLevers.of_map(self._map), False
        self._flaw: Trouble | None = None
        self._held: dict[str, float] = {}  # each lever that we hold, and when we last moved it

    def _subscribe(self, *paths: str) -> None:
        self._requests += (
            http_request("POST", f"/subscription/{quote(path)}{self._query}") for path in paths
        )

    def _start_over(self) -> None:
        """A subscription outlives its client, so the old one is deleted first."""
        self._requests = deque([http_request("DELETE", f"/subscription{self._query}")])
        levers = [lever_path(each.at) for each in self._map.levers.values()] if self._map else []
        readings = [str(at).partition(":")[0] for at in self._map.readings.values()] if self._map else []
        self._subscribe(*dict.fromkeys([*USUAL_PATHS, *levers, *readings]))
        if self.setup.surveying and self._train:
            self._requests.append(http_request("GET", f"/list/{ACTOR}"))

    def ask(self, now_s: float) -> bytes:
        if self._train is None and not self._requests and self._has_polled and self._resubscribe.take(now_s):
            self._start_over()
            self._has_polled = False
        if self._requests:
            return self._requests.popleft()
        if not self._poll.take(now_s):
            return b""
        return http_request("GET", f"/subscription{self._query}")

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        reply = HttpReply.unpack(data)
        if reply.status == 403:
            raise GameError(Cause.WRONG_KEY)  # the next connection reads the key's file again
        if reply.method == "PATCH":
            self._take_result(reply)
        elif reply.method == "GET" and reply.target.startswith("/list/"):
            self._is_listed = True
            nodes = (parse_json(reply.body, _ANSWER).nodes or ())[:MAX_SURVEYED_NODES]
            self._subscribe(*(lever_path(each.node_name or each.name) for each in nodes))
        elif reply.method == "GET":
            return self._take_poll(reply)
        return None

    def _take_result(self, reply: HttpReply) -> None:
        """Notes whether a lever was refused. The body matters too, since an unknown path gets status 200."""
        lever, _, endpoint = (
            unquote(reply.target.partition("?")[0]).removeprefix(f"/set/{ACTOR}/").rpartition(".")
        )
        refusal = Trouble(Cause.LEVER_REFUSED, lever)
        if endpoint != "InputValue":
            return
        if reply.status >= 300 or b'"Error"' in reply.body:
            self._flaw = refusal
            self._sent.refused.add(lever)
        elif self._flaw == refusal:
            self._flaw = None

    def _take_poll(self, reply: HttpReply) -> Telemetry | Trouble:
        self._has_polled = True
        # A survey's replies are long, so poll more slowly, or they would trip our own flood limit.
        self._poll.interval_s = max(POLL_S, 2 * len(reply.body) / MAX_BYTES_PER_S)
        if reply.status not in (200, 400):  # 400 is for a subscription that a restart has wiped
            raise GameError(Cause.GARBLED, f"HTTP {reply.status}")
        entries = parse_json(reply.body, _ANSWER).entries if reply.status == 200 else None
        values = {
            unquote(each.path): each.values
            for each in (entries or ())[: 2 * MAX_SURVEYED_NODES]
            if each.node_valid and each.values
        }
        if SPEED not in values:
            self._take_train(None)
            return Trouble(Cause.NO_TRAIN)
        if (train := train_name(values)) != self._train:
            self._take_train(train)
            self._start_over()
        telemetry = tsw_telemetry(values, self._map, self.settings.notches)
        return replace(telemetry, flaw=self._flaw, has_all_controls=self._is_listed)

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        for lever, value in self._sent.due(demand, notches, now_s):
            if lever not in self._held:
                self._held[lever] = now_s - WRITE_S * 2
                return _set(lever, "Interacting", 1)
            if now_s - self._held[lever] < WRITE_S and demand and demand.brake <= notches.brake:
                return b""  # the levers after it wait too, so that power never overtakes the brake
            self._sent.values[lever], self._held[lever] = value, now_s
            return _set(lever, "InputValue", value)
        for lever, moved_s in self._held.items():
            if now_s - moved_s >= LET_GO_S:
                del self._held[lever]
                return _set(lever, "Interacting", 0)
        return b""

    @property
    def is_settled(self) -> bool:
        return not (self._held or self._sent.refused)
