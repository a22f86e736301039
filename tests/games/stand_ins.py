"""Each game's server on loopback, written from its protocol and with none of the code under test.

`pump` does whatever is waiting. The fake-clock rig calls it between ticks, and `running` from a thread.
"""

import json
import select
import socket
import struct
import time
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from urllib.parse import parse_qs, quote, unquote

from pyzusi3 import messages
from pyzusi3.messagecoders import MessageDecoder, encode_obj
from pyzusi3.nodes import StreamDecoder

LOOPBACK = "127.0.0.1"
KEY = "s3cr3t+Key/0123456789abcdef="


class StandIn:
    """While `stalled` it reads and answers nothing. With `errs` it sends that in place of any answer."""

    kind = socket.SOCK_STREAM
    piece_bytes = 0  # if set, a stream goes out in pieces of this size, one at each pump

    def __init__(self):
        self.stalled, self.errs, self.speed_kmh = False, b"", 72.0
        self.port, self.socket, self.clients, self.unsent = 0, None, {}, {}
        self._sending = Lock()  # a test's own thread may speak while the server's is writing
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._close()

    def _close(self):
        for each in filter(None, [self.socket, *self.clients]):
            each.close()
        self.clients, self.unsent = {}, {}

    def _bind(self):
        self._close()
        self.socket = socket.socket(socket.AF_INET, self.kind)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, self.kind == socket.SOCK_STREAM)
        self.socket.bind((LOOPBACK, self.port))
        self.port = self.socket.getsockname()[1]

    def start(self):
        self._bind()
        self.is_up = True
        if self.kind == socket.SOCK_STREAM:
            self.socket.listen()

    def stop(self):
        """It refuses everyone, yet keeps its port from other programs."""
        self._bind()
        self.is_up = False
        if self.kind == socket.SOCK_DGRAM:
            self.socket.connect((LOOPBACK, self.port))

    def spec(self):
        return f"{self.name}:{LOOPBACK}:{self.port}"

    def settings(self):
        return {}

    def tick(self):
        """For a game that sends unasked."""

    def say(self, client, data):
        with self._sending:
            self.unsent[client] = self.unsent.get(client, b"") + (self.errs or data)

    def pump(self, wait_s=0):
        """True if there was anything to do."""
        if self.stalled or not self.is_up:
            time.sleep(wait_s)
            return False
        ready = select.select([self.socket, *self.clients], [], [], 0 if self.unsent else wait_s)[0]
        for each in ready:
            if self.kind == socket.SOCK_DGRAM:
                self.take(*each.recvfrom(65536))
            elif each is self.socket:
                client = each.accept()[0]
                client.setblocking(False)
                if client.family == socket.AF_INET:
                    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.clients[client] = b""
            else:
                self._read(each)
        return self._write() or bool(ready)

    def _read(self, client):
        data = b""
        with suppress(ConnectionError):
            data = client.recv(65536)
        if data:
            self.clients[client] = self.take(self.clients[client] + data, client)
        else:
            self.drop(client)

    def _write(self):
        wrote = False
        for client in list(self.unsent):
            with self._sending:
                data = self.unsent.pop(client)
                with suppress(OSError):
                    data = data[client.send(data[: self.piece_bytes or None]) :]
                    wrote = True
                if data:
                    self.unsent[client] = data
            if not data:
                self.sent_all(client)
        return wrote

    def sent_all(self, client):
        pass

    def drop(self, client):
        client.close()
        del self.clients[client]
        self.unsent.pop(client, None)


@contextmanager
def running(game):
    done = Event()

    def serve():
        due_s = 0
        while not done.is_set():
            game.pump(0.01)
            if time.monotonic() >= due_s:
                due_s = time.monotonic() + 0.1
                game.tick()

    with game:
        (thread := Thread(target=serve)).start()
        try:
            yield game
        finally:
            done.set()
            thread.join()


class OpenGame(StandIn):
    name, kind = "json", socket.SOCK_DGRAM

    def __init__(self, **state):
        super().__init__()
        self.state, self.handles, self.sender = state, [], None

    def take(self, data, sender):
        self.handles.append(json.loads(data)["handles"])
        self.sender = sender
        self.push(self.errs or json.dumps({"speed_kmh": self.speed_kmh} | self.state).encode())

    def push(self, data):
        self.socket.sendto(data, self.sender)

    def levers(self):
        return self.handles[-1] and tuple(self.handles[-1].values())


