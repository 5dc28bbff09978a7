"""Run the formatter and the linters over every file that git knows of, in parallel."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON_PROGRAMS = ["bench/programs/compare", "bench/kernels/compare", "bench/kernels/chart", "bench/cuda/compare",
                   "bench/shaders/compare", "bench/drjit/compare", "bench/limits/measure"]
# Programs that are input to weft are not in the build's compilation database.
INPUT_FLAGS = ["--target=x86_64-linux-gnu", "-march=x86-64-v4", "-w", "-Ibench/kernels/harness"]
HEXAGON_FLAGS = ["--target=hexagon-unknown-linux-musl", "-ffreestanding", "-w", "-Ibench/kernels/harness",
                 "-mv66", "-mhvx", "-mhvx-length=128b", "-nostdlibinc", "-isystemtests/support/hexagon/include"]
AARCH64_FLAGS = ["--target=aarch64-linux-gnu", "-march=armv9.1-a", "-w"]
BATCH_SIZE = 20
SQLITE_DRIVER = "bench/programs/drivers/sqlite.c"
SQLITE_FOLDER = "build/programs/default/src"


def is_for_hexagon(source: str) -> bool:
    """One that includes the back end's headers runs on the host."""
    return "/hexagon/" in source and '#include "backends/' not in Path(source).read_text(errors="replace")


def is_for_aarch64(source: str) -> bool:
    text = Path(source).read_text(errors="replace")
    return "#include <arm_" in text or ("/aarch64/" in source and "__asm__" in text)


def project_files() -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.check_output(command, text=True)
    return [name for name in listing.split("\0") if os.path.isfile(name)]


def standard_of(source: str) -> str:
    """A C++ test may ask for another in its RUN line."""
    if not source.endswith(".cpp"):
        return "-std=gnu23"
    asked = re.search(r"-std=c\+\+\d+", Path(source).read_text())
    return asked[0] if asked else "-std=gnu++20"


def batches(names: list[str]) -> list[list[str]]:
    """Starting one of these tools takes about as long as checking a file."""
    return [names[start:start + BATCH_SIZE] for start in range(0, len(names), BATCH_SIZE)]


def tidy_commands(sources: list[str], build: Path) -> list[list[str]]:
    built = {entry["file"] for entry in json.loads((build / "compile_commands.json").read_text())}
    commands = [["clang-tidy-22", "--quiet", *batch, f"-p={build}", "--extra-arg=-w"]
                for batch in batches([source for source in sources if str(ROOT / source) in built])]
    for source in sources:
        if str(ROOT / source) in built:
            continue
        if is_for_hexagon(source):
            how = ["--", *HEXAGON_FLAGS]
        elif is_for_aarch64(source):
            how = ["--", *AARCH64_FLAGS]
        elif os.uname().machine != "x86_64":
            print(f"lint: clang-tidy skips {source}: it needs the headers of an x86-64 host")
            continue
        elif source.startswith("bench/programs/"):
            # These include whole libraries, which are not ours to judge.
            how = ["--header-filter=bench/", "--", *INPUT_FLAGS, "-isystem/usr/share/duktape",
                   f"-isystem{SQLITE_FOLDER}"]
        else:
            how = ["--", *INPUT_FLAGS, "-Iinclude", "-Isrc", f"-I{build}/generated", standard_of(source)]
        commands.append(["clang-tidy-22", "--quiet", source, *how])
    return commands


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        print(f"FAILED: {' '.join(command[:3])}\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="a finished build, for its compile commands")
    parser.add_argument("prefixes", nargs="*", help="give clang-format and clang-tidy only paths that start so")
    options = parser.parse_args()
    os.chdir(ROOT)

    files = project_files()
    python = [name for name in files if name.endswith(".py")] + PYTHON_PROGRAMS
    c_files = [name for name in files
               if name.endswith((".c", ".h", ".cpp", ".cu")) and name.startswith(tuple(options.prefixes or [""]))]
    if SQLITE_DRIVER in c_files and os.uname().machine == "x86_64":
        subprocess.run(["bench/programs/prepare", os.path.dirname(SQLITE_FOLDER)], check=True,
                       env={**os.environ, "ONLY": "sqlite", "IR_ONLY": "1"})
    commands = [
        [sys.executable, "-m", "flake8", *python],
        [sys.executable, "-m", "mypy", "--scripts-are-modules", "scripts", "bench/programs/compare",
         "bench/kernels/chart"],
        [sys.executable, "-m", "mypy", "--cache-dir=build/mypy-kernels", "bench/kernels/compare",
         "bench/kernels/cycles.py", "bench/kernels/runner"],
        [sys.executable, "-m", "mypy", "--cache-dir=build/mypy-cuda", "bench/cuda/compare"],
        [sys.executable, "-m", "mypy", "--cache-dir=build/mypy-shaders", "bench/shaders/compare",
         "bench/shaders/workloads.py"],
        [sys.executable, "-m", "mypy", "--cache-dir=build/mypy-drjit", "bench/drjit/compare", "bench/drjit/sessions.py",
         "bench/drjit/measure.py", "bench/drjit/programs.py"],
        [sys.executable, "-m", "mypy", "--cache-dir=build/mypy-limits", "bench/limits/measure",
         *(name for name in python if name.startswith("bench/limits/") and name.endswith(".py"))],
        [sys.executable, "scripts/check_includes.py", "src", "include"],
        *(["clang-format-14", "--dry-run", "--Werror", "--ferror-limit=3", *batch] for batch in batches(c_files)),
        *tidy_commands([name for name in c_files if not name.endswith((".h", ".cu"))], options.build),
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, commands))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
