"""The generators, and the names of cases: GENERATOR/TARGET/LEVEL/SEED says all that is needed to run one again."""

import shutil
from collections import namedtuple

from fuzzer import c_programs, gpu_programs, ir_programs
from fuzzer.compilers import Weft
from fuzzer.targets import AARCH64, ALL, CPU_SHADER, CPUS, DXIL, JIT, NVPTX, OPT

# `share` is of the time. `programs` has the class for each target.
Generator = namedtuple("Generator", ["share", "programs"])
C_TARGETS = [*CPUS, JIT]
GENERATORS = {
    "ir": Generator(6, dict.fromkeys(ALL, ir_programs.RandomIr)),
    "idioms": Generator(6, dict.fromkeys(ALL, ir_programs.Idioms)),
    "stress": Generator(1, dict.fromkeys([*CPUS, NVPTX, DXIL], ir_programs.RawStress)),
    "tamed-stress": Generator(1, dict.fromkeys([*C_TARGETS, OPT, NVPTX], ir_programs.TamedStress)),
    "csmith": Generator(3, dict.fromkeys(C_TARGETS, c_programs.Csmith) | {NVPTX: gpu_programs.CsmithKernel}),
    **{kind: Generator(2 if kind in ("arrays", "shapes") else 1, dict.fromkeys(C_TARGETS, program))
       for kind, program in c_programs.LOOPS.items()},
    "blocks": Generator(1, dict.fromkeys(C_TARGETS, c_programs.Blocks)),
    "signatures": Generator(1, dict.fromkeys(C_TARGETS, c_programs.Signatures)),
    "ir-signatures": Generator(0.3, dict.fromkeys(AARCH64, c_programs.IrSignatures)),
    "kernels": Generator(1, {NVPTX: gpu_programs.Kernel}),
    "shaders": Generator(2, dict.fromkeys([DXIL, CPU_SHADER, NVPTX], gpu_programs.RandomShader)),
}


class Case(namedtuple("Case", ["generator", "target", "level", "seed"])):
    def __str__(self):
        return "/".join(map(str, self))

    @property
    def folder_name(self):
        return "-".join(map(str, self))

    def new_program(self, weft, folder, drivers):
        """In an empty folder. Raises Unfit."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        program = GENERATORS[self.generator].programs[self.target](weft, self.target, self.seed, folder, drivers)
        program.adopt(program.generate())
        return program

    def compiler_for(self, program):
        return Weft(program.weft, self.level, tuple(program.flags()))


def parse_case(name):
    generator, target, level, seed = name.split("/")
    program = GENERATORS[generator].programs.get(target) if generator in GENERATORS else None
    if not program or level not in program.levels(target):
        raise ValueError(name)
    return Case(generator, target, level, int(seed))
