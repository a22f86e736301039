"""The small interface that the three train models share."""

from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta

from bridge.files.names import Name, clean_name
from bridge.files.validation import Table
from bridge.frame import Couplers, Fault, TrainInfo
from bridge.handles import Demand
from bridge.units import GRAVITY_MS2, KMH_PER_MS

Kmh = Annotated[float, Meta(gt=0, le=600)]
Slack = Literal["stretched", "bunched"]


class Start(NamedTuple):
    position_m: float = 0.0  # of the head
    speed_kmh: float = 0.0
    braked: bool = True  # cylinders at full service, or else empty
    slack: Slack = "stretched"


class TrainModel:
    """A train in motion. Read its state from the attributes after each `step`."""

    info: TrainInfo
    service_kmhs: float  # full-service deceleration on level track, as loaded
    brake_delay_s: float = 0.0  # how much later than the handle the brake acts, on average
    position_m: float
    speed_kmh: float
    pressure: float = 0.0  # in the model's own unit
    fault: Fault = Fault.NONE

    settling_s: ClassVar[float] = 0  # how long the rest of the train may move after its head has stopped
    kmhs_per_permille: ClassVar[float] = GRAVITY_MS2 * KMH_PER_MS / 1000  # how hard a grade pulls
    obeys_look_ahead: ClassVar[bool] = False  # the look-ahead applies the brake, and does not only advise
    judged_on_comfort: ClassVar[bool] = False

    def step(self, demand: Demand) -> None:
        """Advance one tick."""
        raise NotImplementedError

    def gauges(self) -> tuple[float, float, float]:
        """Brake cylinder in kPa, brake pipe in kPa and motor current in A."""
        raise NotImplementedError

    def couplers(self) -> Couplers | None:
        return None

    def summary(self) -> dict[str, float | bool]:
        """What this model adds to `simulate --summary`."""
        return {}


class Ground(NamedTuple):
    """The line under a whole train."""

    permille: float = 0.0
    drag_kgf_t: float = 0.0  # of curves and tunnels


class PointMassModel(TrainModel):
    """A train that moves as one body, so that its motion can be planned without stepping it.

    Running forward, its acceleration is that of coasting, plus traction or less the brake.
    """

    kmh_per_ms: ClassVar[float] = KMH_PER_MS  # this model's km/h in 1 m/s, which need not be exactly 3.6

    def ground(self, position_m: float) -> Ground:
        raise NotImplementedError

    def coasting_kmhs(self, speed_kmh: float, ground: Ground) -> float:
        raise NotImplementedError

    def traction_kmhs(self, power: int, speed_kmh: float) -> float:
        raise NotImplementedError

    def brake_kmhs(self, brake: int) -> float:
        """The deceleration from the brake alone, once its pressure has built up."""
        raise NotImplementedError


class Train(Table, frozen=True, kw_only=True, tag_field="model"):
    """A train file. Each model has its own subclass, chosen by the file's `model` key."""

    name: Name
    top_speed_kmh: Kmh

    def __post_init__(self) -> None:
        clean_name(self)
