#!/usr/bin/python3
"""Prove with Z3 that the target-independent rules refine what they replace. docs/rules.md says what that covers."""

import argparse
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FOLDERS = ["src/ir/rules", "src/lower/rules"]
RECORD = HERE / "proved.txt"
HEADING = "# Written by prove.py: each rule, a digest of its queries, and how far it is proved.\n"
SECONDS_FOR_FIRST_WIDTH = 120


class Rule(NamedTuple):
    name: str
    place: str
    digest: str
    unmodelled: str
    queries: dict  # By width.


class Outcome(NamedTuple):
    verdict: str
    fault: str = ""


def read_rules(rulegen, files):
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "rules.smt2")
        subprocess.run([rulegen, output, *files], cwd=ROOT, check=True)
        text = output.read_text()
    for section in ("\n" + text).split("\n; rule ")[1:]:
        heading, _, body = (section.rstrip("\n") + "\n").partition("\n")
        phase, name, _, place = heading.split(" ", 3)
        queries = {}
        for query in body.split("(reset)\n")[:-1]:
            queries.setdefault(re.match(r"; query at (\w+)", query)[1], []).append(query)
        unmodelled = re.match(r"(?:; unmodelled: (.*))?", body)[1]
        yield Rule(f"{phase}/{name}", place, hashlib.sha256(body.encode()).hexdigest()[:12], unmodelled, queries)


def first_satisfiable(queries, seconds):
    """Return that query, or None. The limit is on CPU time, so that a busy machine gives the same answers."""
    with tempfile.NamedTemporaryFile("w", suffix=".smt2") as script:
        script.write("(reset)\n".join(queries))
        script.flush()
        with subprocess.Popen(["prlimit", f"--cpu={seconds}", "z3", "-memory:4000", script.name], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as solver:
            try:
                for query in queries:
                    answer = solver.stdout.readline().strip()
                    if answer == "sat":
                        return query
                    if "memory" in answer or (not answer and solver.wait() == -signal.SIGKILL):
                        raise TimeoutError
                    if answer != "unsat":
                        raise RuntimeError(f"z3 says {answer} to\n{query}")
            finally:
                solver.kill()
    return None


def counterexample(query):
    names = re.findall(r"^; (\w+): (t\d+)$", query, re.MULTILINE)
    asked = "".join(f'(echo "  {name} is")(eval {symbol} :completion true)' for name, symbol in names)
    answer = subprocess.run(["z3", "-in"], input=query + asked, text=True, stdout=subprocess.PIPE).stdout
    return query.splitlines()[0][2:] + answer[len("sat"):].replace(" is\n", " is ")


def prove(rule, seconds):
    if rule.unmodelled:
        return Outcome(f"not proved: {rule.unmodelled}")
    proved, ending = [], ""
    for width, queries in rule.queries.items():
        limit = SECONDS_FOR_FIRST_WIDTH if width in ("8", "reals") else seconds
        try:
            # With conditions that cannot hold, anything would be proved.
            premises = [re.sub(r"^\(assert \(or .*\n", "", query, flags=re.MULTILINE) for query in queries]
            if not first_satisfiable(premises, limit):
                continue
            if wrong := first_satisfiable(queries, limit):
                return Outcome("wrong", f"is wrong, for the pattern's types in the {counterexample(wrong)}")
        except TimeoutError:
            ending = f"; timed out at {width} after {limit} s"
            break
        proved.append(width)
    if not proved:
        return Outcome("not proved" + ending, "is not proved at any width" if ending else "can never apply")
    return Outcome(f"proved at {' '.join(proved)}{ending}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rules whose PHASE/NAME matches one of these expressions")
    parser.add_argument("--weft", type=lambda text: Path(text).resolve(), default="build/weft",
                        help="rulegen is beside it")
    parser.add_argument("--all", action="store_true", help=f"also the rules that are as {RECORD.name} has them")
    parser.add_argument("--update", action="store_true", help=f"write the results to {RECORD.name}")
    parser.add_argument("--file", type=lambda text: Path(text).resolve(), help="prove these rules, not weft's own")
    parser.add_argument("--seconds", type=int, default=60, help="for each rule at each width above 8")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    groups = [[options.file]] if options.file else [sorted(ROOT.glob(f"{folder}/*.rules")) for folder in FOLDERS]
    rules = [rule for files in groups for rule in read_rules(options.weft.parent / "rulegen", files)]
    lines = [] if options.file or not RECORD.exists() else RECORD.read_text().splitlines()[1:]
    record = {name: (digest, verdict) for name, digest, verdict in (line.split(" ", 2) for line in lines)}
    chosen = [rule for rule in rules if (options.all or record.get(rule.name, [""])[0] != rule.digest)
              and any(re.search(name, rule.name) for name in options.names or [""])]
    failed = 0
    with ThreadPoolExecutor(options.j) as pool:
        for rule, outcome in zip(chosen, pool.map(lambda rule: prove(rule, options.seconds), chosen)):
            print(f"{rule.place}: error: {rule.name} {outcome.fault}" if outcome.fault else
                  f"{rule.name}: {outcome.verdict}", flush=True)
            failed += bool(outcome.fault)
            record[rule.name] = ("-" if outcome.fault else rule.digest, outcome.verdict)
            if options.update:
                RECORD.write_text(HEADING + "".join(f"{known.name} {' '.join(record[known.name])}\n"
                                                    for known in rules if known.name in record))
    verdicts = [record[rule.name][1] for rule in rules if rule.name in record]
    print(f"{sum(verdict.startswith('proved') for verdict in verdicts)} of {len(rules)} rules are proved, "
          f"{sum('timed out' in verdict for verdict in verdicts)} of them not at every width")
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
