"""Run Dr.Jit on weft and on LLVM, and compare the results: the benchmark's programs, and this folder's."""

import argparse
import importlib
import platform
import re
import subprocess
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
# What Dr.Jit would compile for on other hosts, by their vector widths.
OTHER_HOSTS = {4: ("aarch64-linux-gnu", "generic"), 16: ("x86_64-linux-gnu", "x86-64-v4")}


def compare(title, ours, theirs):
    """Like the other checks, yields a title and the fault, if any."""
    for name, expected in theirs.items():
        yield f"{name}, {title}", sessions.difference(ours[name], expected)


def compile_for_other_host(weft, session, triple, cpu):
    """Dr.Jit refuses a kernel that calls a library."""
    with tempfile.TemporaryDirectory(prefix="drjit-") as folder:
        objects = []
        for name, text in [(name, text) for name, each in session.items() for text in each["ir"]]:
            objects.append(f"{name}.{len(objects)}.o")
            done = subprocess.run([weft, f"-mtriple={triple}", f"-mcpu={cpu}", "-verify-each", "-", "-o", objects[-1]],
                                  input=re.sub(r'"target-(cpu|features)"="[^"]*"', "", text), text=True, cwd=folder,
                                  stderr=subprocess.PIPE)
            if done.returncode:
                return f"{name}: {done.stderr}"
        return subprocess.check_output(["llvm-nm-22", "-Au", *objects], text=True, cwd=folder) if objects else "no IR"


def at_each_width(weft, library, programs, names):
    reference = sessions.run_session(sessions.LLVM, programs, SMALL, names=names)
    for width in (4, 8, 16):
        session = sessions.run_session(library, programs, SMALL, names=names, width=width)
        yield from compare(f"{width} lanes", session, reference)
        if width in OTHER_HOSTS:
            triple, cpu = OTHER_HOSTS[width]
            yield f"{programs.name} for {triple}", compile_for_other_host(weft, session, triple, cpu)


def benchmark_programs(library):
    programs = BENCH / "programs.py"
    reference = sessions.run_session(sessions.LLVM, programs, LARGE)
    with tempfile.TemporaryDirectory(prefix="drjit-") as home:
        yield from compare("compiled", sessions.run_session(library, programs, LARGE, home=home), reference)
        cached = sessions.run_session(library, programs, LARGE, home=home)
        yield "the cache on disk", any(each["compile"] for each in cached.values()) and "kernels were compiled again"
        yield from compare("from the cache on disk", cached, reference)
    del reference["reverse_derivatives"]  # Its sums depend on which thread takes which block.
    threaded = sessions.run_session(library, programs, LARGE, names=list(reference), threads=2)
    yield from compare("on two threads", threaded, reference)


def checks(weft, names):
    library = weft.with_name("libweft-llvm-c.so")
    seeds, operations = [name for name in names if name.isdigit()], [name for name in names if not name.isdigit()]
    if seeds or not names:
        yield from at_each_width(weft, library, HERE / "random_programs.py", seeds or list(map(str, range(SEEDS))))
    if operations or not names:
        yield from at_each_width(weft, library, HERE / "operations.py", operations)
    if not names:
        yield from benchmark_programs(library)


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
        for title, fault in checks(options.weft, options.names):
            if fault:
                print(f"FAILED {title}: {fault}")
            failed += bool(fault)
            passed += not fault
    except sessions.Failure as failure:
        print(f"FAILED: {failure}")
        failed += 1
    print(f"{passed} passed, {failed} failed")
    return failed != 0


if __name__ == "__main__":
    sys.exit(main())
