"""`make mutants`: breaks the safety code in one small way at a time, and lists what no test notices.

mutmut makes the mutants. Its own runner skips properties and starts pytest afresh for each mutant, so they
are tried here instead: in a fork of one pytest session, which swaps one function's code. No file is changed.

Arguments choose mutants by any part of their names, as in `python -m tests.mutants Seat.lose Quantizer`.
"""

import inspect
import mmap
import os
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from types import CodeType
from typing import NamedTuple

import hypothesis
import libcst
import pytest
from libcst import matchers
from mutmut.mutation.file_mutation import create_mutations
from mutmut.mutation.mutators import mutation_operators

DESK_TESTS = ["tests/cab", "tests/controllers/test_stepping.py"]
LEVER_TESTS = [
    "tests/controllers/test_quantizer.py",
    "tests/controllers/test_averaging.py",
    "tests/controllers/test_lever_timing.py",
    "tests/calibrating/test_drift.py",
    "tests/cab/test_several_devices.py",
]
# Each module, and the quick tests that must notice its mutants.
TESTS = {
    "bridge.simulation.notch_layer": [
        "tests/simulation/test_notch_layer.py",
        "tests/cab/test_several_devices.py",
    ],
    "bridge.simulation.railway.supervision": [
        "tests/simulation/railway/test_supervision.py",
        "tests/simulation/railway/test_protection.py",
        "tests/simulation/physics/test_advtrains.py",
    ],
    "bridge.controllers.settler": LEVER_TESTS,
    "bridge.controllers.quantizer": LEVER_TESTS,
    "bridge.cab.seat": DESK_TESTS,
    "bridge.cab.desk": DESK_TESTS,
}
EQUIVALENTS = Path(__file__).with_name("equivalent_mutants.toml")
SURVIVED, KILLED, BROKE_DOWN = range(3)  # a fork's exit status
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


def opposite(name):
    if name.value in OPPOSITES:
        yield name.with_changes(value=OPPOSITES[name.value])


def call_left_out(statement):
    if matchers.matches(statement.value, matchers.Call()):
        yield libcst.Pass()


def operand_left_out(both):
    for kept in both.left, both.right:
        yield kept.with_changes(lpar=[*both.lpar, *kept.lpar], rpar=[*kept.rpar, *both.rpar])


def always_or_never(statement):
    test = statement.test.with_changes(lpar=[libcst.LeftParen()], rpar=[libcst.RightParen()])
    for operator, value in (libcst.Or(), "True"), (libcst.And(), "False"):
        yield statement.with_changes(test=libcst.BooleanOperation(test, operator, libcst.Name(value)))


# mutmut lacks these, and they are the likeliest slips in safety code.
mutation_operators += [
    (libcst.Name, "opposite", opposite),
    (libcst.Expr, "call", call_left_out),
    (libcst.BooleanOperation, "operand", operand_left_out),
    (libcst.If, "if", always_or_never),
]


class Mutant(NamedTuple):
    name: str  # the function, and its changed line
    line_number: int
    function: object
    code: CodeType


def functions_in(code):
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and inner.co_name != "__annotate__":
            yield from [inner] if inner.co_flags & inspect.CO_OPTIMIZED else functions_in(inner)


def mutants_of(module_name):
    path = resolve_name(module_name).__file__
    source = Path(path).read_text().replace("@property", "# property")
    tree, mutations, *_ = create_mutations(path, source)
    originals = list(functions_in(compile(source, path, "exec")))
    for mutation in mutations:
        if not isinstance(mutation.contained_by_top_level_function, libcst.FunctionDef):
            continue
        mutated = tree.deep_replace(mutation.original_node, mutation.mutated_node).code
        pairs = zip(originals, functions_in(compile(mutated, path, "exec")), strict=True)
        if code := next((new for old, new in pairs if new != old), None):
            lines = enumerate(zip(source.splitlines(), mutated.splitlines(), strict=False), 1)
            number, old, new = next((number, old, new) for number, (old, new) in lines if new != old)
            old, new = (line.partition("  #")[0].strip() for line in (old, new))
            line = f"without {old}" if new == "pass" else new
            function = resolve_name(f"{module_name}:{code.co_qualname}")
            function = getattr(function, "fget", function)
            code = code.replace(co_freevars=function.__code__.co_freevars)  # it may have lost a `super()`
            yield Mutant(f"{code.co_qualname}: {line}", number, function, code)


