"""An evdev node, as one snapshot of its axes and keys for each report."""

from contextlib import suppress

from evdev import InputDevice, ecodes


class EventDevice:
    """A snapshot reads `axis0=127.5 key304 button1`. The joystick interface's dead zone is never applied."""

    def __init__(self, path: str) -> None:
        self._device = InputDevice(path)
        try:
            capabilities = self._device.capabilities(absinfo=False)
            buttons = sorted(code for code in capabilities.get(ecodes.EV_KEY, ()) if code >= ecodes.BTN_MISC)
            self._numbers = {code: number for number, code in enumerate(buttons, 1)}
            self._ranges = {code: self._device.absinfo(code) for code in capabilities.get(ecodes.EV_ABS, ())}
            self._read_state()
        except OSError:
            self._device.close()
            raise
        self._dropping = False

    def _read_state(self) -> None:
        self._axes = {code: self._device.absinfo(code).value for code in self._ranges}
        self._keys = set(self._device.active_keys())

    def _snapshot(self) -> bytes:
        tokens = []
        for code, axis in self._ranges.items():
            share = (self._axes[code] - axis.min) / (axis.max - axis.min or 1)
            tokens.append(f"axis{code}={round(255 * min(max(share, 0), 1), 3):g}")
        for code in sorted(self._keys):
            tokens.append(f"key{code} button{self._numbers[code]}" if code in self._numbers else f"key{code}")
        return " ".join(tokens).encode()

    def first_reports(self) -> list[bytes]:
        """Opening yields no event. The kernel knows the state, unless all is zero for want of any report."""
        return [self._snapshot()] if self._keys or any(self._axes.values()) else []

    def fileno(self) -> int:
        return self._device.fd

    def read(self) -> list[bytes]:
        snapshots: list[bytes] = []
        with suppress(BlockingIOError):
            for event in list(self._device.read()):
                if event.type == ecodes.EV_SYN and event.code == ecodes.SYN_DROPPED:
                    self._dropping = True
                elif event.type == ecodes.EV_SYN and self._dropping:
                    return [*snapshots, self._recover()]
                elif event.type == ecodes.EV_SYN:
                    snapshots.append(self._snapshot())
                elif event.type == ecodes.EV_ABS:
                    self._axes[event.code] = event.value
                elif event.type == ecodes.EV_KEY:
                    (self._keys.add if event.value else self._keys.discard)(event.code)
        return snapshots

    def _recover(self) -> bytes:
        """Events were lost. Those still queued are older than the kernel's own state, so skip them too."""
        while self._device.read_one():
            pass
        self._read_state()
        self._dropping = False
        return self._snapshot()

    def write(self, data: bytes) -> int:
        return len(data)

    def close(self) -> None:
        self._device.close()
