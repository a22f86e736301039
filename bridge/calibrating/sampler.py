"""A device's latest raw inputs, beside what a profile makes of them."""

from math import inf

from bridge.calibrating.printed import Printout
from bridge.controllers.inputs import Report, parser
from bridge.controllers.numbers import printed_numbers, spans_of
from bridge.controllers.profile import Place, Profile
from bridge.controllers.protocols import make_decoder

Sample = dict[Place, float]


class Sampler:
    """Keeps a device's `latest` inputs. Many report only changes, so sample each tick to weigh them by time.

    For a controller that sends words, `latest` has every handle position reported so far, each with a number
    that is higher the more recently it came.
    """

    def __init__(self, profile: Profile) -> None:
        self._parse = parser(profile)
        self._report: Report | None = None
        self.latest: Sample = Printout() if profile.protocol == "numbers" else {}
        self.heard_s = -inf
        self.decode_as(profile, 0)

    def decode_as(self, profile: Profile, now_s: float) -> None:
        self.profile, self.decoder = profile, make_decoder(profile)
        if self._report is not None:
            self.decoder.read(self._report, now_s)

    def feed(self, data: Report, now_s: float) -> None:
        for report in self.decoder.split(data):
            is_read = self.decoder.read(report, now_s)
            if isinstance(self.latest, Printout):  # any line of numbers may be the lever that is sought
                if numbers := printed_numbers(report):
                    self._report, self.heard_s = report, now_s
                    self.latest = self.latest.then(numbers, spans_of(self.profile), now_s)
            elif is_read and (inputs := self._parse(report)) is not None:
                self._report, self.heard_s = report, now_s
                if words := self.profile.words:
                    turn = max(self.latest.values(), default=0) + 1
                    said = (name for word, name in words.handle.items() if report.endswith(word.encode()))
                    self.latest = self.latest | dict.fromkeys(said, turn)
                else:
                    values = enumerate(inputs) if isinstance(inputs, bytes) else inputs.items()
                    self.latest = {place: value for place, value in values if value is not None}


def readings_at(place: Place, samples: list[Sample]) -> list[float]:
    """One input's reading in each sample. A missing input, such as a key that is not held, reads zero."""
    return [float(sample.get(place, 0)) for sample in samples]


def analog_places(profile: Profile, samples: list[Sample]) -> list[Place]:
    """The inputs that could be an analog lever."""
    notched = [lever for lever in profile.levers().values() if lever.codes]
    digital = {part.at for part in [*notched, *profile.buttons.values(), profile.hat] if part}
    seen = dict.fromkeys(place for sample in samples for place in sample)
    return [place for place in seen if place not in digital and not str(place).startswith(("key", "button"))]


def place_name(place: Place | None, profile: Profile) -> str:
    if profile.protocol == "numbers":
        return f"number {place}"
    return place if isinstance(place, str) else f"{'field' if profile.link == 'serial' else 'byte'} {place}"
