"""Where code runs. A target's name is part of a case's, and with the seed it settles every choice."""

import hashlib
import os

import machines
from fuzzer.compilers import Llvm
from harness import run

X86 = [*machines.X86_CPUS, "icelake-server"]
AARCH64 = list(machines.AARCH64_CPUS)
HEXAGON = ["hexagon", "hexagon-scalar"]
CPUS = [*X86, *AARCH64, *HEXAGON]
# `opt` is the optimizer alone: its IR runs in the model. `cpu-shader` is `weft run` on a shader.
JIT, OPT, NVPTX, DXIL, CPU_SHADER = "jit", "opt", "nvptx", "dxil", "cpu-shader"
ALL = [*CPUS, JIT, OPT, NVPTX, DXIL, CPU_SHADER]
GPUS = ["sm_75", "sm_90", "sm_100"]
VECTOR_BITS = [128, 256, 512]


def family(target):
    """Families get equal time, however many members they have."""
    return "x86" if target in X86 else target.partition("-")[0]


def can_run(target):
    return target not in X86 or machines.machine_named(target).can_run()


def vector_bits_for(seed):
    return VECTOR_BITS[seed % len(VECTOR_BITS)]


def gpu_for(seed):
    return GPUS[seed % len(GPUS)]


def machine_for(target, seed):
    """The host stands in for a target that is no CPU."""
    return machines.machine_named(target, (vector_bits_for(seed),)) if target in CPUS else machines.host_machine()


def shared_object(source, machine, folder):
    """A driver's code. Many processes may ask at once."""
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    obj = folder / f"{source.stem}-{machine.triple}-{digest}.o"
    if not obj.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = obj.with_suffix(f".{os.getpid()}.o")
        run("clang-22", f"--target={machine.triple}", *machine.driver_flags, "-O1", "-c", source, "-o", partial)
        partial.replace(obj)
    return obj


def run_on_cpu(program, compiler, ir, objects):
    """What the IR prints once it is compiled and linked with the objects. One seed in five goes through assembly."""
    if program.target == JIT and not isinstance(compiler, Llvm):
        return compiler.run_in_memory(ir, objects, program.timeout)
    code, executable = program.folder / f"tested.{'o' if program.seed % 5 else 's'}", program.folder / "tested"
    compiler.to_code(program.machine, ir, code)
    program.machine.link(code, *objects, "-lm", "-o", executable)
    return program.machine.run(executable, timeout=program.timeout)