class BidsServer(StandIn):
    """It answers to a fixed port, from another socket than the one that it listens on."""

    name, kind = "bve", socket.SOCK_DGRAM

    def __init__(self, old=False, point="."):
        super().__init__()
        self.old, self.point, self.cab, self.commands = old, point, "8X5X1X6X4", {}
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as spare:
            spare.bind((LOOPBACK, 0))
            self.reply_port = spare.getsockname()[1]

    def settings(self):
        return {"reply_port": self.reply_port}

    def take(self, data, sender):
        request = data[4 * self.old :].decode("latin-1")
        values = {
            "TRIC-1": self.cab,
            "TRIH-1": "2X0X1X0",
            "TRID0": "1",
            "TRIP67": "65",
            "TRIE-1": f"1500.5X{self.speed_kmh}X36000500X150.5X790X485X480X0X-210X0".replace(".", self.point),
        }
        if request[:3] in ("TRB", "TRP", "TRR"):
            self.commands[request[2]] = request[3:]
        if request in values or request[:3] in ("TRB", "TRR"):
            self.push(self.errs or f"{request}X{values.get(request, 0)}".encode())

    def push(self, reply, host=LOOPBACK):
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as writer:
            writer.bind((host, 0))
            writer.sendto(b"\1\2\3\4" + reply + b"\n" if self.old else reply, (LOOPBACK, self.reply_port))

    def levers(self):
        return self.commands


class HttpGame(StandIn):
    keeps_alive, chunked = True, False

    def __init__(self):
        super().__init__()
        self.requests, self.clock = [], time.monotonic
        self.refuses_handles = False

    def take(self, data, client):
        head, found, rest = data.partition(b"\r\n\r\n")
        first, *lines = head.decode().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines) if found else {}
        if not found or len(rest) < int(headers.get("Content-Length", 0)):
            return data
        method, target, _ = first.split(" ")
        self.requests.append((self.clock(), method, target))
        status, answer = self.answer(method, target, headers, rest)
        body = json.dumps(answer, ensure_ascii=False, indent=1).encode()
        framing = f"Content-Length: {len(body)}"
        if self.chunked:
            framing, body = "Transfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        self.say(client, f"HTTP/1.1 {status} Whatever\r\n{framing}\r\n\r\n".encode() + body)
        return b""

    def sent_all(self, client):
        if not self.keeps_alive:
            self.drop(client)


class TswServer(HttpGame):
    name = "tsw"

    def __init__(self):
        self.key, self.train, self.back_cab = KEY, "RVM_Class999_C", False
        self.controls = {"Throttle(Lever)": 0, "TrainBrake_F": 1, "Reverser": 0.5, "Wiper": 0}
        self.held, self.writes, self.more = set(), [], {}
        super().__init__()

    def start(self):
        super().start()
        self.sets = {}

    def values(self):
        actor, hud, brake = (
            "CurrentDrivableActor",
            "CurrentDrivableActor.Function.HUD_Get",
            self.controls["TrainBrake_F"],
        )
        of_train = {
            f"{hud}Speed": {"Speed (ms)": self.speed_kmh / 3.6},
            f"{hud}Direction": {"Direction": -1, "IsActive": True},
            f"{hud}PowerHandle": {"Power": 3, "IsActive": True, "IsNegative": False},
            f"{hud}TrainBrakeHandle": {"HandlePosition": 0.5, "IsActive": True},
            f"{hud}Ammeter": {"Amps": 410},
            f"{hud}BrakeGauge_1": {"WhiteNeedle (Pa)": 9e5, "RedNeedle (Pa)": 3e5 * brake},
            f"{hud}BrakeGauge_2": {"WhiteNeedle (Pa)": 5e5 - 1.5e5 * brake, "RedNeedle (Pa)": 0},
            f"{actor}.ObjectClass": {"ObjectClass": self.train},
            f"{actor}.Function.IS_GetActiveCab": {"bFront": not self.back_cab, "bBack": self.back_cab},
            **{f"{actor}/{name}.InputValue": {"InputValue": value} for name, value in self.controls.items()},
        }
        return of_train | self.more if self.train else {}

    def answer(self, method, target, headers, body):
        if headers.get("DTGCommKey") != self.key:
            return 403, {
                "errorCode": "dtg.comm.InvalidKey",
                "errorMessage": f"Not {headers.get('DTGCommKey')}",
            }
        assert "(" not in target and " " not in target
        path, _, query = target.partition("?")
        verb, _, path = unquote(path)[1:].partition("/")
        query, values = {key: value[0] for key, value in parse_qs(query).items()}, self.values()
        if verb == "list":
            return 200, {"Nodes": [{"NodeName": name} for name in [*self.controls, "SeatManager"]]}
        if verb == "set":
            return 200, self._set(*path.partition("/")[2].rsplit(".", 1), float(query["Value"]))
        if method == "POST":
            if path not in values:
                return 200, {"Result": "Error", "Message": f"No such path, {self.key}"}
            self.sets.setdefault(query["Subscription"], []).append(path)
        elif (paths := self.sets.get(query["Subscription"])) is None:
            return 400, {"errorCode": "dtg.comm.NoSuchSubscription"}
        elif method == "DELETE":
            del self.sets[query["Subscription"]]
        else:
            entries = [
                {"Path": quote(at), "NodeValid": at in values, "Values": values.get(at)} for at in paths
            ]
            return 200, {"RequestedSubscriptionID": int(query["Subscription"]), "Entries": entries}
        return 200, {"Result": "Success"}

    def _set(self, lever, endpoint, value):
        if lever not in self.controls or (self.refuses_handles and endpoint == "InputValue"):
            return {"Result": "Error", "Message": "No such node"}
        if endpoint == "Interacting":
            (self.held.add if value else self.held.discard)(lever)
        elif lever in self.held:
            self.controls[lever] = value
            self.writes.append((lever, value))
        return {"Result": "Success"}

    def levers(self):
        return self.controls["Throttle(Lever)"], self.controls["TrainBrake_F"]


