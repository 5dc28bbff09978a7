"""Run test suites one after the other, and end with one line that counts them all."""

import argparse
import json
import re
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent
# Unoptimized code is slow to run, so few routes make any.
X86_CHECKS = "--checks=verify-O0,verify-O2,assembly-O2,weft-opt,llvm-opt,threads,v3-O2"
RARER_X86_CHECKS = ("--checks=text-O2,assembly-O0,clang14-O0,clang14-text-O2,clang19-O2,clang19-text-O2,"
                    "v4-O0,v4-O2,v4-assembly")
SMALL_PROGRAMS = ["json", "image", "xxhash"]
AARCH64_CPUS = "--cpu=aarch64,aarch64-sve2,aarch64-i8mm,aarch64-sve"
FUZZ_CASES = ["ir/opt/O2/1", "ir/jit/O3/2", "ir/aarch64-sve2/llc/3", "ir/hexagon/O2/4", "idioms/nvptx/O0/5",
              "ir/dxil/O2/6", "idioms/cpu-shader/Os/7", "tamed-stress/aarch64/O1/1", "stress/hexagon/llc/1",
              "blocks/jit/O2/1"]
# Each script's arguments for a full run and for a brief one.
SCRIPTS = {
    "programs": ("programs/check.py", [X86_CHECKS],
                 ["--checks=text-O0,assembly-O2,clang14-O2,v3-O2", "collections", *SMALL_PROGRAMS]),
    "program-routes": ("programs/check.py",
                       [RARER_X86_CHECKS, "json", "image"],
                       ["--checks=O0,llvm-opt", *SMALL_PROGRAMS]),
    "packages": ("packages/check.py", [], []),
    "scaling": ("scaling/check.py", [], ["--size=800"]),
    "intrinsics": ("intrinsics/check.py", ["--clang=clang-22", "--clang=clang-19", "--clang=clang-14"], []),
    "selection": ("selection/check.py", [], ["--target=aarch64"]),
    "csmith": ("random/csmith.py", ["--count=12"], ["--count=4"]),
    "loops": ("random/loops.py", ["--count=28"], ["--count=8"]),
    "blocks": ("random/blocks.py", ["--count=36"], ["--count=12"]),
    "signatures": ("random/signatures.py", ["--count=600"], ["--count=200"]),
    "aarch64-programs": ("programs/check.py", ["--checks=aarch64-assembly-O2", *SMALL_PROGRAMS],
                         ["--checks=aarch64-O2", *SMALL_PROGRAMS]),
    "aarch64-program-routes": ("programs/check.py",
                               ["--checks=aarch64-verify-O0,aarch64-llvm-opt,aarch64-sve2", "json"],
                               ["--checks=aarch64-sve2", "xxhash"]),
    "aarch64-csmith": ("random/csmith.py", ["--cpu=aarch64,aarch64-sve2", "--vector-bits=256", "--count=8"],
                       ["--cpu=aarch64", "--count=4"]),
    "aarch64-loops": ("random/loops.py", [AARCH64_CPUS, "--count=4"], [AARCH64_CPUS, "--count=1"]),
    "aarch64-blocks": ("random/blocks.py", [AARCH64_CPUS, "--count=4"], [AARCH64_CPUS, "--count=2"]),
    "aarch64-signatures": ("random/signatures.py", ["--cpu=aarch64,aarch64-n1", "--count=400"],
                           ["--cpu=aarch64", "--count=100"]),
    "aarch64-ir-signatures": ("random/signatures.py", ["--ir", "--cpu=aarch64,aarch64-n1", "--count=400"],
                              ["--ir", "--cpu=aarch64", "--count=100"]),
    "hexagon-csmith": ("random/csmith.py", ["--cpu=hexagon", "--count=6"], ["--cpu=hexagon", "--count=1"]),
    "hexagon-loops": ("random/loops.py", ["--cpu=hexagon", "--count=1", "--seed=3"],
                      ["--cpu=hexagon", "--count=1", "--kind=arrays"]),
    "hexagon-signatures": ("random/signatures.py", ["--cpu=hexagon,hexagon-elf", "--count=75"],
                           ["--cpu=hexagon", "--count=20"]),
    "hexagon-vectors": ("random/vectors.py", ["--count=9"], ["--count=3"]),
    "nvptx-kernels": ("cuda/check.py", [], ["particles", "scan"]),
    "nvptx-threads": ("random/kernels.py", ["--count=30"], ["--count=2"]),
    "nvptx-csmith": ("random/kernels.py", ["--kind=csmith", "--count=4"], ["--kind=csmith", "--count=1"]),
    "fuzz": ("random/fuzz.py", ["--reduce-seconds=0", *FUZZ_CASES], ["--reduce-seconds=0", *FUZZ_CASES[:2]]),
    "proofs": ("rules/prove.py", ["--seconds=5"], ["--seconds=1"]),
    "drjit": ("drjit/check.py", [], ["calls-UInt", "packets-Float"]),
    "basic-shaders": ("shaders/check.py", ["basic"], ["scan", "wave"]),
    "shaders": ("shaders/check.py", ["language", "intrinsics", "resources", "threads", "textures"],
                ["structs", "templates", "geometry", "structured_layout", "atomics", "wave_loops", "sampling_shapes"]),
    "random-shaders": ("random/shaders.py", ["--count=16"], ["--count=2"]),
}
# The lit tests, each in one of these: the quick ones; the slow ones; the long ones, which spend their time in other
# tools, and so gain little from a sanitized weft; and the runs on other machines.
SLOW = (r"^weft :: (run/(coroutines|calls|exceptions)\.|debug/(same_code|classes)|cli/cc/(flags|dependencies)"
        r"|vector/(histograms|idioms|widening_sums)\.|opt/loops/interchange)")
