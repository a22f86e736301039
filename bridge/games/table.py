"""The games that `--game` can name."""

from typing import Literal, NamedTuple


class GameKind(NamedTuple):
    title: str
    dialogue: str  # MODULE:CLASS in this package, imported only when the game is followed
    transport: Literal["http", "stream", "datagrams"]
    port: int
    to_start: str  # the remedy when nothing answers
    to_share: str  # the further remedy when the game is on another computer


_FIREWALL = "open the port in that computer's firewall"

GAMES = {
    "tsw": GameKind(
        "Train Sim World",
        "tsw:TrainSimWorld",
        "http",
        31270,
        "Start it with the launch option -HTTPAPI",
        "it listens on loopback only until its engine.ini has DefaultBindAddress=0.0.0.0",
    ),
    "zusi": GameKind("Zusi 3", "zusi:Zusi", "stream", 1436, "Start it, with its TCP server on", _FIREWALL),
    "openbve": GameKind(
        "OpenBVE",
        "open_protocol:OpenProtocol",
        "datagrams",
        47210,
        "Start it from its main menu, with the plug-in from `cabbridge plugin` ticked in Options",
        "the plug-in listens on loopback only until its CabBridge.cfg has listen = 0.0.0.0:47210",
    ),
    "openrails": GameKind(
        "Open Rails", "openrails:OpenRails", "http", 2150, "Start it, and load a route", _FIREWALL
    ),
    "bve": GameKind(
        "BVE",
        "bve:Bve",
        "datagrams",
        14147,
        "Start BIDS_Server, and type there: udp -DstIP:THIS_COMPUTER'S_ADDRESS",
        _FIREWALL,
    ),
    "densha-final": GameKind(
        "Densha de GO! Final",
        "densha_final:DenshaFinal",
        "stream",
        28011,
        "Start PCSX2, with PINE enabled in its advanced settings",
        "PINE listens on loopback only, so run PCSX2 on this computer",
    ),
    "json": GameKind(
        "The game",
        "open_protocol:OpenProtocol",
        "datagrams",
        47210,
        "Start it, and have it answer the sender of each datagram",
        "make sure that it listens on more than loopback",
    ),
}
