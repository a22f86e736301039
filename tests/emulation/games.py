"""Models of the games' handles, written from their published bindings and not from the presets."""

TWO_HANDLES = {"Z": "power+", "A": "power-", "DOT": "brake+", "COMMA": "brake-", "SLASH": "emergency"}
ONE_HANDLE = {"Z": "toward power", "A": "toward neutral", "Q": "toward brake", "1": "emergency"}
ARROWS, F_AND_V = {"UP": "forward", "DOWN": "back"}, {"F": "forward", "V": "back"}
WESTERN = {"APOSTROPHE": "brake+", "SEMICOLON": "brake-", "W": "forward", "S": "back"}
BINDINGS = {
    "jrets": TWO_HANDLES | ARROWS | {"S": "power off", "M": "brake off"},
    "bve": TWO_HANDLES | ARROWS,
    "bve-one-handle": ONE_HANDLE | ARROWS,
    "openbve": TWO_HANDLES | F_AND_V,
    "openbve-one-handle": ONE_HANDLE | F_AND_V,
    "openrails": WESTERN | {"D": "power+", "A": "power-"},
    "tsw": WESTERN | {"A": "power+", "D": "power-"},
}
# From the USB HID Usage Tables' keyboard page.
USAGES = {0x04 + number: letter for number, letter in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZ1")}
USAGES |= {0x28: "ENTER", 0x29: "ESC", 0x2C: "SPACE", 0x33: "SEMICOLON", 0x34: "APOSTROPHE", 0x36: "COMMA"}
USAGES |= {0x37: "DOT", 0x38: "SLASH", 0x51: "DOWN", 0x52: "UP"}


def keys_down(report):
    """In a boot keyboard's report."""
    assert len(report) == 8
    assert report[:2] == b"\0\0"
    return {USAGES[usage] for usage in report[2:] if usage}


class Game:
    """A B8 train, with P5 or in the western games P8. A step past B8 is emergency, as in some games."""

    def __init__(self, name, power=0, brake=9, reverser=0, emergency_cuts_power=False):
        self._bindings, self.one_handle = BINDINGS[name], "one-handle" in name
        self.power, self.brake, self.reverser = 0 if self.one_handle and brake else power, brake, reverser
        self._cuts = emergency_cuts_power or self.one_handle
        self.top_power = 8 if name in ("openrails", "tsw") else 5

    @property
    def handles(self):
        return self.power, self.brake, self.reverser

    def press(self, key):
        action = self._bindings.get(key.removeprefix("KEY_"))
        one_handle_steps = {
            "toward power": "brake-" if self.brake else "power+",
            "toward neutral": "brake-" if self.brake else "power-",
            "toward brake": "power-" if self.power else "brake+",
        }
        action = one_handle_steps.get(action, action)
        steps = {"power+": 1, "power-": -1, "power off": -8}
        self.power = max(0, min(self.power + steps.get(action, 0), self.top_power))
        steps = {"brake+": 1, "brake-": -1, "brake off": -9, "emergency": 9}
        self.brake = max(0, min(self.brake + steps.get(action, 0), 9))
        self.reverser = max(-1, min(self.reverser + {"forward": 1, "back": -1}.get(action, 0), 1))
        if action == "emergency" and self._cuts:
            self.power = 0


def openbve_notch(value, steps):
    """Of a full power or brake axis. The brake has one step more than its notches."""
    return round(value / 255 * steps)


def openbve_one_handle(value, power=5, brake=8):
    share = value / 127.5 - 1
    return max(round(share * power), 0), max(round(-share * (brake + 1)), 0)


def openbve_grabs(axes):
    """The axis and the direction that its binding dialog takes, in formMain.cs."""
    shares = [value / 127.5 - 1 for value in axes]
    return next((index, 1 if share > 0 else -1) for index, share in enumerate(shares) if abs(share) > 0.75)


def openbve_full_axis(line, axes):
    """The value that a line of its controls file reads, as in Controls.cs and MainLoop.cs."""
    _command, method, _device, component, index, direction, _option = map(str.strip, line.split(","))
    assert (method, component) == ("Joystick", "Axis")
    return axes[int(index)] if int(direction) == 1 else 255 - axes[int(index)]


# The lowest value of each notch, in PCSX2's usb-train.cpp.
PCSX2_TYPE_2 = (40, 88, 152, 200, 248), (34, 62, 90, 118, 146, 174, 202, 230, 248)
PCSX2_SHINKANSEN = tuple(range(19, 248, 19)), (34, 62, 90, 118, 146, 174, 202, 248)


def pcsx2_notch(value, bounds):
    return sum(value >= bound for bound in bounds)
