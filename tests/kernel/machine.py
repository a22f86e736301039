"""Debian's kernel in QEMU, under software emulation, on a throw-away copy of this machine's files."""

import fcntl
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
PROJECT = HERE.parent.parent
# The Debian package that depends on the kernel to boot. A gadget can answer GET_REPORT only from Linux 6.12,
# which Debian 12 offers beside its default.
_IS_DEBIAN_12 = "bookworm" in platform.freedesktop_os_release().values()
KERNEL = os.environ.get(
    "CABBRIDGE_KERNEL", "linux-image-6.12-amd64" if _IS_DEBIAN_12 else "linux-image-amd64"
)
CACHE = PROJECT / ".cache" / "kernel" / KERNEL
MARK = "cabbridge_guest"
IN_GUEST = MARK in Path("/proc/cmdline").read_text().split()
# Where the guest sees the folder that `boot` is given.
EXCHANGE = Path("/run/exchange")

TIMEOUT_S = 3000
TOOLS = {
    "qemu-system-x86_64": "qemu-system-x86",
    "cpio": "cpio",
    "kmod": "kmod",
    "systemd-analyze": "systemd",
}
BOOT_MODULES = ("virtio_pci", "9pnet_virtio", "9p", "overlay")
# With random addresses, QEMU would translate Python afresh for every process.
HASTE = "norandmaps mitigations=off init_on_alloc=0 cryptomgr.notests"


def _output(*command, **more):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **more).stdout


def _kernel_package():
    answer = subprocess.run(["apt-cache", "depends", KERNEL], capture_output=True, text=True)
    found = re.search(r": (linux-image-\d\S+)", answer.stdout)
    return found and found[1]


def why_not():
    """What keeps the guest from booting here, if anything."""
    if platform.machine() != "x86_64" or not shutil.which("apt-get"):
        return "the kernel suite needs Debian on x86-64"
    if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
        return f"the kernel suite needs QEMU and its tools: apt install {' '.join(missing)}"
    if not (CACHE / "ready").exists() and not _kernel_package():
        return f"apt knows no {KERNEL} for the kernel suite: on Debian, run apt-get update"
    return None


def _fill_cache():
    """Unpacks the kernel, udev and busybox. Nothing is installed."""
    unpacked, layer = CACHE / "unpacked", CACHE / "layer"
    for folder in unpacked, layer:
        shutil.rmtree(folder, ignore_errors=True)
    unpacked.mkdir()
    _output("apt-get", "-qq", "download", _kernel_package(), "udev", "busybox-static", cwd=unpacked)
    for package in unpacked.glob("*.deb"):
        _output("dpkg-deb", "--extract", package, layer)
    shutil.rmtree(unpacked)
    for name in "bin", "sbin", "lib":  # as folders, they would hide the host's links into /usr
        if (layer / name).exists():
            _output("cp", "-al", layer / name, layer / "usr")
            shutil.rmtree(layer / name)
    (release,) = (path.name for path in (layer / "usr/lib/modules").iterdir())
    _output("/sbin/depmod", "--basedir", layer / "usr", release)
    (CACHE / "ready").write_text(release)


def _make_initrd(release, folder):
    needed = _output(
        "/sbin/modprobe", "-d", CACHE / "layer/usr", "-S", release, "--show-depends", "-a", *BOOT_MODULES
    )
    tree = folder / "initrd"
    tree.mkdir()
    for order, module in enumerate(dict.fromkeys(re.findall(r"insmod (.+?) *\n", needed.decode()))):
        shutil.copy(module, tree / f"{order:02}-{Path(module).name}")
    shutil.copy(CACHE / "layer/usr/bin/busybox", tree)
    shutil.copy(HERE / "init.sh", tree / "init")
    (tree / "init").chmod(0o755)
    names = "\n".join(path.name for path in tree.iterdir()).encode()
    (folder / "initrd.cpio").write_bytes(_output("cpio", "-o", "--quiet", "-Hnewc", input=names, cwd=tree))
    return folder / "initrd.cpio"


def _share(tag, path, *options):
    where = str(path).replace(",", ",,")
    return "-virtfs", ",".join(
        ["local,security_model=none,multidevs=remap", f"mount_tag={tag},path={where}", *options]
    )


def boot(script, exchange):
    """Runs a shell script as the guest's root. Returns all that the kernel and the script printed."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (CACHE / "ready").exists():
            _fill_cache()
    release = (CACHE / "ready").read_text()
    (exchange / "script").write_text(script)
    command = [
        *("qemu-system-x86_64", "-accel", "tcg", "-m", "1G"),
        *("-icount", "shift=0"),  # an instruction takes 1 ns of the guest's time, however busy the host is
        *("-cpu", "Nehalem"),  # the least that numpy's wheels run on
        *("-nodefaults", "-no-reboot", "-display", "none", "-nic", "none"),
        *("-kernel", CACHE / f"layer/boot/vmlinuz-{release}", "-initrd", _make_initrd(release, exchange)),
        *("-append", f"console=ttyS0 quiet panic=-1 {HASTE} {MARK}"),
        *("-serial", f"file:{exchange / 'console'}"),
        *_share("host", "/", "readonly=on"),
        *_share("layer", CACHE / "layer", "readonly=on"),
        *_share("exchange", exchange),
    ]
    try:
        ending = subprocess.run(command, input="", capture_output=True, text=True, timeout=TIMEOUT_S).stderr
    except subprocess.TimeoutExpired:
        ending = f"The guest was stopped after {TIMEOUT_S} s."
    printed = [
        path.read_text(errors="replace") for name in ("console", "output") for path in exchange.glob(name)
    ]
    return "\n".join([*printed, ending])
