"""Makes each example's sketch, page and picture from its board file: python -m tests.firmware.examples"""

from bridge.boards.board_file import read_board_file
from bridge.boards.picture import wiring_picture
from bridge.boards.sketch import sketch_text
from bridge.boards.wiring import next_commands, wiring_page
from bridge.files.places import shipped_folder

BOARD_FILES = {path.stem: path for path in sorted(shipped_folder("firmware").glob("examples/*/*.toml"))}


def generated_files(path):
    board = read_board_file(path)
    commands = [
        f"cabbridge firmware flash {path.name} /dev/ttyACM0",
        *next_commands(board, "/dev/ttyACM0"),
    ]
    return {
        path.with_suffix(".ino"): sketch_text(board),
        path.with_name("README.md"): "\n".join(
            [wiring_page(board, "wiring.svg"), "```sh", *commands, "```\n"]
        ),
        path.with_name("wiring.svg"): wiring_picture(board),
    }


if __name__ == "__main__":
    for board_file in BOARD_FILES.values():
        for target, text in generated_files(board_file).items():
            target.write_text(text)
