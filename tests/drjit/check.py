"""Run Dr.Jit on weft and on LLVM, and compare the results: the benchmark's programs, and this folder's."""

import argparse
import importlib
import platform
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
BENCH = HERE.parents[1] / "bench/drjit"
sys.dont_write_bytecode = True
sys.path.append(str(BENCH))
sessions = importlib.import_module("sessions")

# No multiple of any width. The second fills several of the blocks that Dr.Jit hands to its threads.
SMALL, LARGE = 203, 40003
SEEDS = 12


def at_each_width(library, programs, names):
    """Yields a title, and sessions on weft and on LLVM."""
    reference = sessions.run_session(sessions.LLVM, programs, SMALL, names=names)
    for width in (4, 8, 16):
        yield f"{width} lanes", sessions.run_session(library, programs, SMALL, names=names, width=width), reference


def comparisons(library, names):
    seeds, operations = [name for name in names if name.isdigit()], [name for name in names if not name.isdigit()]
    if seeds or not names:
        yield from at_each_width(library, HERE / "random_programs.py", seeds or [str(seed) for seed in range(SEEDS)])
    if operations or not names:
        yield from at_each_width(library, HERE / "operations.py", operations)
    if names:
        return
    programs = BENCH / "programs.py"
    reference = sessions.run_session(sessions.LLVM, programs, LARGE)
    with tempfile.TemporaryDirectory(prefix="drjit-") as home:
        yield "compiled", sessions.run_session(library, programs, LARGE, home=home), reference
        cached = sessions.run_session(library, programs, LARGE, home=home)
        if any(each["compile"] for each in cached.values()):
            raise sessions.Failure("a second process compiled kernels again")
        yield "from the cache on disk", cached, reference
    del reference["reverse_derivatives"]  # Its sums depend on which thread takes which block.
    yield "two threads", sessions.run_session(library, programs, LARGE, names=list(reference), threads=2), reference


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="programs of operations.py, or seeds (default: everything)")
    parser.add_argument("--weft", type=lambda text: Path(text).absolute(), required=True, metavar="PATH",
                        help="the library lies beside it")
    options = parser.parse_args()
    if platform.machine() != "x86_64":
        print("SKIPPED: conda-forge's Dr.Jit needs an x86-64 host\n0 passed, 0 failed")
        return 0
    passed = failed = 0
    try:
        for title, ours, theirs in comparisons(options.weft.with_name("libweft-llvm-c.so"), options.names):
            for name, expected in theirs.items():
                if fault := sessions.difference(ours[name], expected):
                    print(f"FAILED {name}, {title}: {fault}")
                failed += bool(fault)
                passed += not fault
    except sessions.Failure as failure:
        print(f"FAILED: {failure}")
        failed += 1
    print(f"{passed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
