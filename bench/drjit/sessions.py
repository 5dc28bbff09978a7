"""Start Dr.Jit on a library, and compare what two such sessions have computed."""

from __future__ import annotations

import math
import os
import pickle
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
LLVM = Path("/usr/lib/llvm-22/lib/libLLVM.so.1")
TIMEOUT_S = 600

Measurement = dict[str, Any]


class Failure(Exception):
    """Dr.Jit could not be run, or did not succeed."""


def run_session(library: Path, programs: Path, size: int, *, names: Sequence[str] = (), runs: int = 1, threads: int = 0,
                width: int = 0, home: Path | None = None) -> dict[str, Measurement]:
    """Dr.Jit keeps its kernels in `home`, which is by default new. A width of 0 is the host's.

    With no threads but the caller's, sums of floats are made in a fixed order."""
    python = os.environ.get("DRJIT_PYTHON", HERE.parents[1] / "build/tools/drjit/bin/python")
    with tempfile.TemporaryDirectory(prefix="drjit-") as scratch:
        output = Path(scratch, "output")
        command = [python, "-B", HERE / "measure.py", programs, output, *names,
                   f"--size={size}", f"--runs={runs}", f"--threads={threads}", f"--width={width}"]
        environment = {**os.environ, "HOME": str(home or scratch), "DRJIT_LIBLLVM_PATH": str(library)}
        try:
            done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  errors="replace", timeout=TIMEOUT_S, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(f"cannot run Dr.Jit, which scripts/install-tools gets: {error}") from None
        if done.returncode != 0:
            text = done.stdout if len(done.stdout) < 3000 else f"{done.stdout[:2000]}\n...\n{done.stdout[-1000:]}"
            raise Failure(f"on {library.name}, Dr.Jit ended with status {done.returncode}:\n{text}")
        measurements: dict[str, Measurement] = pickle.loads(output.read_bytes())
        return measurements


def agree(found: float, expected: float, tolerance: float) -> bool:
    """LLVM's IR leaves open which NaN an operation gives."""
    if isinstance(found, int):
        return found == expected
    if math.isnan(found) or math.isnan(expected):
        return math.isnan(found) and math.isnan(expected)
    if tolerance:
        return math.isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance)
    return found == expected and math.copysign(1, found) == math.copysign(1, expected)


def difference(ours: Measurement, theirs: Measurement) -> str | None:
    if not any(any(contents) for _, contents in theirs["results"]):
        return "the reference is all zero"
    shapes = [[(kind, len(contents)) for kind, contents in side["results"]] for side in (ours, theirs)]
    if shapes[0] != shapes[1]:
        return "the results have different shapes"
    for number, ((kind, found), (_, expected)) in enumerate(zip(ours["results"], theirs["results"])):
        if found == expected:
            continue
        for lane, ((x,), (y,)) in enumerate(zip(struct.iter_unpack(kind, found), struct.iter_unpack(kind, expected))):
            if not agree(x, y, theirs["tolerance"]):
                return f"result {number} has {x} at {lane}, and should have {y}"
    return None
