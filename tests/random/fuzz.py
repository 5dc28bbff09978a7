#!/usr/bin/env python3
"""Run every random generator on every target and level for a time, and reduce and bisect what fails.

With the names of cases, run just those. docs/testing.md tells more."""

import argparse
import os
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from functools import partial
from pathlib import Path

from campaign import harness
from fuzzer import targets
from fuzzer.cases import GENERATORS, parse_case
from fuzzer.compilers import LEVELS
from fuzzer.findings import investigate, kind_of
from fuzzer.program import Unfit
from fuzzer.reducers import cpu_seconds
from fuzzer.schedule import Schedule

# A generator fails the run if it sets aside over half of at least this many programs, for then it tests little.
LEAST_SAMPLE = 8
INTERPRETERS = {targets.NVPTX: "ptx_interpreter", targets.DXIL: "dxil_runtime"}


def run_program(options, cases):
    """Returns the cases that were checked, counts, the CPU time, and the first case that fails with its kind."""
    start, checked, counts, failed = cpu_seconds(), [], Counter(), None
    folder = options.keep / f"running-{os.getpid()}"
    try:
        program = cases[0].new_program(options.weft, folder, options.keep / "drivers")
        for case in cases:
            try:
                counts.update(program.check(case.compiler_for(program)))
            except harness.Failure as failure:
                failed = case, kind_of(failure)
            checked.append(case)
            if failed:
                break
    except Unfit as reason:
        counts["set aside"] += 1
        if options.verbose:
            print(f"{cases[0]} is set aside: {reason}", flush=True)
    except Exception as error:
        raise RuntimeError(f"the fuzzer itself failed on {cases[0]}") from error
    shutil.rmtree(folder)
    return checked, counts, cpu_seconds() - start, failed


def search(options, schedule, pool):
    """Returns the cases that fail. Of those that fail to compile, only the first with each message."""
    start, running, failing, spent = time.monotonic(), {}, {}, 0
    while True:
        while (len(running) < options.jobs and time.monotonic() - start < options.seconds
               and spent < options.cpu_seconds
               and len(failing) < options.findings and schedule.programs.total() < options.programs):
            cases = schedule.next_cases()
            running[pool.submit(run_program, options, cases)] = cases[0]
        if not running:
            print(f"{schedule.coverage()}\nin {time.monotonic() - start:.0f} seconds, and {spent:.0f} of CPU time",
                  flush=True)
            return list(failing.values())
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            checked, counts, seconds, failed = future.result()
            schedule.note(running.pop(future), checked, counts, seconds)
            spent += seconds
            if failed:
                case, kind = failed
                print(f"{case} {kind}, after {spent:.0f} CPU-seconds", flush=True)
                failing.setdefault(kind if kind.startswith("does not compile") else case, case)


def look_into(options, has_failed, case):
    """Prints a report, and returns whether the case counts as passed."""
    try:
        finding = investigate(case, options.weft, options.keep, options.reduce_seconds)
    except Unfit as reason:
        print(f"{case} has no reference: {reason}", flush=True)
        return False
    if not finding:
        print(f"{case} passes{' this time' * has_failed}", flush=True)
        return not has_failed
    print(f"\n{'FAILED' if finding.is_wefts else 'DOUBTED'} {finding.report}", flush=True)
    return not finding.is_wefts


def parse_names(known, text):
    """A family of targets stands for its members."""
    groups = [[other for other in known if name == other or (other in targets.ALL and name == targets.family(other))]
              for name in text.split(",")]
    if not all(groups):
        raise argparse.ArgumentTypeError(f"'{text}' is not among {', '.join(known)}")
    return [name for group in groups for name in group]


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_common_options(parser)
    parser.add_argument("cases", nargs="*", type=parse_case, metavar="GENERATOR/TARGET/LEVEL/SEED")
    parser.add_argument("--seed", type=int, default=1, help="runs with different seeds share no program (default: 1)")
    parser.add_argument("--seconds", type=float, help="start no program after this time (default: 300, if no other "
                        "limit is given)")
    parser.add_argument("--cpu-seconds", type=float, default=float("inf"), help="or after this much CPU time")
    parser.add_argument("--programs", type=int, default=sys.maxsize, help="or after this many")
    parser.add_argument("--findings", type=int, default=5, help="or after this many have failed (default: 5)")
    parser.add_argument("--reduce-seconds", type=float, default=300, help="the CPU time in which llvm-reduce or C-Vise "
                        "may try candidates, for each finding (default: 300)")
    for name, known in (("generators", list(GENERATORS)), ("targets", targets.ALL), ("levels", LEVELS)):
        parser.add_argument(f"--{name}", type=partial(parse_names, known), default=known, metavar="NAME,...",
                            help=f"some of {', '.join(known)}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where findings stay (default: fuzz, beside weft)")
    parser.add_argument("--verbose", action="store_true", help="say why a program is set aside")
    options = parser.parse_args()
    if options.seconds is None:
        is_limited = options.cpu_seconds < float("inf") or options.programs < sys.maxsize
        options.seconds = float("inf") if is_limited else 300
    if options.seed < 0 or options.jobs < 1:
        parser.error("the seed may not be negative, nor the jobs less than 1")
    helpers = [name for target, name in INTERPRETERS.items()
               if target in ([case.target for case in options.cases] or options.targets)]
    for path in [options.weft, *(Path(options.weft).with_name(name) for name in helpers)]:
        if not shutil.which(path):
            parser.error(f"{path} has not been built")
    options.keep = (options.keep or Path(options.weft).parent / "fuzz").resolve()
    return options


def main():
    options, passed, failed = parse_options(), 0, 0
    with ProcessPoolExecutor(options.jobs) as pool:
        cases = options.cases
        if unable := [case.target for case in cases if case.generator != "stress" and not targets.can_run(case.target)]:
            sys.exit(f"this host cannot run {unable[0]}")
        if not cases:
            if skipped := [target for target in options.targets if not targets.can_run(target)]:
                print(f"SKIPPED, but for compiling llvm-stress's modules: this host cannot run {', '.join(skipped)}")
            schedule = Schedule(options.seed, options.generators, options.targets, options.levels)
            if not schedule.levels:
                sys.exit("none of these generators has such a target and level")
            cases = search(options, schedule, pool)
            passed = schedule.cases.total() - len(cases)
            for generator, counts in schedule.counts.items():
                programs = sum(count for pair, count in schedule.programs.items() if pair[0] == generator)
                if programs >= LEAST_SAMPLE and 2 * counts["set aside"] > programs:
                    print(f"FAILED {generator}: most of its programs were set aside; --verbose says why")
                    failed += 1
        outcomes = list(pool.map(partial(look_into, options, not options.cases), cases))
    passed, failed = passed + outcomes.count(True), failed + outcomes.count(False)
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0 or not passed)


if __name__ == "__main__":
    main()