LONG = (r"^weft :: (backends/.*(random|intrinsics|libdevice|/table\.|vectors_v3|halide|neon_loops|float_sums)"
        r"|opt/.*/random|rules/|cli/cc/(modes|build_systems)|run/(comdats|simd_headers|optimized_input|large_frames))")
LIT_SUITES = {"lit": f"--filter-out={SLOW}|{LONG}|^weft-", "slow-lit": f"--filter={SLOW}",
              "long-lit": f"--filter={LONG}",
              "aarch64-lit": "--filter=^weft-aarch64", "hexagon-lit": "--filter=^weft-hexagon"}
SUITES = ["unit", *LIT_SUITES, *SCRIPTS]


def unit(build):
    passed = failed = 0
    for source in sorted(TESTS.rglob("*_test.c")):
        name = "_".join(source.relative_to(TESTS).with_suffix("").parts)
        result = subprocess.run([build / name], cwd=TESTS.parent, capture_output=True, text=True, errors="replace")
        passed += result.stdout.count("[       OK ]")
        if result.returncode:
            print(f"FAILED {name}\n{result.stdout}{result.stderr}")
            failed += 1
    return passed, failed


def lit(name, build):
    report = build / "lit-results.json"
    report.unlink(missing_ok=True)
    status = subprocess.call(["lit-22", "-sv", "--no-progress-bar", "--show-unsupported", f"-Dweft={build}/weft",
                              LIT_SUITES[name], "-o", report, TESTS])
    codes = [test["code"] for test in json.loads(report.read_text())["tests"]] if report.exists() else []
    passed = codes.count("PASS")
    return passed, max(len(codes) - passed - codes.count("UNSUPPORTED") - codes.count("EXCLUDED"), int(status != 0))


def script(name, build, brief):
    path, full_arguments, brief_arguments = SCRIPTS[name]
    command = [sys.executable, TESTS / path, f"--weft={build}/weft", *(brief_arguments if brief else full_arguments)]
    passed = failed = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout:
            if summary := re.fullmatch(r"(\d+) passed, (\d+) failed\n", line):
                passed, failed = map(int, summary.groups())
            else:
                print(line, end="", flush=True)
    return passed, max(failed, int(child.returncode != 0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"some of {' '.join(SUITES)} (default: all)")
    parser.add_argument("--without", action="append", default=[], choices=SUITES, metavar="SUITE")
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default="build")
    parser.add_argument("--brief", action="store_true", help="fewer program checks and random cases, for slow builds")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")

    total_passed = total_failed = 0
    for name in [name for name in options.suites or SUITES if name not in options.without]:
        start = time.monotonic()
        if name in SCRIPTS:
            passed, failed = script(name, options.build, options.brief)
        else:
            passed, failed = lit(name, options.build) if name in LIT_SUITES else unit(options.build)
        print(f"{name}: {passed} of {passed + failed} in {time.monotonic() - start:.0f} s", flush=True)
        total_passed += passed
        total_failed += failed
    print(f"{total_passed} passed, {total_failed} failed")
    return total_failed != 0


if __name__ == "__main__":
    sys.exit(main())
