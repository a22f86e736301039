"""`cabbridge calibrate`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bridge.calibrating.contacts import ContactTask
from bridge.calibrating.flow import Flow
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.recorded import find_visits
from bridge.calibrating.steps import LANDMARKS, detents, lever_name, usual_positions
from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers
from bridge.calibrating.thresholds import with_thresholds
from bridge.cli.calibrate_show import everything_stored, plot, show, stored
from bridge.cli.options import add_config_option, load_catalogue, number, settings
from bridge.cli.printing import say
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.curve import FULL_SCALE
from bridge.controllers.notch_names import ROLES, Role
from bridge.controllers.profile import Profile
from bridge.daemon.calibration_target import Target, named_target, plugged_in_target
from bridge.errors import UserError, printable

_NOTHING_SAVED = "Nothing was saved, and any earlier calibration is intact."


def _thresholds(text: str) -> list[float]:
    if len(words := text.split(",")) != 4:
        raise ArgumentTypeError(f"{text!r} will not do. Write four numbers, as in 40,100,137,216")
    return list(map(number(0, FULL_SCALE), words))


def add_arguments(parser: ArgumentParser) -> None:
    device = parser.add_mutually_exclusive_group()
    device.add_argument(
        "device",
        nargs="?",
        metavar="MODEL[:PATH]",
        help="by default, the analog controller that is plugged in",
    )
    device.add_argument("--controller", metavar="MODEL[:PATH]", help="the same")
    parser.add_argument("--lever", choices=ROLES, help="by default the brake; a handle has power and brake")
    parser.add_argument(
        "--detents", action=BooleanOptionalAction, help="visit each position, and not a brake's landmarks"
    )
    parser.add_argument("--positions", metavar="LIST", help="the detents, as in N,P1-P4 or B0-B7,EB")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--buttons", action="store_true", help="learn a classic controller's adapter")
    action.add_argument(
        "--thresholds", type=_thresholds, metavar="T1,T2,T3,T4", help="set a brake's, from 0 to 255"
    )
    action.add_argument(
        "--from", dest="recording", type=Path, metavar="RECORDING", help="use a sweep made under run --record"
    )
    action.add_argument("--reset", action="store_true", help="forget the calibration, or that of one --lever")
    parser.add_argument(
        "--reversed", action=BooleanOptionalAction, help="with --thresholds: readings fall toward emergency"
    )
    parser.add_argument("--show", action="store_true", help="print the calibration")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE",
        help="draw its samples, bands and hysteresis (.png, .svg or .pdf)",
    )
    add_config_option(parser)


@contextmanager
def _saving_nothing() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{error}\n{_NOTHING_SAVED}") from error
    except KeyboardInterrupt:
        print(f"cabbridge: Interrupted. {_NOTHING_SAVED}", file=sys.stderr)
        raise


def _has_contacts(profile: Profile) -> bool:
    return profile.link == "evdev" and any(lever.contacts for lever in profile.levers().values())


def _lever_task(store: Store, arguments: Namespace) -> LeverTask:
    shipped, current = store.shipped, store.current()
    if not (analog := analog_levers(shipped)):
        raise UserError(f"{shipped.model} has no analog lever, so it needs no calibration.")
    usual = analog_levers(current) or analog
    role: Role = arguments.lever or ("brake" if "brake" in usual else next(iter(usual)))
    if role not in analog and shipped.ids:
        raise UserError(
            f"{shipped.model} has no analog {lever_name(role)}. Use --lever {' or '.join(analog)}."
        )
    is_valve = shipped.valve and role in ("brake", "handle")
    by_detents = bool(arguments.positions) or arguments.detents
    if by_detents is None:
        by_detents = role != "brake" or (role in analog and bool(analog[role].marks) and not is_valve)
    if not by_detents and role != "brake":
        raise UserError(f"Only a brake has landmarks. For the {lever_name(role)}, leave out --no-detents.")
    if by_detents and is_valve:
        raise UserError(f"{shipped.model} is set to valve = true, which needs --lever brake without detents.")
    if not by_detents:
        return LeverTask(current, role, LANDMARKS)
    return LeverTask(current, role, detents(role, arguments.positions or usual_positions(role, shipped)))


def _save(store: Store, task: LeverTask | ContactTask) -> None:
    with _saving_nothing():
        store.save(task.result())
    say(f"Saved in {store.path}")
    if isinstance(task, LeverTask):
        store.save_visits(task.role, task.visits)


def _guided(target: Target, arguments: Namespace) -> Store:
    from bridge.daemon.calibration_guide import guide

    store, profile = target.stores()[0], target.profile
    task: LeverTask | ContactTask
    if arguments.buttons or (_has_contacts(profile) and not arguments.lever):
        if not _has_contacts(profile):
            raise UserError(f"--buttons is for a classic controller behind an adapter, not {profile.model}.")
        task, subject = ContactTask(store.shipped), "contacts and buttons"
    else:
        task = _lever_task(store, arguments)
        subject = lever_name(task.role)
    if target.node is None:
        raise UserError(f"{target.absence}.")
    say(f"Calibrating the {subject} of {profile.model} on {target.node.path}. Ctrl-C stops without saving.")
    if isinstance(task, LeverTask) and task.route is not LANDMARKS and not arguments.positions:
        say(f"Its positions are {' '.join(step.name for step in task.route)}. If not, use --positions.")
    with _saving_nothing():
        guide(Flow(store.current(), task, store.preview), target.node, target.baud)
    _save(store, task)
    return store


def _from_recording(target: Target | None, catalogue: Catalogue, arguments: Namespace) -> Store:
    from bridge.recording.reader import Recording, open_recording
    from bridge.recording.sampling import analog_samples

    path = arguments.recording
    with _saving_nothing(), open_recording(path) as file:
        recording = Recording(file, path)
        found = analog_samples(recording)
        if recording.cut_short:
            print(printable(f"{recording.cut_short}. Using what there is."), file=sys.stderr)
        named = (target.node.identity if target.node else target.path) if target else ""
        fitting = [key for key in found if target is None or key[0] == target.profile.model]
        fitting = [key for key in fitting if key[1] == named] or fitting
        if len(fitting) != 1:
            held = ", ".join(f"{model} ({identity})" for model, identity in found) or "none"
            raise UserError(f"{path} holds these analog controllers: {held}. Name one, or record it alone.")
        [(model, identity)] = fitting
        # A port that is not there says less about its device than a recorded serial number does.
        if target and (target.node or (target.path and "/" in identity)):
            identity = named
        store = Store(catalogue.get(model), identity)
        task = _lever_task(store, arguments)
        find_visits(task, found[fitting[0]])
        say(*store.preview(task.result())[1])
    _save(store, task)
    return store


def _no_doubt(stores: list[Store]) -> list[Store]:
    if len(devices := [store.identity for store in stores if store.identity]) > 1:
        raise UserError(
            f"{stores[0].shipped.model} is calibrated for {', '.join(devices)}. "
            "Plug in the one you mean, or name its path."
        )
    return stores


def _set_thresholds(target: Target, arguments: Namespace) -> Store:
    with _saving_nothing():
        if arguments.lever not in (None, "brake"):
            raise UserError("Only a brake takes --thresholds. Calibrate other levers by their detents.")
        first, *others = target.stores()
        # A device's own brake would hide the model's, so it changes too.
        stores = _no_doubt([first, *(store for store in others if store.own().brake or store.own().handle)])
        changes = [
            with_thresholds(store.current(), arguments.thresholds, arguments.reversed) for store in stores
        ]
        remarks = [store.preview(change)[1] for store, change in zip(stores, changes, strict=True)]
    for store, change, lines in zip(stores, changes, remarks, strict=True):
        store.save(change)
        scope = "" if store.identity else f", for every {target.profile.model} without a brake of its own"
        say(*lines, f"Saved in {store.path}{scope}")
    return stores[-1]


def _reset(target: Target, role: Role | None) -> Store:
    stores = _no_doubt(target.stores())
    shared = Store(target.profile, "")
    forgotten = [store for store in stores if store.reset(role)] or [shared] * shared.reset(role)
    for store in forgotten:
        say(f"Removed the {lever_name(role)} from {store.path}" if role else f"Removed {store.path}")
    if not forgotten:
        say(f"There is nothing to reset: {target.profile.model} has no such calibration.")
    elif not role and shared.path.exists():
        say(f"{shared.path} still applies. Reset again to remove that too.")
    return stores[-1]


def _configured(specs: tuple[str, ...], catalogue: Catalogue) -> Target | None:
    """The config file's controller, if only one of them can be calibrated."""
    targets = [named_target(spec, catalogue) for spec in specs]
    targets = [each for each in targets if analog_levers(each.profile) or _has_contacts(each.profile)]
    return targets[0] if len(targets) == 1 else None


