"""What the program and random suites share: running commands, and running cases in parallel."""

import os
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[2]
VERIFY = ["-verify-each", "-verify-regalloc"]
FRONT_END_ONLY = ["-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]


class Failure(Exception):
    """A command failed, or a program printed the wrong thing."""


class Timeout(Failure):
    """A command ran for too long."""


class Skip(Exception):
    """The host lacks the hardware for a case."""


# The open lists of `recorded`.
transcripts = []


@contextmanager
def recorded():
    """Yields a list that gets each command that is run, as its words, its folder and what it wrote as errors."""
    transcripts.append([])
    try:
        yield transcripts[-1]
    finally:
        transcripts.pop()


def run(*command, cwd=None, timeout=300, env=None, stderr=False):
    """Returns what the command printed, on the stream that is asked for."""
    words = [str(word) for word in command]
    entry = SimpleNamespace(words=words, cwd=cwd, errors="")
    for transcript in transcripts:
        transcript.append(entry)
    try:
        result = subprocess.run(words, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True,
                                timeout=timeout, text=True, errors="backslashreplace")
    except subprocess.TimeoutExpired:
        raise Timeout(f"still running after {timeout} s: {shlex.join(words)}") from None
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from None
    entry.errors = result.stderr
    if result.returncode:
        raise Failure(f"status {result.returncode} from: {shlex.join(words)}\n"
                      f"{result.stdout[-1000:]}{result.stderr[:3000]}".strip())
    return result.stderr if stderr else result.stdout


@contextmanager
def case_folder(folder):
    """An empty folder that stays only if the case fails."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    except Failure as failure:
        raise Failure(f"{failure}\nkept in {folder}") from None
    shutil.rmtree(folder)


def add_common_options(parser):
    parser.add_argument("--weft", type=os.path.abspath, default=os.environ.get("WEFT", str(ROOT / "build/weft")))
    parser.add_argument("--jobs", "-j", type=int, default=len(os.sched_getaffinity(0)))


def count_outcomes(cases, jobs):
    """Runs (name, function) pairs."""
    def outcome(case):
        name, function = case
        try:
            function()
            return "passed"
        except Skip as skip:
            print(f"SKIPPED {name}: {skip}", flush=True)
            return "skipped"
        except Failure as failure:
            print(f"FAILED {name}: {failure}", flush=True)
            return "failed"

    with ThreadPoolExecutor(jobs) as pool:
        return Counter(pool.map(outcome, cases))


def run_cases(cases, jobs, last=None):
    """Runs the cases and then the case `last`, prints the summary line and exits."""
    if not cases:
        sys.exit("no cases were selected")
    outcomes = count_outcomes(cases, jobs) + count_outcomes([last] if last else [], 1)
    print(f"{outcomes['passed']} passed, {outcomes['failed']} failed")
    sys.exit("failed" in outcomes)
