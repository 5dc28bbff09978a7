"""Check that `weft opt` says the same in bitcode as in text, to LLVM and to weft itself, and print the disassembly.

    same_bitcode.py WEFT SCRATCH_DIR FILE [FLAG...]
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path


class Mismatch(Exception):
    pass


def output_of(*command, given=None):
    """LLVM only warns of broken debug information, so a warning is a failure too."""
    result = subprocess.run(command, input=given, capture_output=True, timeout=600)
    if result.returncode or result.stderr:
        raise Mismatch(f"{' '.join(map(str, command))}: {result.stderr.decode(errors='replace')[:2000]}")
    return result.stdout


def disassembly(bitcode):
    """Without comments, whose order is that of LLVM's use lists, or the name that llvm-as gives to its input."""
    text = output_of("llvm-dis-22", given=bitcode).decode()
    return re.sub(r'(?m) *; preds = .*|^source_filename = "(<stdin>|-)"\n', "", text)


def without_intrinsics(text):
    """LLVM's two readers put the intrinsics that they upgrade, and so the groups of attributes, in other orders."""
    groups = dict(re.findall(r"(?m)^attributes (#\d+) = (.*)", text))
    text = re.sub(r"(?m)^(; Function Attrs:.*\n)?declare .*@llvm\..*\n\n|^attributes #.*\n", "", text)
    return re.sub(r" (#\d+)", lambda match: groups.get(match[1], match[0]), text)


def require_equal(first, second, what):
    if first != second:
        lines = difflib.unified_diff(first.splitlines(), second.splitlines(), "text", "bitcode", lineterm="", n=1)
        raise Mismatch(f"{what} differ:\n" + "\n".join(line[:300] for line, _ in zip(lines, range(30))))


def check(weft, scratch, source, flags, rereads=True):
    """Leaves `out.ll` and `out.bc` in `scratch`, and returns the disassembly."""
    scratch.mkdir(parents=True, exist_ok=True)
    text, bitcode = scratch / "out.ll", scratch / "out.bc"
    output_of(weft, "opt", *flags, source, "-S", "-o", text)
    output_of(weft, "opt", *flags, source, "-o", bitcode)
    assembled = output_of("llvm-as-22", given=text.read_bytes())
    found = disassembly(bitcode.read_bytes())
    require_equal(without_intrinsics(disassembly(assembled)), without_intrinsics(found), "LLVM's disassemblies")
    if rereads:
        require_equal(*(output_of(weft, "opt", "-S", given=path.read_bytes()).decode() for path in (text, bitcode)),
                      "weft's readings")
    return found


if __name__ == "__main__":
    try:
        print(check(sys.argv[1], Path(sys.argv[2]), sys.argv[3], sys.argv[4:]))
    except Mismatch as mismatch:
        sys.exit(str(mismatch))
