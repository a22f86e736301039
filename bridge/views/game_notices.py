"""Sentences that say what is wrong with the connection to a game, and what to do about it."""

import re

from bridge.frame import CabFrame
from bridge.game_state import Cause, GameState, Trouble, Watching
from bridge.games.table import GAMES

_LOOPBACK = re.compile(r"localhost|127(\.[0-9]+){3}|::1", re.IGNORECASE)


def _start_it(game: GameState) -> str:
    """How to start the game and, if remote, how to share it: loopback-only looks the same as not running."""
    kind = GAMES[game.name]
    return kind.to_start + ("" if _LOOPBACK.fullmatch(game.host) else f". If it is running, {kind.to_share}")


def _calibrate_command(game: GameState) -> str:
    """The command to suggest. It includes any unusual address, or it would look on this computer."""
    is_usual = game.where == f"127.0.0.1:{GAMES[game.name].port}"
    return f"`cabbridge calibrate --game {game.name}{'' if is_usual else f':{game.where}'}`"


def trouble_text(game: GameState, trouble: Trouble) -> str:
    title, detail, table = GAMES[game.name].title, trouble.detail, f"[games.{game.name}]"
    key_remedy = f"Copy the game's CommAPIKey.txt to ~/.config/cabbridge/, or set key_file under {table}"
    match trouble.cause:
        case Cause.CONNECTING:
            return f"{title}: connecting to {game.where}"
        case Cause.UNKNOWN_HOST:
            return f"{title}: no computer is called {game.host}. Check the name, or give its IP address"
        case Cause.UNREACHABLE:
            return f"{title}: cannot reach {game.where} ({detail}). Check the address and the network"
        case Cause.NOT_LISTENING:
            return f"{title}: nothing is listening at {game.where}. {_start_it(game)}"
        case Cause.SILENT:
            return f"{title}: no answer from {game.where}. {_start_it(game)}"
        case Cause.HUNG_UP:
            return f"{title} closed the connection. Trying again"
        case Cause.PORT_TAKEN:
            remedy = f"Set reply_port under {table} to a free one, and give the server that as -DstPort"
            return f"{title}: port {detail} on this computer is taken. {remedy}"
        case Cause.NO_KEY:
            return f"{title}: there is no key file, or it holds no key. {key_remedy}"
        case Cause.WRONG_KEY:
            return f"{title} refused the key, which may have changed. {key_remedy}"
        case Cause.REJECTED:
            return f"{title} refused cabbridge ({detail}). Check that the game is up to date"
        case Cause.GARBLED:
            return f"{title}: the answer from {game.where} makes no sense ({detail}). Is that the right port?"
        case Cause.OVER_LIMIT:
            return f"{title} sent {detail}, which is refused. Check what is running at {game.where}"
        case Cause.NO_TRAIN:
            return f"{title} has no train yet. Start a drive, and take the driver's seat"
        case Cause.NONSENSE:
            return (
                f"{title}: the {detail} in memory makes no sense. Its address comes from one source, and may "
                f"differ on your disc. Correct `{detail}` under [games.{game.name}.addresses]"
            )
        case Cause.LEVER_REFUSED:
            return f"{title} will not move the lever {detail}. Run {_calibrate_command(game)}"


def game_notice(frame: CabFrame, game: GameState) -> str:
    if trouble := game.loss or game.flaw:
        return trouble_text(game, trouble)
    if game.paused:
        return f"{GAMES[game.name].title} is paused"
    if game.watching is Watching.UNMAPPED:
        remedy = f"To make one, quit and run {_calibrate_command(game)}"
        return f"Watching only: there is no map of the levers of {frame.train.name}. {remedy}"
    return ""


def game_cue(game: GameState) -> str:
    """Says whether we are driving the game or only following it."""
    if game.loss:
        return ""
    title = GAMES[game.name].title.replace("The ", "the ")
    if game.watching is None:
        return f"Driving {title}"
    return f"Following {title}" + ". Move a handle to drive" * (game.watching is Watching.UNMOVED)
