"""Checks the limits of docs/input.md: one size is accepted, and the next is refused with a place. Writes into '.'."""

import re
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "bench/limits"))
import hlsl  # noqa: E402, F401
import nesting  # noqa: E402, F401
from catalog import SHAPES  # noqa: E402

ENTRY = "\n[numthreads(1, 1, 1)] void main() {}\n"


def shape(name):
    return SHAPES[name].suffix, lambda n: "".join(SHAPES[name].generate(n))


def listed(prefix, n):
    return ", ".join(f"{prefix}{i}" for i in range(n))


def includes(n):
    for i in range(n):
        Path(f"{i}.h").write_text(f'#include "{i - 1}.h"\n' if i else "")
    return f'#include "{n - 1}.h"' + ENTRY


def own_array(n):
    return f"[numthreads(1, 1, 1)] void main() {{ uint a[{n}]; }}"


def inserts(n):
    steps = "".join(f"%v{i + 1} = insertvalue [20000 x i8] %v{i}, i8 %x, {i}\n" for i in range(n))
    return f"define void @f(ptr %p, i8 %x) {{\n%v0 = load [20000 x i8], ptr %p\n{steps}ret void\n}}"


def filters(n):
    return ("declare i32 @p()\ndefine void @f() personality ptr @p {\ninvoke void @f() to label %a unwind label %b\n"
            f"a: ret void\nb: landingpad {{ptr, i32}} filter [{n} x ptr] zeroinitializer\nret void\n}}")


# The input, a size that is accepted, one that is not, and the message.
LIMITS = [
    (shape("deep_struct_copied"), 1000, 1001, "nested more than 1000 deep"),
    (shape("deep_array_chosen"), 1000, 1001, "nested more than 1000 deep"),
    (shape("deep_named_struct_passed"), 999, 1000, "types are nested more than 1000 deep"),
    (shape("deep_address"), 998, 1000, "nested more than 1000 deep"),
    (shape("deep_constant_expression"), 998, 999, "nested more than 1000 deep"),
    (shape("deep_inline_metadata"), 1000, 1002, "nested more than 1000 deep"),
    (shape("chain_of_aliases"), 1000, 1001, "aliases are nested more than 1000 deep"),
    (shape("doubling_struct_global"), 20, 21, "at most 4194304 fields"),
    (shape("doubling_empty_struct_passed"), 12, 17, "at most 131072 members"),
    (shape("long_array_passed"), 500, 131073, "at most 131072 members"),
    (shape("long_vector_copied"), 8191, 8192, "1 to 8191 elements"),
    (shape("add_of_integer"), 16320, 16321, "needs an integer of 16384 bits"),
    ((".ll", lambda n: f"@g = external global i{n}"), 16383, 16384, "1 to 16383 bits"),
    ((".ll", lambda n: f"@g = external addrspace({n}) global i8"), 16383, 16384, "above 16383"),
    ((".ll", lambda n: f"define ptr @f() {{\n%p = alloca i8, align {1 << n}\nret ptr %p\n}}"), 30, 31, "at most 1 GiB"),
    ((".ll", inserts), 3, 2000, "the function is too large"),
    ((".ll", filters), 100, 65536, "filter"),
    (shape("hlsl_deep_brackets"), 1015, 1024, "nested more than 1024 deep"),
    (shape("hlsl_deep_blocks"), 1015, 1024, "nested more than 1024 deep"),
    (shape("hlsl_deep_structs"), 255, 256, "types are nested more than 256 deep"),
    (shape("hlsl_doubling_structs"), 10, 17, "this type is too large"),
    ((".hlsl", own_array), 1 << 18, (1 << 18) + 1, "array may take at most 1024 KiB"),
    ((".hlsl", includes), 199, 201, "includes are nested more than 200 deep"),
    ((".hlsl", lambda n: f"void f({listed('int p', n)}) {{}}" + ENTRY), 256, 257, "at most 256 parameters"),
    ((".hlsl", lambda n: f"template <{listed('int p', n)}> void f() {{}}" + ENTRY), 64, 65, "at most 64 parameters"),
    ((".hlsl", lambda n: f"#define M({listed('p', n)})" + ENTRY), 4096, 4097, "at most 4096 parameters"),
]


def compile_file(suffix, text):
    Path("input" + suffix).write_text(text)
    flags = ["-T", "cs_6_0"] if suffix == ".hlsl" else ["-mtriple=x86_64-linux-gnu", "-O0", "-j2"]
    return subprocess.run([sys.argv[1], *flags, "input" + suffix, "-o", "output"], capture_output=True, text=True)


def faults():
    for (suffix, generate), accepted, refused, message in LIMITS:
        if (result := compile_file(suffix, generate(accepted))).returncode:
            yield f"{accepted} should be below '{message}': {result.stderr[:200]}"
        result = compile_file(suffix, generate(refused))
        if result.returncode != 1 or not re.search(rf"^\S+:\d+:\d+: error: .*{message}", result.stderr, re.MULTILINE):
            yield f"{refused} should give '{message}': {result.stderr[:200]}"


sys.exit("\n".join(faults()) or 0)
