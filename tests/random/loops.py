#!/usr/bin/env python3
"""Optimize random loops with weft, 40 a file, and compare what they do with clang's unoptimized code."""

import re
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import counter_source
import histogram_source
import loop_source
import shape_source
from campaign import case_folder, compiled_once, cpu_for, harness, machine_for, machines, parse_options

run = harness.run
LOOPS_PER_FILE = 40
INPUTS = Path(__file__).resolve().parent / "Inputs"
# Each kind of file has its writer and its driver.
KINDS = {"arrays": (loop_source.program, "loop_driver"), "shapes": (shape_source.program, "loop_driver"),
         "counters": (counter_source.program, "counter_driver"),
         "histograms": (histogram_source.program, "loop_driver")}
# Forced factors reach the shapes that the prices would turn down. The length is odd, so each meets every CPU.
SETTINGS = [["-O2"], ["-O3"], ["-O3"], *(["-O2", f"-force-vector-width={width}", f"-force-vector-interleave={count}"]
                                         for width, count in [(4, 1), (2, 2), (8, 2), (16, 1)])]
# Below these a run fails, for it would no longer test the shape.
LEAST_SHARE, LEAST_SAMPLE = 0.1, 40
TRANSFORMED = r"loops\.c:(\d+):\d+: .*(?:vectorized (outer )?loop|private tables)"

# By shape and by whether the width was forced: for each loop, whether it was vectorized.
outcomes = defaultdict(list)


def note_outcomes(source, remarks, is_forced):
    shape_at_line, name = {}, None
    for number, line in enumerate(source.splitlines(), 1):
        if head := re.match(r"uint64_t NAME\(k(\d+)_(\w+)\)", line):
            name = head.groups()
        shape_at_line[number] = name
    vectorized = {shape_at_line[int(line)]
                  for line, outer in re.findall(TRANSFORMED, remarks)
                  if outer or "nest" not in shape_at_line[int(line)][1]}
    for name in set(shape_at_line.values()) - {None}:
        outcomes[name[1], is_forced].append(name in vectorized)


def setting_for(kind, cpu, seed):
    """A level, and the flags that overrule the prices."""
    setting = SETTINGS[seed % len(SETTINGS)]
    if kind == "histograms" and seed % len(SETTINGS) in (1, 4):
        setting = ["-O2", "-enable-histogram-loop-vectorization"]
    if "sve" in cpu and (len(setting) > 1 or seed % 3 == 0):
        setting = [*setting, "-scalable-vectorization=on"]
    if cpu in machines.HEXAGON_CPUS:  # Its vectors have eight times the lanes.
        setting = [re.sub(r"(?<=width=)\d+", lambda width: str(8 * int(width[0])), flag) for flag in setting]
    return setting


def check(options, drivers, kind, seed):
    program, driver = KINDS[kind]
    machine, setting = machine_for(options, seed), setting_for(kind, cpu_for(options, seed), seed)
    clang = ["clang-22", "-w", *machine.clang_flags, "-ffp-contract=off"]
    flags = [*setting, *harness.VERIFY, "-pass-remarks=loop-vectorize"]
    source = program(seed, LOOPS_PER_FILE, [options.shape]) if options.shape else program(seed, LOOPS_PER_FILE)
    with case_folder(options.keep / f"loops-{kind}-{cpu_for(options, seed)}-{seed}") as folder:
        (folder / "loops.c").write_text(source)
        run(*clang, "-O0", "-DREFERENCE", "-ftrapv", "-ftrapv-handler=skip_trial", "-c", "loops.c", cwd=folder)
        run(*clang, "-O2", "-gline-tables-only", *harness.FRONT_END_ONLY, "loops.c", "-o", "loops.bc", cwd=folder)
        if options.through_llc:
            remarks = run(options.weft, "opt", *flags, "loops.bc", "-o", "optimized.bc", cwd=folder, stderr=True)
            run("llc-22", "-O1", "-relocation-model=pic", "-filetype=obj", "optimized.bc", "-o", "tested.o", cwd=folder)
        else:
            remarks = machine.compile(options.weft, *flags, "loops.bc", output="tested.o", cwd=folder)
        if kind in ("shapes", "histograms"):
            note_outcomes(source, remarks, is_forced=len(setting) > 1)
        machine.link(compiled_once(INPUTS / f"{driver}.c", machine, drivers), "loops.o", "tested.o", "-lm", "-o",
                     "compare", cwd=folder)
        output = machine.run(folder / "compare")
        if output != f"{LOOPS_PER_FILE} loops agree\n":
            raise harness.Failure(f"the driver says {output!r}")


def check_shares():
    def share(results):
        return f"{sum(results) / len(results):4.0%} of {len(results):<5}" if results else " " * 13

    print(f"{'vectorized':22}{'by price':15}forced")
    shapes = [shape for shape in shape_source.SHAPES + histogram_source.TRUE_SHAPES
              if outcomes[shape, False] or outcomes[shape, True]]
    for shape in shapes:
        print(f"{shape:21}{share(outcomes[shape, False])}  {share(outcomes[shape, True])}".rstrip())
    missed = [shape for shape in shapes if len(forced := outcomes[shape, True]) >= LEAST_SAMPLE
              and sum(forced) < LEAST_SHARE * len(forced)]
    if missed:
        raise harness.Failure(f"hardly ever vectorized: {', '.join(missed)}")


def add_options(parser):
    parser.add_argument("--kind", choices=KINDS, help="any statements over arrays, one of the vectorizer's shapes in "
                        "each loop, counters near wrapping, or histograms (default: all)")
    parser.add_argument("--shape", choices=shape_source.SHAPES, help="only loops of this shape")
    parser.add_argument("--through-llc", action="store_true", help="test the mid-end alone, with LLVM's back end")


def main():
    options = parse_options(__doc__, count=100, cpus=machines.X86_CPUS, add_options=add_options)
    seeds = range(options.seed, options.seed + options.count)
    kinds = ["shapes"] if options.shape else [options.kind] if options.kind else KINDS
    with tempfile.TemporaryDirectory() as drivers:
        harness.run_cases([(f"loops --cpu {cpu_for(options, seed)} --kind {kind} --seed {seed}",
                            partial(check, options, Path(drivers), kind, seed))
                           for seed in seeds for kind in kinds], options.jobs,
                          last=("the shares", check_shares) if {"shapes", "histograms"} & {*kinds} else None)


if __name__ == "__main__":
    main()
