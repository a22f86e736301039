from bridge.links.outbox import Outbox


class Wire:
    def __init__(self, room):
        self.room, self.carried = room, b""

    def write(self, data):
        taken = data[: self.room]
        self.room -= len(taken)
        self.carried += taken
        return len(taken)


def test_a_half_written_message_is_finished_before_any_other():
    outbox = Outbox(wire := Wire(3))
    outbox.send(b"first", 0)
    assert not outbox.has_room(1)
    wire.room = 100
    assert outbox.has_room(2)
    outbox.send(b"newest", 2)
    assert wire.carried == b"firstnewest"


def test_output_is_paced_to_the_baud_rate():
    outbox = Outbox(wire := Wire(10**6), baud=9600)
    for tick in range(600):
        if outbox.has_room(tick / 60):
            outbox.send(bytes(60), tick / 60)
    assert 9600 <= len(wire.carried) <= 9600 + 120


def test_replies_to_a_board_that_never_reads_do_not_pile_up():
    outbox = Outbox(wire := Wire(0))
    for _ in range(10_000):
        outbox.send(b"reply\n", 0)
    wire.room = 10**6
    assert outbox.has_room(0)
    assert wire.carried == b"reply\n" * 683  # the first to reach 4096 bytes
