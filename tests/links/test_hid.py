"""The order of a HID device's reports and of its answer to our question. tests/kernel has real nodes."""

import select
from threading import Event
from unittest.mock import Mock

import pytest

from bridge.links import hid
from tests.rig import PATIENCE_S, Board


@pytest.fixture
def slow_device(monkeypatch):
    """A pseudo-terminal for the node, the link to it, and what lets it answer `old` when asked."""
    may_answer = Event()

    def ioctl(descriptor, request, buffer):
        may_answer.wait(PATIENCE_S)
        buffer[1:4] = b"old"
        return 4

    monkeypatch.setattr(hid, "hidraw", Mock())
    monkeypatch.setattr(hid, "fcntl", Mock(ioctl=ioctl))
    with Board() as node:
        link = hid.HidDevice(node.path)
        yield node, link, may_answer.set
        may_answer.set()
        link.close()
        link.wait_closed()


def read_when_ready(link):
    assert select.select(link.descriptors(), [], [], PATIENCE_S)[0]
    return link.read()


def test_a_silent_devices_answer_is_its_first_report_and_comes_once(slow_device):
    _, link, answer = slow_device
    assert link.read() == []
    answer()
    assert read_when_ready(link) == [b"old"]
    assert select.select(link.descriptors(), [], [], 0)[0] == []


def test_a_late_answer_never_undoes_a_move(slow_device):
    node, link, answer = slow_device
    node.send(b"new")
    assert read_when_ready(link) == [b"new"]
    answer()
    assert read_when_ready(link) == []
    assert select.select(link.descriptors(), [], [], 0)[0] == []
