#!/usr/bin/env python3
"""Check random compute shaders against their evaluation in Python: as DXIL, on the CPU's lanes, and as PTX."""

import sys
from functools import partial

from campaign import harness, parse_options
from shader_source import GROUPS, Shader

sys.path.append(str(harness.ROOT / "tests/shaders"))
import shader_runner  # noqa: E402
from case import Binding, Case  # noqa: E402

REGISTERS = ["b0", "t0", "t1", "t2", "u0", "u1", "u2", "u3", "u4", "u5"]


def case_of(shader, source):
    def bindings(wave_size):
        return list(map(Binding, REGISTERS, shader.initial_memory().values(),
                        shader.final_memory(wave_size or 1).values()))

    source.write_text(shader.text())
    wave_sizes = ((4, 8, 16, 64, 128)[shader.seed // 2 % 5], 32) if shader.has_waves else ()
    return Case(source, bindings, (GROUPS, 1, 1), f"cs_6_{shader.seed % 7}", wave_sizes=wave_sizes)


def check_shader(options, shader, folder):
    shader_runner.check(options, case_of(shader, folder / "shader.hlsl"), folder)


def reduce(options, shader, folder):
    """Takes out each statement that the failure does not need, from the outermost blocks in."""
    kept = shader.text()
    for block in shader.blocks[::-1]:
        for at in range(len(block))[::-1]:
            statement = block.pop(at)
            try:
                if shader.text() != kept:
                    check_shader(options, shader, folder)
                    block.insert(at, statement)
            except harness.Failure:
                kept = shader.text()


def check(options, seed):
    shader = Shader(seed)
    with harness.case_folder(options.keep / f"shader-{seed}") as folder:
        if options.reduce:
            reduce(options, shader, folder)
        check_shader(options, shader, folder)


def add_options(parser):
    shader_runner.add_options(parser)
    parser.add_argument("--reduce", action="store_true", help="shrink a shader that is known to fail")


def main():
    options = parse_options(__doc__, count=100, cpus=None, add_options=add_options)
    harness.run_cases([(f"shaders --seed {seed} --count 1", partial(check, options, seed))
                       for seed in range(options.seed, options.seed + options.count)], options.jobs)


if __name__ == "__main__":
    main()
