"""The PC's side of BIDS: the board asks, and is sent nothing that it did not ask for."""

from collections import deque
from math import inf

from bridge.controllers.bids_requests import Error, Request, parse_request
from bridge.displays.bids_items import BidsItems
from bridge.displays.display import Display
from bridge.displays.readings import blank_frame
from bridge.displays.settings import BidsSettings
from bridge.frame import CabFrame
from bridge.wire import LineSplitter

MAX_SUBSCRIPTIONS = 128
BOARD_BUFFER_BYTES = 64
# A push is a subscribed value sent unasked, which a board would mistake for the reply that it awaits. So
# pushes wait for a lull in its requests, though not for ever.
LULL_S = 0.03
LONGEST_WAIT_S = 0.25
# A sketch may pause for half a second between its subscriptions, so the very first push waits longer.
SETUP_PAUSE_S = 0.6


def _refusal(error: int) -> str:
    return f"TRE{error:d}"


class BidsDisplay(Display):
    def __init__(self, settings: BidsSettings) -> None:
        self._version, self._items = settings.version, BidsItems(settings)
        self._lines = LineSplitter()
        self._unanswered: deque[tuple[Request, int]] = deque()  # each with the first tick that can answer it
        self._moved_tick = -1
        self._subscribed: dict[tuple[str, int], str] = {}  # the value last pushed, longest ago first
        self._heard_s = self._pushed_s = -inf
        self._is_setting_up, self._subscribed_s = True, -inf
        self._shown: CabFrame | None = None

    def receive(self, data: bytes, frame: CabFrame, now_s: float) -> bytes:
        self._heard_s = now_s
        for request in filter(None, map(parse_request, self._lines.split(data))):
            if request.verb in ("power", "brake", "handle", "reverser"):
                self._moved_tick = frame.tick
            # A board that moves a handle and reads it back must not get the frame from before the move.
            self._unanswered.append((request, self._moved_tick + 1 if request.group == "H" else 0))
        return self._replies(frame)

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        self._shown = frame
        if self._unanswered:
            self._heard_s = now_s
            return self._replies(frame)
        if self._is_setting_up and (not self._subscribed or now_s - self._subscribed_s < SETUP_PAUSE_S):
            return b""
        self._is_setting_up = False
        if now_s - self._heard_s < LULL_S and now_s - self._pushed_s < LONGEST_WAIT_S:
            return b""
        self._pushed_s = now_s
        return self._pushes(frame)

    def goodbye(self) -> bytes:
        if self._shown is None:
            return b""
        blank = blank_frame(self._shown)
        return b"".join(iter(lambda: self._pushes(blank), b""))

    def _replies(self, frame: CabFrame) -> bytes:
        replies = []
        while self._unanswered and self._unanswered[0][1] <= frame.tick:
            replies.append(self._reply(self._unanswered.popleft()[0], frame) + "\n")
        return "".join(replies).encode()

    def _reply(self, request: Request, frame: CabFrame) -> str:
        verb, number, group, line = request
        if verb == "refused":
            return _refusal(number)
        if line.startswith("TO"):
            return line
        if verb == "read":
            return f"{line}X{self._items.text(group, number, frame) or _refusal(Error.NO_SUCH_ITEM)}"
        if verb == "subscribe":
            return self._subscribe(request, frame)
        if verb == "unsubscribe":
            self._subscribed.pop((group, number), None)
            self._is_setting_up = False
        if verb == "version":
            return f"{line}X{min(number, self._version)}"
        return f"{line}X{number if verb == 'reverser' and self._version == 202 else 0}"

    def _subscribe(self, request: Request, frame: CabFrame) -> str:
        """Subscribes to an item, whose value follows as a push.

        BIDS.ArduinoLibs, which boards use, discards a value in the reply or halts on it.
        """
        item = request.group, request.number
        if not self._items.text(*item, frame):
            return _refusal(Error.NO_SUCH_ITEM)
        overflows_the_board = request.group.islower() or item == ("E", -1)
        if overflows_the_board or (
            len(self._subscribed) == MAX_SUBSCRIPTIONS and item not in self._subscribed
        ):
            return _refusal(Error.CANNOT_SUBSCRIBE)
        if item not in self._subscribed:
            self._subscribed_s = self._heard_s
        self._subscribed[item] = ""
        return f"{request.line}X0"

    def _pushes(self, frame: CabFrame) -> bytes:
        """Pushes as many changed items as the board's buffer holds. Items left over go first next time."""
        pushes = ""
        for (group, number), sent in list(self._subscribed.items()):
            if (value := self._items.text(group, number, frame)) != sent:
                push = f"TRI{group}{number}X{value}\n"
                if len(pushes + push) >= BOARD_BUFFER_BYTES:
                    break
                pushes += push
                del self._subscribed[group, number]
                self._subscribed[group, number] = value
        return pushes.encode()
