"""Report which lines of src/ a build with --coverage has run. Fails if they are too few."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

LEAST_COVERED_COUNT = 25
# For each line that has code, whether it has run.
Lines = dict[int, bool]


def gather(build: Path, sources: Path, gcov: str) -> dict[Path, Lines]:
    """A line of a header counts once. Generated code is left out, since it lies in the build's folder."""
    files: dict[Path, Lines] = defaultdict(dict)
    for notes in sorted(build.rglob("*.gcno")):
        result = subprocess.run([gcov, "--json-format", "--stdout", notes], capture_output=True, check=True)
        unit = json.loads(result.stdout)
        for file in unit["files"]:
            path = Path(unit["current_working_directory"], file["file"]).resolve()
            if path.is_relative_to(sources) and path.suffix in (".c", ".h"):
                for line in file["lines"]:
                    lines, number = files[path.relative_to(sources)], line["line_number"]
                    lines[number] = lines.get(number, False) or line["count"] > 0
    return files


def print_row(name: object, files: Iterable[Lines]) -> float:
    """Returns the percentage."""
    states = [has_run for lines in files for has_run in lines.values()]
    print(f"{1000 * sum(states) // len(states) / 10:6.1f}% {len(states):7} {states.count(False):7}  {name}")
    return 100 * sum(states) / len(states)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--sources", type=Path, default=Path(__file__).resolve().parent.parent / "src")
    parser.add_argument("--least", type=float, default=90, metavar="PERCENT")
    parser.add_argument("--gcov", default="gcov", help="that of the build's gcc")
    options = parser.parse_args()
    files = gather(options.build.resolve(), options.sources.resolve(), options.gcov)
    if not files:
        sys.exit(f"{options.build} has nothing of {options.sources} that was built with --coverage")

    print("covered   lines  missed  the files that miss most")
    for path in sorted(files, key=lambda path: (-list(files[path].values()).count(False), path))[:LEAST_COVERED_COUNT]:
        print_row(path, [files[path]])
    print("\ncovered   lines  missed  folder")
    for folder in sorted({path.parent for path in files}):
        print_row(folder, (lines for path, lines in files.items() if path.parent == folder))
    if print_row("in all", files.values()) < options.least:
        sys.exit(f"under {options.least:g}% of the lines have run")
    return 0


if __name__ == "__main__":
    sys.exit(main())
