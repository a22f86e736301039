"""Whatever a game sends, the parsers raise only GameError, and every screen can show the frame."""

import io
import os
import random
import re

import pytest
from msgspec import json
from rich.console import Console

from bridge.cab.cab import Cab
from bridge.displays.bids_items import BidsItems
from bridge.displays.cab_line import state_line
from bridge.displays.readings import READINGS
from bridge.displays.settings import BidsSettings
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.train import GameTrain
from bridge.handles import Demand
from bridge.views.cab import draw_cab
from bridge.views.screen import Screen
from tests.bench import Bench
from tests.games.stand_ins import STAND_INS, zusi_node
from tests.games.test_tsw import AID

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 600))
ODD_VALUES = [
    b"null",
    b"-1",
    b"1e300",
    b"9" * 400,
    b"99999999",
    b"[]",
    b"{}",
    b"true",
    b'"nan"',
    b'"\\u001b[2J"',
]
ODD_WORDS = [b"\0\0\xc0\x7f", b"\0\0\x80\xff", b"\xff\xff\xff\xff", b"\0\0\0\0", b"\xff\xff\x7f\x4c"]
TOKEN = re.compile(rb'-?[0-9][0-9.]*|"[^"]*"|true|false|\[\]')


def mutated(rng, message):
    for _ in range(rng.choice([0, 1, 1, 2, 5])):
        at = rng.randrange(len(message) + 1)
        if (how := rng.random()) < 0.6 and (token := TOKEN.search(message, at)):
            message = message[: token.start()] + rng.choice(ODD_VALUES) + message[token.end() :]
        elif how < 0.85:
            message = message[:at] + rng.choice(ODD_WORDS) + message[at + 4 :]
        else:
            message = message[:at] + rng.randbytes(rng.randrange(4)) + message[at + rng.randrange(9) :]
    return message


@pytest.mark.parametrize("stand_in", STAND_INS)
def test_damaged_messages(follow, stand_in):
    run, sound = follow(game := stand_in()), []
    game.state = json.decode(json.encode(Bench("commuter", "yamanote").tick()))
    game.more = {
        "DriverAid.Data": AID,
        "DriverAid.TrackData": {"markers": [{"stationName": "A", "distanceToStationCM": 5}]},
    }
    run.train.hear = lambda data, hear=run.train.hear: (sound.append(data), hear(data))
    run.run(2)
    if game.name == "zusi":
        lzb = zusi_node(0x65, zusi_node(3, (3, "H", 0), (0x21, "f", 25), (0x22, "f", 0), (0x23, "f", 1800)))
        sound.append(zusi_node(2, zusi_node(0x0A, (0x4D, "f", 40), lzb, zusi_node(0x66, (2, "B", 1)))))

    rng, train, live = random.Random(13), GameTrain(run.train.setup), 0
    cab, bids, console = (
        Cab(train),
        BidsItems(BidsSettings()),
        Console(file=io.StringIO(), width=80, height=24),
    )
    for case in range(FUZZ_CASES):
        if case % 8 == 0:  # else one damaged length would swallow the rest of a stream
            train.lose(Trouble(Cause.HUNG_UP))
        try:
            train.hear(mutated(rng, rng.choice(sound)))
        except GameError as error:
            train.lose(error.trouble)
        train.dialogue.ask(case), train.dialogue.command(Demand(1, 0), train.notches, case)
        cab.step()
        live += not (frame := cab.frame()).game.loss
        assert len(state_line(frame)) <= 80
        assert all(abs(read(frame) or 0) < 1e12 for read in READINGS.values())
        assert bids.text("E", -1, frame)
        if case % 40 == 0:
            screen = json.decode(json.encode(Screen(frame, [], {}, "")), type=Screen)
            console.print(draw_cab(screen, console.size))
    assert "\x1b" not in console.file.getvalue()
    assert live > FUZZ_CASES / 10
