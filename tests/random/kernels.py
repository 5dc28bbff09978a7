#!/usr/bin/env python3
"""Check that random GPU programs give the same results on the host, and as LLVM's and weft's PTX interpreted."""

import random
import sys
import tempfile
from array import array
from collections import namedtuple
from functools import partial
from itertools import count
from pathlib import Path

import kernel_source
from campaign import cpu_for, harness, parse_options

sys.path.append(str(harness.ROOT / "tests/cuda"))
from nvptx import Gpu  # noqa: E402
from three_ways import Program, build_shim  # noqa: E402
from workload import Launch, Workload  # noqa: E402

INPUTS = Path(__file__).resolve().parent / "Inputs"
GPUS = ["sm_75", "sm_90", "sm_100"]
LEAST_CHECKED_VARIABLES = 10
RETRY_STRIDE = 1_000_003
COUNT_STEPS = ["-fsanitize-coverage=bb,trace-pc", "-fno-sanitize-link-runtime"]


def new_program(source, workload, seeds, *cflags):
    """Every other file goes through LLVM's optimizer first, which writes forms that weft's does not."""
    return Program(source, workload, source.parent, [f"-I{INPUTS}", *cflags], llvm_level="0",
                   optimized_input=seeds[0] % 2 == 0)


def threads_workload(seeds):
    def words(seed, length):
        return array("Q", random.Random(seed).randbytes(8 * length))

    launches = [Launch(f"kernel{seed}", (kernel_source.BLOCKS,), random.Random(seed).choice(kernel_source.BLOCK_SHAPES),
                       f"@out{seed} @in u8:{seed * 37 % 256} i32:3,f32:-2.75,u8:1,u8:200,u8:{seed % 256},u8:128")
                for seed in seeds]
    return Workload(launches, {f"out{seed}": words(seed, kernel_source.OUTPUT_WORDS) for seed in seeds},
                    {"in": words(0, kernel_source.INPUT_WORDS)})


def threads_program(folder, shim, seeds):
    source = folder / "program.cu"
    source.write_text("\n".join(['#include "kernel_support.h"', *map(kernel_source.kernel_text, seeds)]))
    program = new_program(source, threads_workload(seeds), seeds, "-ffp-contract=off")
    program.run_on_host(shim)
    return program


def csmith_workload(seeds):
    return Workload([Launch("test", (1,), (1,), "@out")], {"out": array("Q", [0])})


def csmith_text(folder, seed):
    # csmith takes the addresses of packed fields, and a GPU faults on a misaligned access.
    text = harness.run("csmith", "--seed", seed, "--no-argc", "--no-packed-struct", "--max-funcs", 4, "--max-array-dim",
                       2, cwd=folder)
    return text.replace('"csmith.h"', '"csmith_kernel.h"').replace("int main (", "int program(")


def csmith_program(folder, shim, seeds):
    """Some programs are all but empty, or run for too long: the next of a seeded sequence then takes their place."""
    source = folder / "program.c"
    program = new_program(source, csmith_workload(seeds), seeds, "-I/usr/include/csmith")
    for attempt in count(seeds[0], RETRY_STRIDE):
        text = csmith_text(folder, attempt)
        if text.count("transparent_crc") < LEAST_CHECKED_VARIABLES:
            continue
        source.write_text(text)
        try:
            program.run_on_host(shim, *COUNT_STEPS)
            return program
        except harness.Failure as failure:
            if "too many steps" not in str(failure):
                raise


# `program` writes a file and runs it on the host.
Kind = namedtuple("Kind", ["program", "workload", "per_file"])
KINDS = {"threads": Kind(threads_program, threads_workload, 5), "csmith": Kind(csmith_program, csmith_workload, 1)}


def check(options, shim, seeds, cpu):
    with harness.case_folder(options.keep / f"{options.kind}-{cpu}-{seeds[0]}") as folder:
        KINDS[options.kind].program(folder, shim, seeds).check(Gpu(options.weft, cpu))


def main():
    options = parse_options(__doc__, count=200, cpus=GPUS, known_cpus=[*GPUS, "sm_80", "sm_120"],
                            add_options=lambda parser: parser.add_argument("--kind", choices=KINDS, default="threads"))
    all_seeds, step = range(options.seed, options.seed + options.count), KINDS[options.kind].per_file
    with tempfile.TemporaryDirectory() as scratch:
        shim, cases = build_shim(Path(scratch)), []
        for start in range(0, options.count, step):
            seeds = all_seeds[start:start + step]
            cpu = cpu_for(options, seeds[0])
            cases.append((f"kernels --kind {options.kind} --cpu {cpu} --seed {seeds[0]} --count {len(seeds)}",
                          partial(check, options, shim, seeds, cpu)))
        harness.run_cases(cases, options.jobs)


if __name__ == "__main__":
    main()
