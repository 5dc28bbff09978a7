#!/usr/bin/env python3
"""Plant faults in a copy of weft, one at a time, and see that fuzz.py catches each, reduces it and blames weft."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import namedtuple
from functools import partial
from pathlib import Path

from campaign import harness
from harness import ROOT, Failure, run

# `aim` narrows the first search to where the fault is likeliest to show. `blame` must be in the report.
Fault = namedtuple("Fault", ["file", "right", "wrong", "aim", "blame"], defaults=[""])
FAULTS = {
    "reduction-identity": Fault(
        "vector/shapes/chain.c", "case OP_AND:\n    case OP_UMIN: return constant_int(fn, type, -1);",
        "case OP_UMIN: return constant_int(fn, type, -1);", "--generators=arrays,shapes --targets=x86 --levels=O2,O3",
        "first wrong pass: loop-vectorize"),
    "flags-of-one-lane": Fault(
        "vector/slp/operations.c", "pack->shape.flags &= (uint16_t)search.readings[i].flags;",
        "pack->shape.flags |= (uint16_t)search.readings[i].flags;", "--generators=ir --targets=opt --levels=O2",
        "first wrong pass: slp-vectorizer"),
    "half-a-pair": Fault(
        "machine/allocate/occupancy.c", "for (unsigned i = 0; i < span; i++)\n                add_tenancy",
        "for (unsigned i = 0; i < MIN(span, 1); i++)\n                add_tenancy",
        "--generators=ir --targets=hexagon"),
    "stale-cycle-source": Fault(
        "machine/allocate/moves.c", "    release_source(sequence, reader);\n    reader->from = aside;",
        "    release_source(sequence, reader);", "--generators=signatures,ir --targets=x86 --levels=O2,llc"),
    "dirty-shift-amount": Fault(
        "lower/promotion.c", "op, wide, FILL_SIGN, FILL_ZEROS);", "op, wide, FILL_SIGN, FILL_ANYTHING);",
        "--generators=idioms --targets=x86 --levels=llc"),
    "x86-short-comparison": Fault(
        "backends/x86/select/conditions.c", "!fits_signed(value, 8) && !predicate_is_signed(predicate) &&",
        "!fits_signed(value, 8) &&", "--generators=idioms --targets=x86 --levels=llc"),
    "aarch64-wrapping-range": Fault(
        "backends/aarch64/select/conditions.c", "&term) && end <= term) {", "&term) && end) {",
        "--generators=idioms --targets=aarch64 --levels=llc"),
    "hexagon-signed-low-word": Fault(
        "backends/hexagon/hvx/long_lanes.c", "predicate & ~(unsigned)PREDICATE_SIGNED, left.low", "predicate, left.low",
        "--generators=idioms --targets=hexagon --levels=llc"),
    "nvptx-wide-factor": Fault(
        "backends/nvptx/rules/select.rules", "(mul:i64 (zext a:i32) #c) if (< c 0x100000000) =>",
        "(mul:i64 (zext a:i32) #c) =>", "--generators=idioms --targets=nvptx --levels=O2", "wide-unsigned-multiple"),
    "dxil-signed-saturation": Fault(
        "backends/dxil/arithmetic.c", "build_binary(builder, OP_UMIN, x, build_not(builder, y))",
        "build_binary(builder, OP_SMIN, x, build_not(builder, y))", "--generators=idioms --targets=dxil --levels=O0"),
}
SOURCES = ["CMakeLists.txt", "LICENSE", "README.md", "bench", "cmake", "docs", "examples", "include", "runtime", "src",
           "tests", "tools"]
SETTINGS = ["CMAKE_BUILD_TYPE", "CMAKE_C_COMPILER", "CMAKE_C_FLAGS", "CMAKE_C_COMPILER_LAUNCHER"]
AIMED_SECONDS, BROAD_SECONDS = 60, 240


def planted_text(name):
    fault = FAULTS[name]
    text = (ROOT / "src" / fault.file).read_text()
    if text.count(fault.right) != 1:
        raise Failure(f"it no longer applies: src/{fault.file} must have this exactly once:\n{fault.right}")
    return text.replace(fault.right, fault.wrong)


def copy_if_changed(source, target):
    if not Path(target).exists() or Path(source).read_bytes() != Path(target).read_bytes():
        shutil.copy(source, target)


class Copy:
    """The sources, and a build like the one that holds weft. A second run rebuilds only what has changed."""

    def __init__(self, options):
        original = Path(options.weft).parent
        self.root, self.jobs = original / "planted", options.jobs
        self.build = self.root / original.name
        self.root.mkdir(exist_ok=True)
        for name in SOURCES:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, self.root / name, copy_function=copy_if_changed, dirs_exist_ok=True)
            else:
                copy_if_changed(ROOT / name, self.root / name)
        cache = dict(re.findall(r"^(\w+):\w+=(.*)", (original / "CMakeCache.txt").read_text(), re.M))
        run("cmake", "-S", self.root, "-B", self.build, "-G", cache["CMAKE_GENERATOR"],
            *(f"-D{name}={cache[name]}" for name in SETTINGS if name in cache))
        for name in ("ptx_interpreter", "dxil_runtime"):
            shutil.copy(original / name, self.build)

    def make(self):
        run("cmake", "--build", self.build, "--parallel", self.jobs, "--target", "weft", timeout=3600,
            env={**os.environ, "CCACHE_BASEDIR": str(self.root)})
        return self.build / "weft"


def fuzz(options, weft, *arguments):
    command = [sys.executable, ROOT / "tests/random/fuzz.py", f"--weft={weft}", f"--jobs={options.jobs}",
               f"--seed={options.seed}", f"--reduce-seconds={options.reduce_seconds}", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    if not re.search(r"^\d+ passed, \d+ failed$", result.stdout, re.M):
        raise Failure(f"fuzz.py did not finish:\n{result.stdout[-1000:]}{result.stderr[-3000:]}")
    return result.stdout


def check(options, copy, name):
    fault = FAULTS[name]
    path = copy.root / "src" / fault.file
    try:
        path.write_text(planted_text(name))
        weft = copy.make()
    finally:
        shutil.copy(ROOT / "src" / fault.file, path)
    searches = {"aimed": [*fault.aim.split(), f"--cpu-seconds={AIMED_SECONDS}"],
                "broad": [f"--seconds={BROAD_SECONDS}"]}
    for search, arguments in ({"broad": ["--seconds=300"]} if options.unaimed else searches).items():
        output = fuzz(options, weft, "--findings=1", *arguments)
        if found := re.search(r"^FAILED (\S+/\d+) .*?^replay: ", output, re.M | re.S):
            break
    else:
        raise Failure("it escaped")
    if "1 passed, 0 failed" not in fuzz(options, options.weft, "--reduce-seconds=0", found[1]):
        raise Failure(f"{found[1]} fails without it too")
    seconds = re.search(rf"^{found[1]} .*after (\d+) CPU-seconds", output, re.M)[1]
    print(f"{name}: caught by {found[1]} after {seconds} CPU-seconds of the {search} search", flush=True)
    print("".join(f"    {line}\n" for line in re.findall(r"^(?:reduc|first wrong).*", found[0], re.M)), end="",
          flush=True)
    if fault.blame not in found[0]:
        raise Failure(f"the report lacks '{fault.blame}':\n{found[0]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_common_options(parser)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"some of {', '.join(FAULTS)} (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reduce-seconds", type=float, default=20, help="as for fuzz.py (default: 20)")
    parser.add_argument("--unaimed", action="store_true", help="give each fault five minutes of plain `make fuzz`")
    parser.add_argument("--dry-run", action="store_true", help="only see that each fault still applies")
    options = parser.parse_args()
    if unknown := set(options.faults) - set(FAULTS):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    action = planted_text if options.dry_run else partial(check, options, Copy(options))
    harness.run_cases([(name, partial(action, name)) for name in options.faults or FAULTS], 1)


if __name__ == "__main__":
    main()
