#!/usr/bin/python3
"""Build weft with CC='weft cc' three times, each time with the weft before, and test the last.

The first build is compiled by the given weft, the second goes through ccache and a distccd on 127.0.0.1 and is then
repeated from the cache, and the third is plain. All must consist of the same objects.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/support"))
from distcc_server import distcc_server  # noqa: E402


def run(*command, **environment):
    result = subprocess.run(command, env={**os.environ, **environment}, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True, errors="replace")
    if result.returncode:
        sys.exit(f"{result.stdout}\nFAILED: {' '.join(map(str, command))}")
    return result.stdout


class Stages:
    """Objects name their sources, and some of those are generated, so every stage is built in the same folder."""

    def __init__(self, scratch, jobs):
        self.scratch, self.tree, self.jobs = scratch, scratch / "build", jobs

    def configure(self, weft, *flags):
        shutil.rmtree(self.tree, ignore_errors=True)
        run("cmake", "-S", ROOT, "-B", self.tree, "-DCMAKE_BUILD_TYPE=Release", *flags, CC=f"{weft} cc")

    def make(self, target, **environment):
        run("cmake", "--build", self.tree, "--parallel", str(self.jobs), "--target", target, **environment)

    def build(self, **environment):
        """Returns a digest of each object, and of the program."""
        self.make("weft", **environment)
        return {path.relative_to(self.tree): hashlib.sha256(path.read_bytes()).digest()
                for path in [*self.tree.rglob("*.c.o"), self.tree / "weft"]}

    def keep_program(self, name):
        folder = self.scratch / name
        folder.mkdir()
        return shutil.copy(self.tree / "weft", folder)


def check(claim, is_true):
    print(f"{'ok' if is_true else 'FAILED'}: {claim}", flush=True)
    return is_true


def check_same(claim, first, second):
    different = sorted(path for path in first.keys() | second.keys() if first.get(path) != second.get(path))
    for path in different[:10]:
        print(f"differs: {path}")
    return check(f"{claim} ({len(different)} of {len(first)} files differ)", not different)


def take_hit_count(cache):
    statistics = dict(line.split("\t") for line in run("ccache", "--print-stats", **cache).splitlines())
    run("ccache", "--zero-stats", **cache)
    return int(statistics["direct_cache_hit"]) + int(statistics["preprocessed_cache_hit"])


def build_through_cache_and_server(stages, weft, expected):
    cache = {"CCACHE_DIR": str(stages.scratch / "cache"), "CCACHE_CONFIGPATH": os.devnull}
    stages.configure(weft, "-DCMAKE_C_COMPILER_LAUNCHER=ccache")
    with distcc_server(weft, stages.jobs) as server:
        remote = stages.build(CCACHE_PREFIX="distcc", **cache, **server.environment)
        served = server.compiled_count()
    run("cmake", "--build", stages.tree, "--target", "clean")
    repeated = take_hit_count(cache)  # The generators share sources.
    cached = stages.build(**cache)
    hits = take_hit_count(cache)
    count = len(remote) - 1
    return remote, [check(f"distccd compiled {served} of {count - repeated} objects", served == count - repeated),
                    check_same("the second build equals the first", expected, remote),
                    check(f"ccache gave back {hits} of {count} objects", hits == count),
                    check_same("the build from the cache equals the second", remote, cached)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=["unit", "lit"], help="of run_suites.py (default: unit lit)")
    parser.add_argument("--weft", type=Path, default=os.environ.get("WEFT", ROOT / "build/weft"))
    parser.add_argument("--scratch", type=Path, help="gets a folder self-host (default: the folder of weft)")
    parser.add_argument("-j", dest="jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    given = options.weft.absolute()
    stages = Stages((options.scratch or given.parent).absolute() / "self-host", options.jobs)
    shutil.rmtree(stages.scratch, ignore_errors=True)

    stages.configure(given)
    first = stages.build()
    second, results = build_through_cache_and_server(stages, stages.keep_program("first"), first)
    stages.configure(stages.keep_program("second"))
    results.append(check_same("the third build equals the second", second, stages.build()))
    stages.make("test_programs")
    tests = subprocess.run([sys.executable, ROOT / "tests/run_suites.py", "--build", stages.tree, *options.suites])
    results.append(check(f"{stages.tree}/weft passes its tests", tests.returncode == 0))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