class Trial:
    """A pytest plug-in that takes over the running of the tests."""

    def __init__(self, mutants):
        self.mutants, self.survivors = mutants, []
        self.callers = defaultdict(set)  # for each function's code, the tests that reach it
        self.seconds, self.kills = {}, defaultdict(Counter)
        self.is_mutated = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self.is_mutated and call.excinfo:
            os._exit(KILLED)

    def run_unmutated(self, test):
        def note(code, _offset):
            self.callers[code].add(test)
            return sys.monitoring.DISABLE

        sys.monitoring.register_callback(sys.monitoring.COVERAGE_ID, sys.monitoring.events.PY_START, note)
        sys.monitoring.restart_events()
        start_s = time.process_time()
        test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
        self.seconds[test] = time.process_time() - start_s

    def survives(self, mutant):
        """A test that has killed mutants of the same function goes first, and otherwise the quickest."""
        function, paths = mutant.function, tuple(TESTS[mutant.function.__module__])
        kills = self.kills[function]
        tests = [test for test in self.callers[function.__code__] if test.nodeid.startswith(paths)]
        tests.sort(key=lambda test: self.seconds[test] / (1 + 50 * kills[test]))
        running = memoryview(mmap.mmap(-1, 4)).cast("i")  # shared with the fork
        if not (child := os.fork()):
            try:
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
                function.__code__, self.is_mutated = mutant.code, True
                for running[0], test in enumerate(tests):
                    signal.setitimer(signal.ITIMER_PROF, 2 + 5 * self.seconds[test])  # ends an endless loop
                    test.ihook.pytest_runtest_protocol(item=test, nextitem=None)
                os._exit(SURVIVED)
            finally:
                os._exit(BROKE_DOWN)
        outcome = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert outcome in (SURVIVED, KILLED, -signal.SIGPROF), f"could not try {mutant.name}"
        if outcome != SURVIVED:
            kills[tests[running[0]]] += 1
        return outcome == SURVIVED

    def pytest_runtestloop(self, session):
        sys.monitoring.use_tool_id(sys.monitoring.COVERAGE_ID, "mutants")
        sys.monitoring.set_events(sys.monitoring.COVERAGE_ID, sys.monitoring.events.PY_START)
        for test in session.items:
            self.run_unmutated(test)
        sys.monitoring.clear_tool_id(sys.monitoring.COVERAGE_ID)
        if not session.testsfailed:
            print(f"\nTrying {len(self.mutants)} mutants", flush=True)
            for module, mutants in groupby(self.mutants, lambda mutant: mutant.function.__module__):
                for mutant in mutants:
                    if self.survives(mutant):
                        self.survivors.append(mutant)
                        print(f"  survived, line {mutant.line_number}: {mutant.name}", flush=True)
                unchanged = mutant._replace(code=mutant.function.__code__)
                assert self.survives(unchanged), f"tests fail with {module} unchanged, so kills prove nothing"
        return True

    def pytest_plugin_registered(self):
        """Hypothesis would spend seconds on making each failure smaller."""
        hypothesis.settings.register_profile("mutants", hypothesis.settings(), phases=["generate"])
        hypothesis.settings.load_profile("mutants")


def main(wanted):
    listed = {name for group in tomllib.loads(EQUIVALENTS.read_text())["group"] for name in group["mutants"]}
    everything = [mutant for module in TESTS for mutant in mutants_of(module)]
    chosen = [mutant for mutant in everything if any(part in mutant.name for part in wanted or [""])]
    trial = Trial([mutant for mutant in chosen if mutant.name not in listed])
    paths = sorted({path for mutant in chosen for path in TESTS[mutant.function.__module__]})
    options = ["-qq", "--capture=no", "--assert=plain", "-o", "tmp_path_retention_policy=failed"]
    with TemporaryDirectory() as folder:
        if pytest.main([*options, "--basetemp", folder, *paths], plugins=[trial]):
            sys.exit("The tests must pass on the code as it is.")

    print(f"\n{'':40} mutants  killed  equivalent  survived")
    for module in TESTS:
        total, tried, survived = (
            sum(mutant.function.__module__ == module for mutant in mutants)
            for mutants in (chosen, trial.mutants, trial.survivors)
        )
        print(f"{module:40} {total:7} {tried - survived:7} {total - tried:11} {survived:9}")
    outdated = listed - {mutant.name for mutant in everything}
    for name in sorted(outdated):
        print(f"No such mutant any more, so remove it from {EQUIVALENTS.name}: {name}")
    sys.exit(bool(trial.survivors or outdated))


if __name__ == "__main__":
    main(sys.argv[1:])