class OpenRailsServer(HttpGame):
    name = "openrails"

    def __init__(self, german=False):
        super().__init__()
        self.german, self.has_2d_cab, self.time = german, True, "10:00:30"
        self.posted, self.controls = {}, {"THROTTLE": 0.4, "TRAIN_BRAKE": 0}

    def answer(self, method, target, headers, body):
        if method == "POST":
            if self.refuses_handles:
                return 500, None
            for control in json.loads(body):  # a value acts only if it differs from the last one posted
                if self.posted.get(name := control["TypeName"], 0) != control["Value"]:
                    self.posted[name] = self.controls[name] = control["Value"]
            return 200, None
        if target == "/API/CABCONTROLS":
            dials = [("AMMETER", 0, 0, 0), ("AMMETER", -500, 1500, 0.4), ("DOORS_DISPLAY", 0, 1, 1)]
            dials += [("LOAD_METER", 0, 1, "NaN"), *((name, 0, 1, at) for name, at in self.controls.items())]
            names = "TypeName", "MinValue", "MaxValue", "RangeFraction"
            return (
                (200, [dict(zip(names, dial, strict=True)) for dial in dials])
                if self.has_2d_cab
                else (500, "")
            )
        speed, limit, air = f"{self.speed_kmh / 1.609344:.1f} mph!??", "50 mph", "BC 29 psi BP 58 psi"
        if self.german:
            speed, limit = f"{self.speed_kmh:.1f} km/h?!!".replace(".", ","), "80 km/h"
            air = "BZ 2,0 bar HLL 4,0 bar"
        if target == "/API/TRACKMONITORDISPLAY":
            return 200, [{"FirstCol": "Größe", "TrackCol": cell} for cell in (speed, "0 mph", limit, " ")]
        assert target == "/API/TRAINDRIVINGDISPLAY?normalText=true"
        rows = [("Zeit", self.time), ("Tempo", speed), ("Bremse", "Apply%%%"), ("", "EQ 70 psi"), ("", air)]
        return 200, [
            {"FirstCol": first, "LastCol": last} for first, last in [*rows, ("", "BC 1 psi BP 2 psi")]
        ]

    def levers(self):
        return self.controls["THROTTLE"], self.controls["TRAIN_BRAKE"]


def zusi_node(node_id, *contents):
    """Attributes are (id, format, value)."""
    parts = (
        each
        if isinstance(each, bytes)
        else struct.pack(f"<IH{each[1]}", 2 + struct.calcsize(each[1]), each[0], each[2])
        for each in contents
    )
    return b"\0\0\0\0" + struct.pack("<H", node_id) + b"".join(parts) + b"\xff\xff\xff\xff"


