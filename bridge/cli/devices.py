"""`cabbridge devices`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from bridge.cli.options import add_config_option, settings
from bridge.controllers.catalogue import Catalogue
from bridge.errors import printable
from bridge.links.discovery import scan
from bridge.system.gadget_survey import GadgetFinding, survey_gadget
from bridge.system.survey import Finding, Kind, survey

HEADINGS: dict[Kind, str] = {
    "controller": "Train controllers",
    "joystick": "Joysticks, gamepads and adapters",
    "serial": "USB serial ports",
    "unknown": "Other USB devices",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_config_option(parser)


def _details(problems: Sequence[str], advice: Sequence[str]) -> list[str]:
    return [f"    Problem: {problem}" for problem in problems] + [f"    {line}" for line in advice]


def _lines(
    findings: list[Finding], gadget: GadgetFinding | None, bad_profiles: dict[str, str]
) -> Iterator[str]:
    if not any(finding.kind == "controller" for finding in findings):
        yield "No train controller found. `cabbridge run` takes the keyboard, and waits for one."
    for kind, heading in HEADINGS.items():
        if of_kind := [finding for finding in findings if finding.kind == kind]:
            yield f"{heading}:"
        for _, name, node, problems, advice in of_kind:
            yield f"  {name or 'No name'} [{node.usb_id}] on {node.path}"
            yield from _details(problems, advice)
    if gadget:
        yield "USB gadget:"
        yield f"  {gadget.title}"
        yield from _details(gadget.problems, gadget.advice)
    if bad_profiles:
        yield "Profiles that are disabled:"
    yield from (f"  {model}: {problem}" for model, problem in bad_profiles.items())


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    catalogue = Catalogue(config.models)
    findings = survey(scan(), list(catalogue.profiles.values()))
    for line in _lines(findings, survey_gadget(config), catalogue.problems):
        print(printable(line))
