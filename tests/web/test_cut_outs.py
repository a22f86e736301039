"""One gauge alone, placed by the page's address. The window is 1180 by 820."""

from tests.web.scenes import scenes
from tests.web.test_legibility import GAUGES

CUT_OUT = "left=120&top=64&width=310"


def place(stage, selector="section"):
    return tuple(stage.page.locator(selector).bounding_box().values())


def test_every_gauge_fills_its_place(stage):
    extent = """() => {
        const parts = [...document.querySelectorAll("section > *")];
        const edges = (side) => parts.map((part) => part.getBoundingClientRect()[side]);
        const reach = (from, to) => Math.max(...edges(to)) - Math.min(...edges(from));
        return Math.min(reach("left", "right"), reach("top", "bottom"));
    }"""
    for gauge in GAUGES:
        stage.open(f"gauge={gauge}&{CUT_OUT}").show(scenes()["freight rolling back"])
        assert place(stage) == (120, 64, 310, 310)
        assert stage.page.evaluate(extent) > 280, gauge


def test_a_place_may_be_given_in_part_and_as_people_write_it(stage):
    for query, expected in {
        "gauge=speed&left=120px&top=64PX&width=310px": (120, 64, 310, 310),
        "Gauge=Speed&width=+310.5+px&height=": (0, 0, 310.5, 310.5),
        "gauge=speed&left=120&top=64": (120, 64, 1060, 756),
        "gauge=speed&height=200": (0, 0, 200, 200),
        "gauge=speed&left=-10&top=700&width=300": (-10, 700, 300, 300),
        "gauge=lamps&top=700&width=1000": (0, 700, 1000, 120),
        "gauge=line&left=20&width=900&height=150": (20, 0, 900, 150),
    }.items():
        stage.open(query).show(scenes()["long names"])
        assert place(stage) == expected, query


def test_a_mistake_is_explained_inside_the_cut_out(stage):
    for query, reason in {
        "gauge=sped": "There is no gauge 'sped'. Choose from: speed, pressure,",
        "gauge=<b>": "There is no gauge '<b>'.",
        "gauge=speed&height=8cm": "height=8cm will not do. Give pixels, as in height=310.",
        "gauge=speed&height=0": "height=0 will not do.",
    }.items():
        stage.open(f"{query}&{CUT_OUT}").show(scenes()["long names"])
        assert reason in stage.page.inner_text("#outage")
        left, top, width, height = place(stage, "#outage")
        assert 120 <= left < left + width <= 430 and 64 <= top < top + height <= 374
        assert stage.faults("mistake", "body") == []


def test_a_place_outside_the_window_is_explained_until_the_window_grows(stage):
    stage.open("gauge=speed&left=1500&width=300").show(scenes()["long names"])
    assert "left=1500, top=0 is outside this window of 1180 by 820" in stage.page.inner_text("#outage")
    stage.resize(1920, 480)
    assert place(stage) == (1500, 0, 300, 300)
    assert not stage.page.is_visible("#outage")