class ZusiServer(StandIn):
    """pyzusi3 decodes all that it is sent, and encodes its greetings and gauges."""

    name = "zusi"

    def __init__(self):
        super().__init__()
        self.heard, self.subscribers, self.positions, self.hello_status = [], [], {}, 0
        self.vehicle, self.clock_days = "RollingStock\\Süd\\BR 111.rv.fzg", 0.5

    def take(self, data, client):
        for root in StreamDecoder().decode(data):
            message = MessageDecoder().parse(root)[0]
            self.heard.append(message)
            if isinstance(message, messages.HELLO):
                self.say(client, encode_obj(messages.ACK_HELLO("3.5.0.0", "0", self.hello_status)).encode())
            elif isinstance(message, messages.NEEDED_DATA):
                self.say(client, encode_obj(messages.ACK_NEEDED_DATA(0)).encode())
                self.subscribers.append(client)
                self.load(self.vehicle)
            else:
                self.positions[message.tastatur_zuordnung.value] = message.tastatur_schalterposition
        return b""

    def push(self, data):
        for client in self.subscribers:
            if client in self.clients:
                self.say(client, data)

    def push_data(self, *contents):
        self.push(zusi_node(2, zusi_node(0x0A, *contents)))

    def load(self, vehicle):
        self.vehicle = vehicle
        if vehicle:
            file = vehicle.encode("latin-1")
            leading = zusi_node(1, (1, f"{len(file)}s", file), (5, "f", 160 / 3.6), (0x11, "f", 16.75))
            self.push_data(zusi_node(0x8E, leading, zusi_node(1, (5, "f", 140 / 3.6), (0x11, "f", 26.25))))
            self.tick()

    def operate(self, lever, position):
        self.push(
            zusi_node(2, zusi_node(0x0B, zusi_node(1, (1, "H", lever), (3, "H", 1), (4, "h", position))))
        )

    def tick(self):
        if self.vehicle and not self.stalled:
            self.clock_days += 0.1 / 86400
            gauges = {"geschwindigkeit": self.speed_kmh / 3.6, "druck_hauptluftleitung": 4.5}
            self.push(encode_obj(messages.DATA_FTD(lm_uhrzeit=self.clock_days, **gauges)).encode())

    def levers(self):
        return self.positions


class PineServer(StandIn):
    name = "densha-final"

    def __init__(self):
        super().__init__()
        self.status, self.opcodes = 0, set()
        self.memory = {0x6D2E2C: 90, 0x6D2E48: 75, 0x6EC1C4: -1.5, 0x6D1A44: 0, 0x6D1A3C: 4}

    def take(self, data, client):
        if len(data) < 4 or len(data) < (length := struct.unpack_from("<I", data)[0]):
            return data
        commands, values = data[4:length], b""
        while commands:
            self.opcodes.add(commands[0])
            if commands[0] == 2:
                value = ({0x6D2470: self.speed_kmh} | self.memory).get(
                    struct.unpack_from("<I", commands, 1)[0], 0
                )
                values += struct.pack("<f" if isinstance(value, float) else "<i", value)
            else:
                values += struct.pack("<I", self.status)
            commands = commands[5 if commands[0] == 2 else 1 :]
        self.say(
            client, b"\5\0\0\0\xff" if self.status == 2 else struct.pack("<IB", 5 + len(values), 0) + values
        )
        return data[length:]


STAND_INS = (OpenGame, BidsServer, TswServer, OpenRailsServer, ZusiServer, PineServer)

TSW_MAP = """
train = "RVM_Class999_C"
readings.cylinder = "CurrentDrivableActor.Function.HUD_GetBrakeGauge_1:RedNeedle (Pa)"
[levers]
power = { at = "Throttle(Lever)", positions = { N = 0, P1 = 0.3, P2 = 0.55, P3 = 0.8, P4 = 1 } }
brake = { at = "TrainBrake_F", positions = { B0 = 0, B1 = 0.2, B2 = 0.5, B3 = 0.7, EB = 1 } }
"""
ZUSI_MAP = """
train = "BR 111"
[levers]
power = { at = 1, positions = { N = 0, P1 = 4, P2 = 9, P3 = 14, P4 = 20 } }
brake = { at = 4, positions = { B0 = 1, B1 = 3, B2 = 5, B3 = 9, EB = 10 } }
reverser = { at = 7, positions = { R = -1, N = 0, F = 2 } }
"""


def install(config_folder, maps=True):
    """The user's files for Train Sim World and Zusi."""
    (config_folder / "CommAPIKey.txt").write_text(f"\ufeff{KEY}\r\n")
    for game, text in {"tsw": TSW_MAP, "zusi": ZUSI_MAP}.items() if maps else ():
        (config_folder / "games" / game).mkdir(parents=True, exist_ok=True)
        (config_folder / "games" / game / "train.toml").write_text(text)
