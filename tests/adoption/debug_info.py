#!/usr/bin/python3
"""Check the debug information of the real programs of bench/programs, at -O0 and -O2, and print how much has a line."""

import argparse
import re
import shutil
import struct
import sys
import tempfile
from functools import partial
from os import environ
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import ROOT, Failure, add_common_options, run, run_cases  # noqa: E402

NAMES = ["sqlite", "duktape", "json", "image", "collections", "xxhash"]
SHF_ALLOC = 2


def loaded_sections(path):
    """The bytes of all that the program loads."""
    data = path.read_bytes()
    start, = struct.unpack_from("<Q", data, 0x28)
    count = struct.unpack_from("<H", data, 0x3c)[0] or struct.unpack_from("<Q", data, start + 32)[0]
    headers = (struct.unpack_from("<IIQQQQ", data, start + 64 * i) for i in range(count))
    return [size if kind == 8 else data[offset:offset + size]
            for _, kind, flags, _, offset, size in headers if flags & SHF_ALLOC]


def verify(path):
    run("llvm-dwarfdump-22", "--verify", "--quiet", path)


def link(program, obj):
    shutil.copy(obj, obj.with_name(f"{program.name}.o"))
    run("sh", program.with_suffix(".link"), cwd=obj.parent)
    return obj.with_name(program.name)


def frames_of_calls(program, obj):
    """For each function, its direct calls: the callee, and the source line of the call in each inlined frame."""
    linked = link(program, obj)
    calls, function = [], None
    for line in run("llvm-objdump-22", "-d", "--no-show-raw-insn", linked).splitlines():
        if match := re.match(r"\w+ <(.*)>:", line):
            function = match[1]
        elif match := re.match(r" *(\w+):\s+(?:addr32\s+)?callq?\s+\w+ <([^@+>]*)(@plt)?>", line):
            calls.append((function, match[2], match[1]))
    addresses = obj.with_suffix(".addresses")
    addresses.write_text("".join(f"0x{address}\n" for _, _, address in calls))
    stacks = run("llvm-symbolizer-22", "--no-demangle", f"--obj={linked}", f"@{addresses}").split("\n\n")
    return {(function, callee, stack) for (function, callee, _), stack in zip(calls, stacks)}


def share_with_lines(obj):
    """Of the bytes of code, those that are on a line other than 0."""
    rows = re.findall(r"^0x(\w+) +(\d+) .*?(end_sequence)?$", run("llvm-dwarfdump-22", "--debug-line", obj), re.M)
    sizes = [(int(after[0], 16) - int(row[0], 16), row[1]) for row, after in zip(rows, rows[1:]) if not row[2]]
    return sum(size for size, line in sizes if line != "0") / sum(size for size, _ in sizes)


def require(condition, message):
    if not condition:
        raise Failure(message)


def check(weft, program, level):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        full, other = folder / "full.o", folder / "other.o"

        def compile_to(source, output, *flags):
            run(weft, level, "-relocation-model=pic", *flags, source, "-o", output)
            return output

        verify(compile_to(program.with_suffix(".bc"), full))
        run("opt-22", "-strip-debug", program.with_suffix(".bc"), "-o", folder / "bare.bc")
        require(loaded_sections(compile_to(folder / "bare.bc", other)) == loaded_sections(full), "-g changes the code")
        require(compile_to(program.with_suffix(".ll"), other, "-j2").read_bytes() == full.read_bytes(),
                "text on two threads gives another object than bitcode on one")

        frames = frames_of_calls(program, full)
        text = compile_to(program.with_suffix(".bc"), folder / "text.s", "-S")
        run("llvm-mc-22", "-filetype=obj", text, "-o", other)
        require(frames_of_calls(program, other) == frames, "through llvm-mc, calls are on other lines")
        run("as", text, "-o", other)  # It ignores line 0.
        verify(other)
        require({call for call in frames if ":0:0" not in call[2]} <= frames_of_calls(program, other),
                "through GNU as, calls are on other lines")

        run(weft, "opt", level, program.with_suffix(".bc"), "-o", folder / "optimized.bc")
        complaints = run("opt-22", "-passes=verify", "-disable-output", folder / "optimized.bc", stderr=True)
        require(not complaints, f"LLVM rejects what weft opt writes: {complaints[:500]}")
        if level == "-O0":
            run("opt-22", "-passes=always-inline", program.with_suffix(".bc"), "-o", folder / "inlined.bc")
            run("llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", folder / "inlined.bc", "-o", other)
            expected = frames_of_calls(program, other)
            # Each compiler expands some calls that the other makes.
            shared = {call[:2] for call in frames} & {call[:2] for call in expected}
            wrong = sorted(call for call in expected - frames if call[:2] in shared and not call[1].startswith("mem"))
            require(len(shared) > 20 and not wrong, f"{len(wrong)} calls are elsewhere for llc, such as {wrong[:2]}")
        print(f"{program.name} {level}: {len(frames)} calls, {share_with_lines(full):.1%} of the code has a line",
              flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    parser.add_argument("names", nargs="*", metavar="NAME", default=NAMES)
    parser.add_argument("--prepared", type=Path, default=ROOT / "build/programs/debug", help="where the IR is kept")
    options = parser.parse_args()
    run(ROOT / "bench/programs/prepare", options.prepared,
        env={**environ, "DEBUG": "1", "IR_ONLY": "1", "ONLY": " ".join(options.names)})
    run_cases([(f"{name} {level}", partial(check, options.weft, options.prepared.absolute() / name, level))
               for name in options.names for level in ("-O0", "-O2")], options.jobs)


if __name__ == "__main__":
    main()
