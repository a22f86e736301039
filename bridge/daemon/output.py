"""What a run feeds besides its displays: the terminal, the browser panel, an emulated controller."""

from bridge.frame import CabFrame


class Output:
    """No method may block."""

    def show(self, frame: CabFrame) -> None:
        """Called on every tick."""

    def close(self) -> None:
        """Called however the run ends."""
