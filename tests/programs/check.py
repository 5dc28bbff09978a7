#!/usr/bin/env python3
"""Check that the real programs of bench/programs print the right output along every route through weft."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
from harness import ROOT, VERIFY, Failure, add_common_options, run, run_cases  # noqa: E402
from machines import host_features, machine_named, parse_vector_bits  # noqa: E402

NAMES = ["sqlite", "duktape", "json", "image", "collections", "xxhash"]  # The slowest first.
# The settings of `prepare` for each variant of the IR. One for each architecture has an LLVM build.
VARIANTS = {
    "default": {},
    "clang14": {"CLANG": "clang-14", "IR_ONLY": "1"},
    "clang19": {"CLANG": "clang-19", "IR_ONLY": "1"},
    "v3": {"MARCH": "x86-64-v3", "IR_ONLY": "1"},
    "v4": {"MARCH": "x86-64-v4", "IR_ONLY": "1"},
    "aarch64": {},
}


# A route is given weft, the machine, the path of a prepared program without its suffix, and the object to write.
# It yields each time that it has written the object.

def direct(suffix, *flags):
    def route(weft, machine, program, obj):
        run(weft, *flags, program.with_suffix(suffix), "-o", obj)
        yield
    return route


def through_assembly(level):
    def route(weft, machine, program, obj):
        run(weft, level, "-S", program.with_suffix(".bc"), "-o", obj.with_suffix(".s"))
        for assembler in ([machine.assembler], ["llvm-mc-22", f"-triple={machine.triple}", "-filetype=obj"]):
            run(*assembler, obj.with_suffix(".s"), "-o", obj)
            yield
    return route


def weft_opt_then_llc(weft, machine, program, obj):
    run(weft, "opt", "-O2", program.with_suffix(".bc"), "-o", obj.with_suffix(".opt.bc"))
    run("llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", obj.with_suffix(".opt.bc"), "-o", obj)
    yield


def llvm_opt_then_weft(weft, machine, program, obj):
    optimized = program.parent / f"ref/{program.name}.opt.bc"
    run(weft, "llc", "-O2", "-relocation-model=pic", "-filetype=obj", optimized, "-o", obj)
    yield


def same_on_two_threads(weft, machine, program, obj):
    for level in ("-O0", "-O2"):
        objects = set()
        for jobs in ("-j1", "-j2"):
            run(weft, level, jobs, program.with_suffix(".bc"), "-o", obj)
            objects.add(obj.read_bytes())
        if len(objects) != 1:
            raise Failure(f"-j1 and -j2 give different objects at {level}")
    yield


def all_checks():
    """Maps the name of a check to its variant, machine and route."""
    checks = {}
    for prefix, variant, cpu in (("", "default", "x86-64"), ("aarch64-", "aarch64", "aarch64")):
        routes = {"weft-opt": weft_opt_then_llc, "llvm-opt": llvm_opt_then_weft, "threads": same_on_two_threads}
        for level in ("-O0", "-O2"):
            routes |= {level[1:]: direct(".bc", level), f"verify{level}": direct(".bc", level, *VERIFY),
                       f"assembly{level}": through_assembly(level)}
        checks |= {prefix + label: (variant, cpu, route) for label, route in routes.items()}
    for level in ("-O0", "-O2"):
        checks[f"text{level}"] = ("default", "x86-64", direct(".ll", level))
        for variant, cpu in (("clang14", "x86-64"), ("clang19", "x86-64"), ("v3", "x86-64-v3")):
            checks[f"{variant}{level}"] = (variant, cpu, direct(".bc", level))
            checks[f"{variant}-text{level}"] = (variant, cpu, direct(".ll", level))
        checks[f"v4{level}"] = ("v4", "x86-64-v4", direct(".bc", level, *VERIFY))
    checks["v4-assembly"] = ("v4", "x86-64-v4", through_assembly("-O3"))
    checks["aarch64-sve2"] = ("aarch64", "aarch64-sve2", direct(".bc", "-O2", "-mattr=+sve2,+i8mm,+dotprod", *VERIFY))
    return checks


def has_program(variant, name):
    """The Rust program needs no clang, and cannot be linked statically for an emulator."""
    return name != "collections" or variant in ("default", "v3")


def prepare(variants, names, jobs):
    """Returns the folder of each variant. Finished work is kept between runs."""
    references = {"aarch64" if variant == "aarch64" else "default" for variant in variants}
    folders = {variant: ROOT / "build/programs" / variant for variant in {*references, *variants}}
    (ROOT / "build/programs/default/src").mkdir(parents=True, exist_ok=True)

    def prepare_variant(variant, only, **settings):
        folder = folders[variant]
        folder.mkdir(exist_ok=True)
        if not (folder / "src").exists():
            (folder / "src").symlink_to("../default/src")
        run(ROOT / "bench/programs/prepare", folder, "aarch64" if variant == "aarch64" else "x86_64", timeout=900,
            env={**os.environ, **VARIANTS[variant], **settings, "ONLY": " ".join(only)})

    work = []
    for variant in sorted(folders, key=lambda variant: (variant not in references, variant)):
        only = [name for name in names if has_program(variant, name)]
        if not only or (variant != "aarch64" and "x86-64" not in host_features()):
            continue
        if variant in references:
            # This call does the downloading and sets the folder up, so that the parallel ones need not.
            prepare_variant(variant, only[:1], IR_ONLY="1")
        work += [(variant, [name]) for name in only] if variant in references else [(variant, only)]
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda item: prepare_variant(*item), work))
    return folders


def check(options, folders, variant, cpu, route, name):
    machine = machine_named(cpu, options.vector_bits)
    machine.require()
    expected = folders.get(variant if variant == "aarch64" else "default", folders[variant]) / f"{name}.expected"
    if not expected.exists():
        raise Failure(f"{expected} has not been prepared")
    program = folders[variant] / name
    with tempfile.TemporaryDirectory(prefix="weft-programs-") as scratch:
        for _ in route(options.weft, machine, program, Path(scratch, f"{name}.o")):
            run("sh", "-c", " ".join([program.with_suffix(".link").read_text().strip(), *machine.link_flags]),
                cwd=scratch)
            output = machine.run(Path(scratch, name), cwd=scratch, timeout=120)
            if output != expected.read_text():
                raise Failure(f"expected\n{expected.read_text()}but got\n{output[:2000]}")


def main():
    checks = all_checks()
    parser = argparse.ArgumentParser(description=__doc__)
    add_common_options(parser)
    parser.add_argument("names", nargs="*", help=f"some of {' '.join(NAMES)}")
    parser.add_argument("--checks", type=lambda text: text.split(","), help=f"some of {', '.join(checks)}")
    parser.add_argument("--target", choices=["x86-64", "aarch64"], help="only its checks")
    parser.add_argument("--prepared", action="append", default=[], metavar="[VARIANT=]DIR",
                        help=f"a folder written by prepare, for one of {', '.join(VARIANTS)}; nothing else is prepared")
    parser.add_argument("--vector-bits", type=parse_vector_bits, default=(256,), metavar="N,...",
                        help="the lengths at which SVE code runs (default: 256)")
    options = parser.parse_intermixed_args()

    folders = {variant or "default": Path(folder).resolve()
               for variant, _, folder in (text.rpartition("=") for text in options.prepared)}
    for given, known in ((options.names, NAMES), (options.checks or [], checks), (folders, VARIANTS)):
        if unknown := set(given) - set(known):
            parser.error(f"unknown: {', '.join(sorted(unknown))}")
    names = [name for name in NAMES if name in (options.names or NAMES)]
    chosen = options.checks or [label for label, (variant, *_) in checks.items() if variant in (folders or VARIANTS)]
    chosen = [label for label in chosen if checks[label][1].startswith(options.target or "")]
    variants = sorted({checks[label][0] for label in chosen})
    try:
        folders = folders or prepare(variants, names, options.jobs)
    except Failure as failure:
        sys.exit(str(failure))
    if missing := set(variants) - set(folders):
        parser.error(f"no --prepared folder for {', '.join(sorted(missing))}")

    run_cases([(f"{name} {label}", partial(check, options, folders, *checks[label], name))
               for name in names for label in chosen if has_program(checks[label][0], name)], options.jobs)


if __name__ == "__main__":
    main()
