"""Data that grows with the route is kept in flat blocks of memory, and never as lists of objects.

The daemon builds each run in another process. Taking in a million small objects, or freeing them, would hold
the interpreter's lock for many ticks, whereas a block is read and freed whole.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import msgpack


def floats(numbers: Iterable[float]) -> Sequence[float]:
    return array("d", numbers)


class Packed[T]:
    """A list of structs. Each is decoded when it is asked for."""

    def __init__(self, shape: type[T], items: Iterable[T]) -> None:
        encoded = [msgpack.encode(item) for item in items]
        self._shape, self._data = shape, array("B", b"".join(encoded))
        self._offsets = array("Q", accumulate(map(len, encoded), initial=0))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> T:
        return msgpack.decode(self._data[self._offsets[index] : self._offsets[index + 1]], type=self._shape)
