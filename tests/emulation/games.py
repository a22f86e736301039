"""Models of the games' handles, written from their published bindings and not from the presets."""

TWO_HANDLES = {"Z": "power+", "A": "power-", "DOT": "brake+", "COMMA": "brake-", "SLASH": "emergency"}
ONE_HANDLE = {"Z": "toward power", "A": "toward neutral", "Q": "toward brake", "1": "emergency"}
ARROWS, F_AND_V = {"UP": "forward", "DOWN": "back"}, {"F": "forward", "V": "back"}
BINDINGS = {
    "jrets": TWO_HANDLES | ARROWS | {"S": "power off", "M": "brake off"},
    "bve": TWO_HANDLES | ARROWS,
    "bve-one-handle": ONE_HANDLE | ARROWS,
    "openbve": TWO_HANDLES | F_AND_V,
    "openbve-one-handle": ONE_HANDLE | F_AND_V,
}


class Game:
    """A P5/B8 train. In some games a step past B8 is emergency, and so it is here."""

    def __init__(self, name, power=0, brake=9, reverser=0, emergency_cuts_power=False):
        self._bindings, self.one_handle = BINDINGS[name], "one-handle" in name
        self.power, self.brake, self.reverser = 0 if self.one_handle and brake else power, brake, reverser
        self._cuts = emergency_cuts_power or self.one_handle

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
        self.power = max(0, min(self.power + {"power+": 1, "power-": -1, "power off": -5}.get(action, 0), 5))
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


# The lowest value of each notch, in PCSX2's usb-train.cpp.
PCSX2_TYPE_2 = (40, 88, 152, 200, 248), (34, 62, 90, 118, 146, 174, 202, 230, 248)
PCSX2_SHINKANSEN = tuple(range(19, 248, 19)), (34, 62, 90, 118, 146, 174, 202, 248)


def pcsx2_notch(value, bounds):
    return sum(value >= bound for bound in bounds)
