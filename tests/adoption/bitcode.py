#!/usr/bin/python3
"""Check the bitcode writer on all the tests' inputs, for every target, and on the real programs.

For each input, LLVM must read the same module from weft's bitcode as from its text. The real programs are also built
from the bitcode, by llc, by weft and by lld's LTO, and are split into many files and linked again.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/support"))
from same_bitcode import Mismatch, check, output_of  # noqa: E402

CLANG_VARIANTS = [
    ["-O2", "-march=x86-64-v4", "-fcf-protection", "-fstack-protector-strong"],
    ["-O2", "-g", "--target=aarch64-linux-gnu", "-march=armv9-a", "-mbranch-protection=standard"],
    ["-O0", "-g", "-fno-discard-value-names", "-fPIC"],
    ["-O2", "--target=hexagon-linux-musl", "-mv66", "-mhvx", "-ffreestanding"],
]


def inputs(scratch, pattern):
    """Each test's IR: as it is, as the parts of a split file, or from clang, whose variants take turns
    among those that compile it."""
    for number, path in enumerate(sorted(path for folder in ("tests", "bench") for path in (ROOT / folder).rglob("*"))):
        if not re.search(pattern, str(path.relative_to(ROOT))):
            continue
        if path.suffix in (".ll", ".test"):
            pieces = re.split(r"(?m)^(?:;|//|#)--- (\S+)\n", path.read_text(errors="replace"))
            if len(pieces) == 1 and path.suffix == ".ll":
                yield path, path
            for name, text in zip(pieces[1::2], pieces[2::2]):
                if name.endswith(".ll"):
                    (scratch / "part.ll").write_text(text)
                    yield f"{path}: {name}", scratch / "part.ll"
        elif path.suffix == ".hlsl":
            yield f"{path} -O2", path
        elif path.suffix in (".c", ".cpp"):
            for turn in range(number, number + len(CLANG_VARIANTS)):
                flags = CLANG_VARIANTS[turn % len(CLANG_VARIANTS)] + ["-std=c++20"] * (path.suffix == ".cpp")
                command = ["clang-22", *flags, "-w", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", path]
                if subprocess.run([*command, "-o", scratch / "clang.bc"], capture_output=True).returncode == 0:
                    yield f"{path} {' '.join(flags)}", scratch / "clang.bc"
                    break


def is_accepted(weft, source, flags):
    """Many tests hold input that is meant to be refused, or that is only for weft."""
    readers = [[weft, "opt", *flags], *[["opt-22"]] * (source.suffix != ".hlsl")]
    results = [subprocess.run([*reader, "-disable-output", source], capture_output=True) for reader in readers]
    return not any(result.returncode or result.stderr for result in results)


def check_inputs(weft, scratch, pattern):
    checked = failed = 0
    for name, source in inputs(scratch, pattern):
        flags = ["-O2"] if "-O2" in str(name) else []
        try:
            check(weft, scratch, source, flags, rereads=False)
        except Mismatch as mismatch:
            if not is_accepted(weft, source, flags):
                continue
            print(f"FAILED {name}: {mismatch}")
            failed += 1
        checked += 1
    print(f"{checked} inputs, {failed} failed")
    return checked, failed


def require_right_output(program, scratch, how):
    subprocess.run(["sh", program.with_suffix(".link")], cwd=scratch, check=True)
    if output_of(scratch / program.name) != program.with_suffix(".expected").read_bytes():
        raise Mismatch(f"{program.name}, {how}, prints something else")


def check_program(weft, program, scratch):
    source, bitcode, obj = program.with_suffix(".bc"), scratch / "out.bc", scratch / f"{program.name}.o"
    check(weft, scratch, source, ["-O2"])
    output_of("opt-22", "-passes=verify", "-disable-output", bitcode)
    for tool in (["llc-22", "-O0"], [weft, "llc"]):
        output_of(*tool, "-relocation-model=pic", "-filetype=obj", bitcode, "-o", obj)
        require_right_output(program, scratch, f"through {tool[0]}")
    output_of("ld.lld-22", "-r", "--lto-O0", "--lto-CGO0", bitcode, "-o", obj)
    require_right_output(program, scratch, "through LTO")
    output_of("llvm-split-22", "-j", "40", source, "-o", scratch / "piece")
    output_of(weft, "-O2", *(scratch / f"piece{number}" for number in range(40)), "-o", obj)
    require_right_output(program, scratch, "linked from pieces")
    print(f"{program.name}: right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", default=os.environ.get("WEFT", ROOT / "build/weft"))
    parser.add_argument("--match", default="", help="only the inputs and programs whose names match this pattern")
    parser.add_argument("--prepared", type=Path, help="a folder that bench/programs/prepare has filled")
    options = parser.parse_args()
    prepared = options.prepared or ROOT / "build/programs/default"
    if not options.prepared:
        subprocess.run([ROOT / "bench/programs/prepare", prepared], check=True)
    with tempfile.TemporaryDirectory() as folder:
        programs = [path.with_suffix("") for path in sorted(prepared.absolute().glob("*.expected"))
                    if re.search(options.match, path.stem)]
        for program in programs:
            check_program(options.weft, program, Path(folder))
        checked, failed = check_inputs(options.weft, Path(folder), options.match)
    return 1 if failed or not (checked or programs) else 0


if __name__ == "__main__":
    sys.exit(main())
