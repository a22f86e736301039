"""Feeds the browser panel."""

import errno
import logging
import re
import socket
from ipaddress import ip_address

from bridge.daemon.daemon import Output
from bridge.daemon.view_process import ViewProcess
from bridge.errors import UserError
from bridge.frame import CabFrame, Lamp
from bridge.views.web.message import message

log = logging.getLogger(__name__)

SEND_EVERY_TICKS = 2
LOOPBACK = "127.0.0.1"
_ADDRESS = re.compile(r"(?:(?:\[(?P<ipv6>[\w:.%]+)\]|(?P<host>[\w.-]+)):)?(?P<port>[0-9]{1,5})")
_HOST_REMEDY = "Name one of this computer's addresses, or 0.0.0.0 for all of them."
_PORT_REMEDIES = {
    errno.EADDRINUSE: "Stop the program that has the port, or choose another.",
    errno.EACCES: "Choose a port above 1023.",
}


def split_address(address: str) -> tuple[str, int]:
    parts = _ADDRESS.fullmatch(address)
    if not parts or int(parts["port"]) > 65535:
        raise UserError(
            f"--web {address}: write a port up to 65535 or HOST:PORT, as in 8080, 0.0.0.0:8080 or [::1]:8080"
        )
    return parts["ipv6"] or parts["host"] or LOOPBACK, int(parts["port"])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    where = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
    return socket.create_server(where, family=family, dualstack_ipv6=host == "::")


class WebOutput(Output):
    """Starts the web server, and pipes it the host names to answer to, followed by frames."""

    def __init__(self, address: str) -> None:
        host, port = split_address(address)
        try:
            listener = _listen(host, port)
        except OSError as error:
            remedy = _PORT_REMEDIES.get(error.errno or 0, _HOST_REMEDY)
            reason = str(error.strerror).partition(" (")[0]
            raise UserError(f"--web {address}: {reason}. {remedy}") from None
        except ValueError:
            raise UserError(f"--web {address}: '{host}' is no usable host. {_HOST_REMEDY}") from None
        with listener:  # closed here, so that browsers are refused at once if the server dies
            bound, port = listener.getsockname()[:2]
            self._process = ViewProcess("bridge.views.web", [listener.fileno()])

        self._unsent_lamps = 0
        names = [host]
        if not ip_address(bound).is_loopback:
            computer = socket.gethostname()
            names += [computer, f"{computer.partition('.')[0]}.local"]
        self._process.send(names)
        if ip_address(bound).is_unspecified:
            self._news = f"The cab panel is at http://{names[-1]}:{port}/ and at this computer's IP addresses"
        else:
            self._news = f"The cab panel is at http://{f'[{host}]' if ':' in host else host}:{port}/"

    def show(self, frame: CabFrame) -> None:
        # A key sounds the horn for a single tick, which may be one that is not sent.
        self._unsent_lamps |= frame.lamps & Lamp.HORN
        if frame.tick % SEND_EVERY_TICKS or not self._process.alive:
            return
        if self._news:  # logged only now, because the terminal cab clears the screen as it starts
            log.info("%s", self._news)
            self._news = ""
        self._process.send(message(frame) | {"lamps": frame.lamps | self._unsent_lamps})
        self._unsent_lamps = 0
        if not self._process.alive:
            log.warning(
                "The cab panel's server has died. The train runs on; start again to get the panel back."
            )

    def close(self) -> None:
        self._process.close()
