#!/usr/bin/python3
"""Build test programs with the flags of distributions, and compare their output with LLVM's build.

The last sets are no distribution's: they turn on everything else that adds code to a function.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMON = "-fstack-protector-strong -fstack-clash-protection -D_FORTIFY_SOURCE=3 -D_GLIBCXX_ASSERTIONS -fexceptions"
REST = ("-fstack-protector-all -fzero-call-used-regs=used -fpatchable-function-entry=4,2 -fno-jump-tables -fno-plt "
        "-fno-optimize-sibling-calls -frounding-math -fPIC")
SECTIONS = ["--flags=-function-sections -data-sections", "--ldflags=-lm -Wl,--gc-sections"]
ARM = "-mtriple=aarch64-linux-gnu"
SETS = {
    "x86-64": [f"--cflags={COMMON} -fcf-protection -fno-plt -fno-omit-frame-pointer", *SECTIONS],
    "aarch64": [ARM, f"--cflags={COMMON} -mbranch-protection=standard", *SECTIONS],
    "x86-64-rest": [f"--cflags={REST} -mstackrealign -mcmodel=large -fcf-protection", "-S"],
    "aarch64-rest": [ARM, f"--cflags={REST} -mbranch-protection=bti+pac-ret+leaf+b-key", "-S"],
}
RUN = ROOT / "tests/run"
PROGRAMS = {
    **{RUN / name: [] for name in ("calls.c", "control_flow.c", "floats.c", "frames.c", "exceptions.cpp")},
    RUN / "linkage.c": ["--with", RUN / "Inputs/linkage_other.c"],
    RUN / "comdats.cpp": ["--with", RUN / "Inputs/comdats_other.cpp"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", default=os.environ.get("WEFT", ROOT / "build/weft"))
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("names", nargs="*", help="only the programs whose paths hold one of these")
    options = parser.parse_args()
    failures = count = 0
    for program, others in PROGRAMS.items():
        for name in options.sets.split(","):
            if options.names and not any(part in str(program) for part in options.names):
                continue
            with tempfile.TemporaryDirectory() as scratch:
                result = subprocess.run([sys.executable, ROOT / "tests/support/check_run.py", f"--weft={options.weft}",
                                         f"--scratch={scratch}", "--levels=2", *SETS[name], *others, program],
                                        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            count += 1
            if result.returncode:
                failures += 1
                print(f"FAILED: {program} with the set {name}\n{result.stderr[-1500:]}")
    print(f"{count - failures} passed, {failures} failed")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main())
