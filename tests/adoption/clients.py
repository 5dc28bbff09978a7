#!/usr/bin/python3
"""Put weft under real clients of LLVM, by the names opt, llc and lli, and compare with what they do without it."""

import argparse
import os
import platform
import random
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path += [str(TESTS / "support"), str(TESTS / "backends/hexagon/Inputs")]
import check_halide  # noqa: E402
import harness  # noqa: E402
from harness import Failure, Skip, run  # noqa: E402
from machines import host_features, machine_named  # noqa: E402

INPUTS = TESTS / "adoption/Inputs"
HALIDE_TARGETS = {"x86-64": "x86-64-linux", "x86-64-v3": "x86-64-linux-sse41-avx-avx2-fma-f16c",
                  "aarch64": "arm-64-linux"}
ISPC_TARGETS = {"sse2-i32x4": "x86-64", "sse4-i32x4": "x86-64-v2", "avx2-i32x8": "x86-64-v3",
                "avx2-i32x16": "x86-64-v3", "avx512skx-i32x16": "x86-64-v4"}


def expect(actual, expected, what):
    if actual != expected:
        raise Failure(f"{what} gives\n{actual[:2000]}\nand not\n{expected[:2000]}")


def ghc(source, flags, tools, folder):
    """The reference is GHC's own code generator."""
    def build(name, *more):
        run("ghc", "-w", *flags, *more, "-outputdir", folder / f"{name}.d", source, "-o", folder / name)
        return run(folder / name)
    expect(build("weft", "-fllvm", "-pgmlo", tools / "opt", "-pgmlc", tools / "llc"), build("native"), "weft's build")


def rustc(level, tools, folder):
    source, libraries = INPUTS / "words.rs", Path(run("rustc", "--print", "target-libdir").strip())
    std = next(libraries.glob("libstd-*.so"))
    run("rustc", source, "-o", folder / "native")
    expected = run(folder / "native")
    run("rustc", f"-Copt-level={level}", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "--emit=llvm-bc", source,
        "-o", "words.bc", cwd=folder)
    run(tools / "opt", f"-O{level}", "words.bc", "-o", "optimized.bc", cwd=folder)
    run(tools / "llc", f"-O{level}", "-relocation-model=pic", "-filetype=obj", "optimized.bc", cwd=folder)
    run("cc", "optimized.o", std, f"-Wl,-rpath,{libraries}", "-o", "weft", cwd=folder)
    expect(run(folder / "weft"), expected, "weft's build")
    expect(run(tools / "lli", "-load", std, folder / "words.bc"), expected, "lli")


def halide(cpu, tools, folder):
    """The first pipeline brings Halide's runtime, with its pool of threads. The reference is Halide's JIT."""
    machine, names = machine_named(cpu), list(check_halide.PIPELINES)
    machine.require()
    pixels = bytearray(random.Random(1).randbytes(check_halide.INPUT_WIDTH * check_halide.INPUT_HEIGHT))
    (folder / "pixels").write_bytes(pixels)
    for name in names:
        image, output = check_halide.build(name, for_hvx=False)
        output.vectorize(check_halide.x, 32).parallel(check_halide.y)
        target = check_halide.hl.Target(HALIDE_TARGETS[cpu] + ("" if name == names[0] else "-no_runtime"))
        output.compile_to_llvm_assembly(str(folder / f"{name}.ll"), [image], name, target)
        run(tools / "llc", *machine.llvm_flags, *harness.VERIFY, "-relocation-model=pic", "-filetype=obj",
            folder / f"{name}.ll")
    run("clang-22", *machine.clang_flags, f"-DPIPELINES={','.join(names)}", "-c",
        Path(check_halide.__file__).with_name("halide_main.c"), "-o", "main.o", cwd=folder)
    machine.link("main.o", *(f"{name}.o" for name in names), "-o", "program", cwd=folder)
    actual = subprocess.run([*machine.launcher_words(), folder / "program"], stdout=subprocess.PIPE).stdout
    size = check_halide.WIDTH * check_halide.HEIGHT
    wrong = [name for at, name in enumerate(names)
             if actual[at * size:(at + 1) * size] != check_halide.host_pixels(name, pixels)]
    if wrong:
        raise Failure(f"wrong pixels: {' '.join(wrong)}")


def ispc(target, tools, folder):
    """The reference is ISPC's own object. Code that the host cannot run is only compiled."""
    if platform.machine() != "x86_64":
        raise Skip("not an x86-64 host")
    cpu = ISPC_TARGETS[target]
    command = ["ispc", "-O2", "--pic", "--woff", f"--target={target}", INPUTS / "kernels.ispc"]
    run(*command, "-o", "native.o", cwd=folder)
    run(*command, "--emit-llvm-text", "-o", "weft.ll", cwd=folder)
    run(tools / "llc", f"-mcpu={cpu}", *harness.VERIFY, "-relocation-model=pic", "-filetype=obj", "weft.ll", cwd=folder)
    if cpu not in host_features():
        raise Skip(f"compiled, but the host lacks {cpu}")
    for name in "native", "weft":
        run("cc", INPUTS / "kernels_main.c", f"{name}.o", "-lm", "-o", name, cwd=folder)
    expect(run(folder / "weft"), run(folder / "native"), "weft's build")


def all_checks():
    for source in sorted((INPUTS / "haskell").glob("*.hs")):
        for level in "012":
            yield f"ghc-{source.stem}-O{level}", partial(ghc, source, [f"-O{level}"])
    yield "ghc-threaded-dynamic", partial(ghc, INPUTS / "haskell/Effects.hs", ["-O1", "-threaded", "-dynamic", "-fPIC"])
    yield from ((f"rustc-O{level}", partial(rustc, level)) for level in "02")
    yield from ((f"halide-{cpu}", partial(halide, cpu)) for cpu in HALIDE_TARGETS)
    yield from ((f"ispc-{target}", partial(ispc, target)) for target in ISPC_TARGETS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_common_options(parser)
    parser.add_argument("names", nargs="*", help="only the checks whose names begin so")
    options = parser.parse_args()
    scratch = Path(options.weft).parent / "clients"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    for name in "opt", "llc", "lli":
        os.symlink(options.weft, scratch / name)

    def in_folder(name, check):
        with harness.case_folder(scratch / name) as folder:
            check(scratch, folder)
    harness.run_cases([(name, partial(in_folder, name, check)) for name, check in all_checks()
                       if name.startswith(tuple(options.names) or "")], options.jobs)


if __name__ == "__main__":
    main()
