"""The display protocols that `--display` can name."""

from collections.abc import Callable
from typing import NamedTuple

from bridge.displays.cab_line import CabLine
from bridge.displays.display import Display
from bridge.displays.settings import BidsSettings, TemplateSettings


class Protocol(NamedTuple):
    usual_baud: int
    start: Callable[[float], Display]  # given the time at which the port opened
    controller: str | None = None  # the model that such a board always is as well


def protocols(bids: BidsSettings | None, template: TemplateSettings | None) -> dict[str, Protocol]:
    return {"cab": Protocol(115200, CabLine)}
