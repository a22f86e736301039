"""`cabbridge demo`: autodrive works a Master Controller, and a dashboard reads the serial line."""

import os
import tty
from argparse import ArgumentParser, Namespace
from contextlib import closing
from select import select

from bridge.controllers.catalogue import Catalogue
from bridge.displays.cab_line import state_line
from bridge.engine import Engine, Scenario
from bridge.errors import UserError
from bridge.handles import brake_label, power_label
from bridge.links.serial_port import SerialPort
from bridge.physics.loading import load_train
from bridge.railway.route import load_route
from bridge.units import TICKS_PER_S
from bridge.wire import LineSplitter, unseal

MODEL = "master-controller"
STATION = "Yoyogi"
SHOW_EVERY_S = 5


def add_arguments(parser: ArgumentParser) -> None:
    pass


class Cable:
    """A pseudo-terminal: a real serial port on our side, and the device's end on the other."""

    def __init__(self, baud: int) -> None:
        self.far_end, near_end = os.openpty()
        tty.setraw(self.far_end)
        self.port = SerialPort(os.ttyname(near_end), baud)
        os.close(near_end)

    def close(self) -> None:
        self.port.close()
        os.close(self.far_end)


def _word(words: dict[str, str], power: int, brake: int) -> bytes:
    name = f"B{brake}" if brake else power_label(power)
    return next(word for word, position in words.items() if position == name).encode() + b"\r"


def main(arguments: Namespace) -> None:
    profile = Catalogue(with_users=False).get(MODEL)
    assert profile.words
    words = profile.words.handle
    engine = Engine(Scenario(train=load_train("commuter"), route=load_route("yamanote"), station=STATION))
    driver, notches = engine.make_driver(), engine.model.info.notches
    engine.desk.connect(MODEL, profile)
    print(f"{engine.model.info.name}, from {STATION} to the next stop, as fast as the machine goes.")
    print("Autodrive -> controller words -> decoder -> notch layer -> physics -> serial frames\n")
    print(f"{'time':>6}  {'word':6}{'handle':8}{'km/h':>5}  {'':18}{'to stop':>8}  frame")

    lines, frames, sent = LineSplitter(), 0, b""
    with closing(Cable(profile.baud)) as controller, closing(Cable(115200)) as dashboard:
        while not engine.judge.stops:
            # The first word shows the handle at off, as the start interlock demands.
            word = _word(words, *driver.drive(engine.clock_s)) if sent else _word(words, 0, notches.brake)
            if word != sent:
                os.write(controller.far_end, sent := word)
                select([controller.port], [], [])
                for data in controller.port.read():
                    engine.desk.feed(MODEL, data, engine.time_s)
            engine.step()
            dashboard.port.write(state_line(engine.frame()))
            for line in lines.split(os.read(dashboard.far_end, 1024)):
                if (fields := unseal(line)) is None:
                    raise UserError(f"The demo's dashboard got a damaged frame: {line!r}")
                frames += 1
                if engine.ticks % (SHOW_EVERY_S * TICKS_PER_S) == 0 or engine.judge.stops:
                    kmh, power, brake = int(fields[2]) / 10, int(fields[5]), int(fields[6])
                    handle = brake_label(brake, notches) if brake else power_label(power)
                    stop = "" if engine.judge.stops else f"{int(fields[9]) / 10:.0f} m"
                    print(
                        f"{engine.time_s:4.0f} s  {sent.decode().strip():6}{handle:8}{kmh:5.1f}  "
                        f"{'#' * round(kmh / 3.5):18}{stop:>8}  {line[:22].decode()}..."
                    )
    print(f"\n{engine.judge.report}.\n{engine.judge.verdict()}. The dashboard read {frames} valid frames.")
    print("Now drive it yourself: cabbridge run")
