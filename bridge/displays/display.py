"""What every display protocol offers."""

from typing import ClassVar

from bridge.frame import CabFrame
from bridge.handles import Handles


class Display:
    """One conversation with one board, made anew when its port opens. Methods return the bytes to send."""

    default_baud: ClassVar[int] = 115200

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        """Called on each tick on which the wire has room. What it returns is sent whole."""
        raise NotImplementedError

    def moved(self, handles: Handles, now_s: float) -> bytes:
        """Called the moment a handle moves. On a busy wire only the newest answer is sent."""
        return b""

    def receive(self, data: bytes, frame: CabFrame, now_s: float) -> bytes:
        """Called with whatever the board sent. Replies go out at once and in order."""
        return b""