def main(arguments: Namespace) -> None:
    if arguments.reversed is not None and not arguments.thresholds:
        raise UserError("--reversed goes with --thresholds. A guided calibration finds the direction itself.")
    if arguments.plot:
        from bridge.views.pictures import picture_format

        picture_format(arguments.plot)
    config = settings(arguments)
    catalogue = load_catalogue(config)
    spec = arguments.device or arguments.controller
    target = named_target(spec, catalogue) if spec else None
    if not spec and not arguments.recording:
        target = _configured(config.controllers, catalogue) or plugged_in_target(catalogue)
    changes = ("thresholds", "reset", "buttons", "detents", "positions")
    if arguments.recording:
        stores = [_from_recording(target, catalogue, arguments)]
    elif (arguments.show or arguments.plot) and not any(getattr(arguments, key) for key in changes):
        stores = stored(target.stores()) if target else everything_stored(catalogue)
    elif target is None:
        raise UserError(
            "No known analog controller is plugged in. Name one, as in `cabbridge calibrate "
            "levers:/dev/ttyUSB0`, `cabbridge calibrate joystick` or `cabbridge calibrate classic`."
        )
    elif arguments.thresholds:
        stores = [_set_thresholds(target, arguments)]
    else:
        stores = [_reset(target, arguments.lever) if arguments.reset else _guided(target, arguments)]
    for store in stores if arguments.show else ():
        show(store, arguments.lever)
    if arguments.plot:
        plot(_no_doubt(stores)[-1], arguments.lever, arguments.plot)
