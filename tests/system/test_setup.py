"""Always with --root or --dry-run. The kernel suite runs the real thing, inside its guest."""

import os
import pwd
import re
import shutil
import subprocess
import sys

import pytest

from bridge.cli.main import main
from bridge.errors import UserError
from bridge.files.places import shipped_folder
from bridge.system.service import gadget_drop_in, service_unit
from tests.rig import cabbridge

RULES, UNIT = "etc/udev/rules.d/70-cabbridge.rules", "etc/systemd/system/cabbridge@.service"
GADGET_UNIT = "etc/systemd/system/cabbridge-gadget.service"
SHIPPED_RULES = shipped_folder("udev") / "70-cabbridge.rules"


def add_profile(folder, name, text):
    (folder / "profiles").mkdir(parents=True, exist_ok=True)
    (folder / "profiles" / f"{name}.toml").write_text(text)


def test_it_says_what_it_will_write_and_writes_the_shipped_rules(tmp_path):
    done = cabbridge("setup", "--root", tmp_path, umask=0o077)
    assert done.returncode == 0
    assert done.stdout.index(str(tmp_path / RULES)) < done.stdout.index("Written.")
    assert (tmp_path / RULES).read_text() == SHIPPED_RULES.read_text()
    assert (tmp_path / RULES).stat().st_mode & 0o777 == 0o644
    assert [path for path in tmp_path.glob("etc/**/*") if path.is_file()] == [tmp_path / RULES]
    assert not re.search("uinput|uhid", (tmp_path / RULES).read_text() + done.stdout)


def test_only_emulate_lets_programs_type_and_a_later_plain_setup_keeps_that(tmp_path):
    for words in ["--emulate"], []:
        assert main(["setup", "--root", str(tmp_path), *words]) == 0
        rules = (tmp_path / "etc/udev/rules.d/70-cabbridge-emulation.rules").read_text()
        assert re.findall('KERNEL=="(.*?)"', rules) == ["uhid", "uinput"]


def test_the_gadget_gets_a_root_unit_that_runs_no_python_and_the_boot_setting_is_printed(tmp_path):
    done = cabbridge("setup", "--root", tmp_path, "--gadget", "ZUIKI-switch")
    assert "dtoverlay=dwc2,dr_mode=peripheral" in done.stdout.splitlines()[-1]
    unit = (tmp_path / GADGET_UNIT).read_text()
    assert "Type=oneshot" in unit
    assert "python" not in unit + (tmp_path / "etc/cabbridge/gadget.sh").read_text()
    assert 'run --gadget --emulate "zuiki-switch"\n' in (tmp_path / f"{UNIT}.d/gadget.conf").read_text()
    assert not list(tmp_path.glob("etc/udev/rules.d/*emulation*"))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('like = "joystick"\nbuttons.horn = "BTN_SOUTH"', "a USB joystick has no 'BTN_SOUTH'"),
        ('like = "bve"\nbuttons.horn = "KEY_ENTR"', "no 'KEY_ENTR'. Did you mean 'KEY_ENTER'?"),
        ('like = "zuiki"\nusb_id = "1234:5678; reboot"', "usb_id"),
    ],
)
def test_a_preset_that_usb_cannot_carry_is_refused_before_anything_is_written(
    tmp_path, capsys, text, complaint
):
    (preset := tmp_path / "mine.toml").write_text(text)
    assert main(["setup", "--root", str(tmp_path), "--gadget", str(preset)]) == 1
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "etc").exists()


def test_a_dry_run_shows_the_files_and_writes_nothing(tmp_path):
    done = cabbridge("setup", "--root", tmp_path / "root", "--dry-run", "--service", "--user", "nobody")
    assert 'KERNELS=="*:33DD:0006.*"' in done.stdout
    assert "systemctl enable cabbridge@nobody.service" in done.stdout
    assert not (tmp_path / "root").exists()


def test_under_sudo_the_callers_own_ids_are_included(tmp_path, monkeypatch, capsys):
    add_profile(tmp_path / "home/.config/cabbridge", "tcpp-20009", 'ids = [{ id = "ABCD:0042" }]')
    caller = pwd.struct_passwd(("caller", "x", 54321, 54321, "", str(tmp_path / "home"), "/bin/sh"))
    monkeypatch.setattr(pwd, "getpwnam", {"caller": caller}.__getitem__)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("SUDO_USER", "caller")
    monkeypatch.setenv("HOME", str(tmp_path / "roots-home"))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    assert main(["setup", "--dry-run", "--root", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert 'SUBSYSTEM=="usb", ATTR{idVendor}=="abcd", ATTR{idProduct}=="0042"' in said
    assert "usermod --append --groups cabbridge -- caller" in said


def test_a_profiles_text_cannot_become_a_rule(tmp_path, config_folder):
    add_profile(config_folder, 'a\nrun+="x"\\', 'like = "kato-ec1"\nids = [{ id = "1234:5678" }]')
    add_profile(config_folder, "bad", "like = 'kato-ec1'\nids = [{ id = '1234:9999\", RUN+=\"x' }]")
    done = cabbridge("setup", "--root", tmp_path)
    rules = (tmp_path / RULES).read_text()
    assert "The profile bad is disabled" in done.stderr
    assert 'ATTRS{id/product}=="5678"' in rules
    assert "run+" not in rules.lower()
    assert "\\" not in rules


@pytest.mark.parametrize(
    ("user", "complaint"), [("root", "does not run as root"), ("no-such-user", "no user 'no-such-user'")]
)
def test_the_service_needs_an_ordinary_user(tmp_path, user, complaint):
    done = cabbridge("setup", "--root", tmp_path, "--service", "--user", user)
    assert done.returncode == 1
    assert complaint in done.stderr
    assert not (tmp_path / "etc").exists()


def test_a_presets_path_stays_one_word_of_the_units_command():
    assert '--emulate "/home/me/100%% $$HOME.toml"\n' in gadget_drop_in("/python", "/home/me/100% $HOME.toml")
    with pytest.raises(UserError, match="Rename the preset"):
        gadget_drop_in("/python", "/a\nExecStartPre=+/bin/true")


@pytest.mark.tools
@pytest.mark.skipif(
    not shutil.which("systemd-analyze"), reason="systemd-analyze is missing: apt install systemd"
)
def test_systemd_accepts_the_unit_from_an_awkward_folder(tmp_path):
    python = tmp_path / "my 100% $cab" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    unit = tmp_path / "cabbridge@driver.service"

    def verify(interpreter):
        unit.write_text(service_unit(str(interpreter)))
        done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
        return done.returncode, [line for line in done.stderr.splitlines() if "cabbridge@" in line]

    assert verify(python) == (0, [])
    assert {"User=%i", "NoNewPrivileges=yes"} <= set(unit.read_text().splitlines())
    assert verify(tmp_path / "missing")[0] != 0
    with pytest.raises(UserError, match="Install cabbridge elsewhere"):
        service_unit('/a"b/python')
