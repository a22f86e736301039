"""What every display protocol offers."""

from bridge.frame import CabFrame
from bridge.handles import Handles


class Display:
    """One conversation with one board, made anew when its port opens. Methods return the bytes to send."""

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        """Called on each tick on which the wire has room. What it returns is sent whole."""
        raise NotImplementedError

    def moved(self, handles: Handles, now_s: float) -> bytes:
        """Called the moment a handle moves. On a busy wire only the newest answer is sent."""
        return b""

    def receive(self, data: bytes, frame: CabFrame, now_s: float) -> bytes:
        """Called with whatever the board sent. Replies go out at once and in order."""
        return b""

    def goodbye(self) -> bytes:
        """Called as the run ends, for a device that would otherwise keep showing the last state."""
        return b""
