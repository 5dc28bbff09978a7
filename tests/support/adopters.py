"""What the tests of packages and of embedding share: commands, and builds of the examples outside the checkout."""

import os
import shutil
import subprocess
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOST_PROJECT = ROOT / "tests/packages/Inputs/host"


def run(*command, status=0, cwd=None, input=None, **environment):
    """Returns all that it printed."""
    environment = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    result = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=cwd,
                            input=input, env=environment, text=True, errors="replace", timeout=3600)
    assert result.returncode == status, f"{command} ended with {result.returncode}:\n{result.stdout}"
    return result.stdout


def cmake(source, build, *options):
    run("cmake", "-S", source, "-B", build, *options)
    run("cmake", "--build", build, "--parallel", os.environ.get("JOBS", len(os.sched_getaffinity(0))))


def check_tiny(program, **environment):
    assert run(program, ROOT / "examples/tiny/numbers.tiny", **environment) == "832040\n78498\n"


def check_filter(program, **environment):
    """tests/examples/filter.test has this count from a model of the table."""
    output = run(program, **environment)
    assert ": vectorized loop" in output and "136951 of 1000003 rows match" in output, output


def check_examples(examples, scratch, *options):
    """Builds a copy of the folder with CMake, and runs both."""
    shutil.copytree(examples, scratch)
    cmake(scratch, scratch / "build", *options)
    check_tiny(scratch / "build/tiny/tiny")
    check_filter(scratch / "build/filter/filter")


def run_checks(checks, *arguments):
    """Returns the exit status."""
    failed = 0
    for check in checks:
        try:
            check(*arguments)
        except (AssertionError, OSError):
            print(f"FAILED {check.__name__}\n{traceback.format_exc()}", flush=True)
            failed += 1
    print(f"{len(checks) - failed} passed, {failed} failed")
    return int(failed != 0)
