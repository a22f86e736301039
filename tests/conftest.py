import os

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def config_folder(tmp_path, monkeypatch):
    """An empty config folder, so that no test sees or touches the user's own."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    folder = tmp_path / "config" / "cabbridge"
    folder.mkdir(parents=True)
    return folder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"avr_tools", "simulator", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.tools)


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CABBRIDGE_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
