"""Keeps other websites from reading the panel through the user's browser."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _as_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host == "localhost"


def refusal(host_header: str, origin: str | None, our_names: Collection[str]) -> str | None:
    """The reason to refuse a request with these headers, or None to allow it."""
    host = _host_of(f"//{host_header}")
    # A website can point its own name at this computer, and so pass for the same origin (DNS rebinding).
    if not (_as_address(host) or _is_loopback(host) or host in map(str.lower, our_names)):
        return (
            "The panel does not answer to this name. Use the computer's IP address, or give --web the name."
        )
    # Browsers let any page open a WebSocket, so check the origin. "null" is refused: it means a local file,
    # but also any website's sandboxed frame.
    if origin is not None and not (_host_of(origin) == host or _is_loopback(_host_of(origin))):
        return "Only pages served from this computer, or from the viewer's own, may read the panel."
    return None
