"""A Master Controller's counts, from one sweep. The words and the types are the published ones."""

import pytest

from bridge.calibrating.notch_counts import CountTask
from bridge.calibrating.store import Store
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from bridge.errors import UserError
from tests.bench import SHIPPED, Bench
from tests.calibrating.owner import Rehearsal

POWER = ["TSA55", "TSA65", "TSA75", "TSA85", "TSA95", "TSB60"]
BRAKE = ["TSA45", "TSA35", "TSA25", "TSA15", "TSA05", "TSE99", "TSB40", "TSB30", "TSB20"]
TYPES = [(4, 5), (3, 7), (5, 5), (4, 7), (4, 8), (5, 8), (5, 7), (6, 8), (3, 6)]


def sweep(power, brake, emergency):
    return [*POWER[:power], *POWER[: power - 1][::-1], "TSA50", *BRAKE[:brake], emergency]


def learn(words, catalogue=SHIPPED):
    """All the words come between two ticks, as from a handle that is thrown."""
    store = Store(catalogue.get("master-controller"), "unit")
    owner = Rehearsal(CountTask(store.shipped.fewest_notches), store, lambda data, tick: data)
    owner.stay("".join(f"{word}\r" for word in words).encode())
    return owner.visit(None)


def seated(profile, word):
    bench = Bench()
    bench.desk.connect("mascon", profile)
    bench.desk.feed("mascon", f"TSA50\r{word}\r".encode(), 0)
    return bench.tick().power, bench.frame().brake, bench.says.notice


@pytest.mark.parametrize("has_own_word", [False, True])
@pytest.mark.parametrize(("power", "brake"), TYPES)
def test_every_type_then_gives_full_power_full_service_and_emergency(power, brake, has_own_word):
    emergency = BRAKE[-1 if has_own_word else brake]
    learned = learn(sweep(power, brake, emergency)).save()
    assert (learned.power_notches, learned.brake_notches) == (power, brake)
    ends = [seated(learned, word) for word in (POWER[power - 1], BRAKE[brake - 1], emergency)]
    assert ends == [(5, 0, ""), (0, 8, ""), (0, 9, "")]


def test_a_unit_that_is_set_anew_is_learned_anew():
    learn(sweep(4, 5, "TSE99")).save()
    owner = learn(sweep(5, 8, "TSB20"))
    assert owner.save().brake_notches == 8
    assert owner.store.path.read_text().endswith("format = 1\npower_notches = 5\nbrake_notches = 8\n")


def test_counts_in_the_config_file_are_known_and_stand():
    configured = Catalogue({"master-controller": Preferences(power_notches=4, brake_notches=5)})
    assert seated(configured.get("master-controller"), "TSE99") == (0, 9, "")
    owner = learn(sweep(5, 8, "TSB20"), configured)
    assert "But P4/B5 applies until you take the counts out of your config file" in owner.said
    assert owner.save().brake_notches == 5


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "The handle said nothing"),
        (sweep(2, 5, "TSE99"), "no further than P2"),
        (sweep(4, 3, "TSA15"), "did not end in emergency"),
        ([*sweep(4, 8, "TSB20"), "TSB30"], "did not end in emergency"),
        ([word for word in sweep(4, 7, "TSB30") if word != "TSA25"], "did not report B3"),
        (sweep(4, 2, "TSB20"), "did not report B3, B4, B5"),
    ],
)
def test_a_sweep_that_falls_short_is_refused(words, complaint):
    with pytest.raises(UserError, match=complaint):
        learn(words)
