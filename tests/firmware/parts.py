"""Models of the parts on the far end of the pins. Each tells what a person would see."""

from functools import partial
from itertools import pairwise

from bridge.wire import seal
from tests.firmware.simulator import DIRECTION
from tests.rig import STATE_FIELDS

GLYPHS = {
    "": " ",
    "g": "-",
    "adefg": "E",
    "abcdef": "0",
    "bc": "1",
    "abdeg": "2",
    "abcdg": "3",
    "bcfg": "4",
    "acdfg": "5",
    "acdefg": "6",
    "abc": "7",
    "abcdefg": "8",
    "abcdfg": "9",
}


def state(**fields):
    """A $S line in the wire's own units, as docs/protocol.md lays it out."""
    assert set(fields) <= set(STATE_FIELDS)
    return seal(",".join(["S", *(str(fields.get(name, "")) for name in STATE_FIELDS)]))


def glyph(byte, segments_from_bit_0):
    lit = sorted(segment for bit, segment in enumerate(segments_from_bit_0) if byte >> bit & 1)
    return GLYPHS.get("".join(lit), "?") + ("." if byte & 0x80 else "")


def servo_degrees(pulse_s):
    return (pulse_s * 1e6 - 544) / (2400 - 544) * 180


class Pin:
    def __init__(self, uno, pin):
        self.changes = []
        uno.listen(pin, lambda time_s, level: self.changes.append((time_s, level)))

    @property
    def high(self):
        return bool(self.changes and self.changes[-1][1])

    def pulses(self, since_s):
        """(start, length) of each whole high pulse."""
        edges = pairwise(self.changes)
        return [(rose, fell - rose) for (rose, level), (fell, _) in edges if level and rose >= since_s]


class Motor:
    """A rotor between two stops. Nobody knows where it stood at power-up."""

    def __init__(self, sweep_steps, position):
        self._sweep_steps = sweep_steps
        self.position = position
        self.step_times_s = []

    def step(self, time_s, direction):
        self.position = min(max(self.position + direction, 0), self._sweep_steps)
        self.step_times_s.append(time_s)

    def top_steps_per_s(self):
        return 1 / min(later - earlier for earlier, later in pairwise(self.step_times_s))


class FourPinMotor(Motor):
    CYCLE = ("1001", "1000", "1110", "0110", "0111", "0001")

    def __init__(self, uno, pins=(6, 7, 8, 9), position=500):
        super().__init__(945, position)
        self._contacts = ["0"] * 4
        self._phase = None
        for contact, pin in enumerate(pins):
            uno.listen(pin, partial(self._change, contact))

    def _change(self, contact, time_s, level):
        self._contacts[contact] = str(level)
        contacts = "".join(self._contacts)
        if contacts not in self.CYCLE or (self._phase is None and contacts != self.CYCLE[0]):
            return  # the microseconds between one pin's write and the next
        before, self._phase = self._phase, self.CYCLE.index(contacts)
        if before is not None:
            self.step(time_s, {1: 1, 5: -1}[(self._phase - before) % 6])


class DrivenMotor(Motor):
    def __init__(self, uno, step_pin, direction_pin, position=2000):
        super().__init__(3780, position)
        direction = Pin(uno, direction_pin)
        uno.listen(step_pin, lambda time_s, level: level and self.step(time_s, 1 if direction.high else -1))


class Tm1637:
    """Both wires are pulled up, so each is low just while its pin is an output."""

    def __init__(self, uno, clock_pin=2, data_pin=4):
        self._clock = self._data = True
        self._bits = []
        self._digits = [0] * 4
        self._in_sequence = False
        self.brightness = None
        self.texts = [(0.0, None)]
        self._driven_high = Pin(uno, clock_pin), Pin(uno, data_pin)
        uno.listen(DIRECTION + clock_pin, self._on_clock)
        uno.listen(DIRECTION + data_pin, self._on_data)

    @property
    def text(self):
        assert not any(pin.changes for pin in self._driven_high), "an open-drain wire was driven high"
        return self.texts[-1][1]

    def _on_clock(self, time_s, pulled_low):
        self._clock = not pulled_low
        if self._clock:
            self._bits.append(self._data)

    def _on_data(self, time_s, pulled_low):
        self._data = not pulled_low
        if self._clock:  # a start or a stop
            bits, self._bits = self._bits, []
            if self._data:
                assert len(bits) % 9 == 1 and all(bits[8::9]), "the chip could not acknowledge"
                starts = range(0, len(bits) - 1, 9)
                self._obey(time_s, *(sum(bits[start + n] << n for n in range(8)) for start in starts))

    def _obey(self, time_s, command, *data):
        if command == 0x40:
            self._in_sequence = True
        elif command == 0xC0 and self._in_sequence:
            self._digits = data
        else:
            assert command & 0xF8 == 0x88
            self.brightness = command & 7
        text = "".join(glyph(digit, "abcdefg") for digit in self._digits)
        if self.brightness is not None and text != self.texts[-1][1]:
            self.texts.append((time_s, text))


class ShiftRegister:
    """Shifts on the clock's rising edge and latches on the latch's: a chain of 74HC595s."""

    def __init__(self, uno, data_pin, clock_pin, latch_pin, bits):
        self._data = Pin(uno, data_pin)
        self._mask = (1 << bits) - 1
        self._shifted = 0
        self.outputs = None
        uno.listen(clock_pin, lambda time_s, level: level and self._shift())
        uno.listen(latch_pin, lambda time_s, level: level and self.latch(self._shifted))

    def _shift(self):
        self._shifted = (self._shifted << 1 | self._data.high) & self._mask

    def latch(self, word):
        self.outputs = word


class Max7219(ShiftRegister):
    def __init__(self, uno, data_pin, clock_pin, load_pin):
        super().__init__(uno, data_pin, clock_pin, load_pin, 16)
        self.registers = {}

    def latch(self, word):
        self.registers[word >> 8 & 0xF] = word & 0xFF

    @property
    def text(self):
        """None unless it is awake, out of test, not decoding and scanning all eight digits."""
        if [self.registers.get(address) for address in (12, 15, 9, 11)] != [1, 0, 0, 7]:
            return None
        return "".join(glyph(self.registers[address], "gfedcba") for address in range(8, 0, -1))
