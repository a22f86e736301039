"""A game's sparse frames, on wires that have no way to say "unknown"."""

from bridge.displays.bids_items import BidsItems
from bridge.displays.controller_gauges import controller_gauges
from bridge.displays.fields import line_writer
from bridge.displays.kinds import display_kinds
from bridge.displays.settings import BidsSettings
from bridge.frame import CabFrame, Fault, Lamp
from bridge.game_state import Cause, GameState, Trouble
from tests.displays.frames import TRAIN

GAME = {"name": "json", "host": "pc", "where": "pc:1"}
SPARSE = CabFrame(train=TRAIN, speed_kmh=50, unknown_lamps=Lamp.DOORS_CLOSED, game=GameState(**GAME))
DOORS_OPEN = CabFrame(train=TRAIN, speed_kmh=0, reservoir_kpa=850, game=GameState(**GAME))
LOST = CabFrame(train=TRAIN, fault=Fault.GAME_LOST, game=GameState(**GAME, loss=Trouble(Cause.SILENT)))


def test_a_template_leaves_the_unknown_blank():
    write = line_writer("{doors_closed:0=OPEN,1=SHUT}|{doors_closed=0:1}|{reservoir:3}|{reverser:0=N,1=F}")
    assert (write(SPARSE), write(DOORS_OPEN)) == ("    |0|   | ", "OPEN|1|850| ")


def test_unknown_doors_are_not_open_doors():
    new, old = BidsItems(BidsSettings()), BidsItems(BidsSettings(version=100))
    assert [items.text("D", 0, each) for items in (new, old) for each in (SPARSE, DOORS_OPEN)] == list("1001")
    assert [controller_gauges("mascon-pro").show(each, 0)[4] for each in (SPARSE, DOORS_OPEN)] == [1, 0]


def test_a_lost_game_shows_as_such():
    assert b'"NO GAME ' in display_kinds(None, None)["nextion"].start(0).show(LOST, 5)
    assert BidsItems(BidsSettings()).text("P", 255, LOST) == "5"
