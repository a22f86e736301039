import socket

import pytest

from bridge.config import load_config
from bridge.errors import UserError
from bridge.game_state import Cause, GameState, Trouble
from bridge.games.loading import load_game
from bridge.games.table import GAMES
from bridge.games.train_map import GameLever, TrainMap
from bridge.handles import Demand
from bridge.views.game_notices import trouble_text
from tests.games.stand_ins import TSW_MAP, ZUSI_MAP, OpenGame


@pytest.mark.parametrize(
    ("spec", "tables", "where"),
    [
        ("tsw", {}, "127.0.0.1:31270"),
        ("Zusi:games-pc", {}, "games-pc:1436"),
        ("json:[::1]:4000", {}, "[::1]:4000"),
        ("openrails", {"OpenRails": {"host": "pc", "port": 80}}, "pc:80"),
        ("bve:other", {"bve": {"host": "pc"}}, "other:14147"),
    ],
)
def test_addresses(spec, tables, where):
    assert load_game(spec, tables)[0].where == where


@pytest.mark.parametrize(
    ("spec", "tables", "says"),
    [
        ("tws", {}, "Did you mean 'tsw'"),
        ("json:4000", {}, "Write json:127.0.0.1:4000"),
        ("json:pc:70000", {}, "Write NAME[:HOST[:PORT]]"),
        ("tsw:http://pc/", {}, "Write NAME[:HOST[:PORT]]"),
        ("tsw", {"tsw": {"host": "pc\r\nX: y"}}, "Write a name or an IP address"),
        ("tsw", {"tsw": {"keyfile": "k"}}, "Did you mean 'key_file'"),
        ("tsw", {"zussi": {}}, "Did you mean 'zusi'"),
        ("zusi", {"zusi": {"power_notches": 0}}, "at least 1"),
    ],
)
def test_bad_settings(spec, tables, says):
    with pytest.raises(UserError) as error:
        load_game(spec, tables)
    assert says in str(error.value)


def test_the_key_s_file_is_relative_to_the_config_and_stays_out_of_the_setup(tmp_path):
    (path := tmp_path / "c.toml").write_text('[games.tsw]\nkey_file = "key.txt"\nhandles = false')
    setup, endpoint = load_game("tsw", load_config(path).games)
    assert (endpoint.key_file, setup.settings) == (str(tmp_path / "key.txt"), {"handles": False})


@pytest.mark.parametrize(
    ("game", "text", "says"),
    [
        ("tsw", TSW_MAP.replace("P2 = 0.55, ", ""), "without a gap"),
        ("tsw", TSW_MAP.replace("B0 = 0, ", ""), "no position B0"),
        ("tsw", TSW_MAP.replace("TrainBrake_F", "Throttle(Lever)"), "the same one"),
        ("tsw", ZUSI_MAP, "in quotes"),
        ("zusi", TSW_MAP, "without quotes"),
        ("zusi", ZUSI_MAP.replace("P1 = 4", "P1 = 0.4"), "whole number"),
    ],
)
def test_bad_maps(config_folder, game, text, says):
    (folder := config_folder / "games" / game).mkdir(parents=True)
    (folder / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=f"mine.toml.*{says}"):
        load_game(game, {})


def test_a_combined_handle_brakes_before_all_and_needs_no_emergency_notch():
    handle = GameLever("H", {"B2": -1, "B1": -0.5, "N": 0, "P1": 1})
    train_map = TrainMap(train="t", levers={"handle": handle})
    demands = [Demand(1, 0), Demand(1, 1), Demand(0, 3), Demand(0, 0)]
    assert [train_map.targets(each)["H"] for each in demands] == [1, -0.5, -1, 0]


def test_a_dynamic_brake_may_share_the_power_lever_and_no_map_drives_without_a_brake():
    levers = {"power": GameLever("T", {"N": 0, "P1": 1}), "dynamic": GameLever("T", {"N": 0, "D1": -1})}
    assert TrainMap(train="t", levers=levers).notches is None
    train_map = TrainMap(train="t", levers=levers | {"brake": GameLever("B", {"B0": 0, "B1": 1})})
    assert [train_map.targets(Demand(power, 0))["T"] for power in (1, 0, -1)] == [1, 0, -1]
    assert train_map.handles({"T": -0.9, "B": 0.1})[:2] == (-1, 0)


def test_each_cause_has_a_sentence_of_its_own_and_only_a_far_game_is_told_to_share():
    def texts(name, host):
        return [trouble_text(GameState(name=name, host=host, where=host), Trouble(cause)) for cause in Cause]

    assert all(len(set(texts(name, "pc"))) == len(Cause) for name in GAMES)
    assert sum("DefaultBindAddress=0.0.0.0" in text for text in texts("tsw", "pc")) == 2
    assert not any("DefaultBindAddress" in text for text in texts("tsw", "127.0.0.1"))


def test_a_name_that_does_not_resolve_is_tried_again(follow, monkeypatch):
    def fail(*_, **__):
        raise socket.gaierror

    with monkeypatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", fail)
        run = follow(OpenGame())
        assert "no computer is called" in run.lost("unknown_host")
    run.live()
