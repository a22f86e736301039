"""A Master Controller's words, and a driver who works the menu with its four buttons."""

EB, B8, B4, N, P1, P5 = b"TSB20\r", b"TSB30\r", b"TSA15\r", b"TSA50\r", b"TSA55\r", b"TSA95\r"
REVERSE, FORWARD = b"TSG00\r", b"TSG99\r"
DOWN = {"S": b"TSK99\r", "A": b"TSX99\r", "B": b"TSY99\r", "C": b"TSZ99\r"}
UP = {button: word.replace(b"99", b"00") for button, word in DOWN.items()}


def tap(buttons):
    return b"".join(DOWN[button] + UP[button] for button in buttons)


class MenuDriver:
    """Needs `send`, `run(seconds)` and `frame()` of the class that it is mixed into."""

    def open_menu(self):
        self.send(DOWN["S"])
        self.run(1.1)
        self.send(UP["S"])
        assert self.frame().menu.page == "main"

    def choose(self, *wanted):
        """Each is a row's kind or its name."""
        for each in wanted:
            for _ in range(self.frame().menu.row_count):
                menu = self.frame().menu
                row = menu.rows[menu.cursor - menu.first_row]
                if each in (row.kind, row.name):
                    break
                self.send(tap("B"))
            else:
                raise AssertionError(f"no {each} in {self.frame().menu}")
            self.send(tap("A"))
