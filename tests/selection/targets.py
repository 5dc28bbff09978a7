"""The targets that have rules, the CPUs that between them can fire all, and how instances run there."""

import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

import machines
import nvptx
from function import MAX_OPERANDS, PARAMETERS, UNTOUCHED, pack
from harness import run
from numbers_model import ones
from rule_text import SHARED_PHASES
from typings import ADDRESS, type_named, width

DRIVER = Path(__file__).with_name("driver.c")
GUARD = bytes([UNTOUCHED]) * 16  # As in driver.c.
# CPUs between the levels of x86-64, and the level that runs their code.
RUNS_AS = {"sandybridge": "x86-64-v3"}


def size_of(value):
    return value.type.bits // 8


def expected_bytes(instance):
    """The results, and which of their bits count."""
    lanes, bits = instance.result.lanes, width(instance.result.type)
    if None not in lanes:
        return pack(lanes, bits), b"\xff" * (len(lanes) * bits // 8)
    return pack([lane or 0 for lane in lanes], bits), pack([0 if lane is None else ones(bits) for lane in lanes], bits)


@dataclass
class Cpu:
    name: str
    vector_bits: int  # Wider vectors are split, and so do not count for the types that a rule lists.
    flags: list
    machine: object = None


@dataclass
class Target:
    name: str
    words: tuple  # Those of its rules.
    types: list
    batches: list  # Lists of the CPUs whose programs run together.

    def appendix(self, names, instances):
        table = ", ".join([*(f"ptr @{name}" for name in names), "ptr null"])
        return f"@instances = constant [{len(names) + 1} x ptr] [{table}]\n"

    def prepare(self, folder, names, instances):
        with open(folder / "samples", "wb") as samples:
            for instance in instances:
                sizes = [size_of(operand) for operand in instance.operands]
                samples.write(struct.pack(f"<{2 + MAX_OPERANDS}I", instance.sample_count, size_of(instance.result),
                                          *sizes, *[0] * (MAX_OPERANDS - len(sizes))))
                samples.writelines(pack(operand.lanes, width(operand.type)) for operand in instance.operands)
                samples.writelines(expected_bytes(instance))
        (folder / "samples.s").write_text('.section .rodata\n.globl samples\nsamples: .incbin "samples"\n'
                                          '.section .note.GNU-stack,"",@progbits\n')
        machine = self.batches[0][0].machine
        if not isinstance(machine, machines.X86) or machine.can_run():
            run("clang-22", *machine.clang_flags, "-O2", "-fno-vectorize", "-c", DRIVER, "samples.s", cwd=folder)

    def run(self, cpus, folder, instances, weft):
        """For each CPU that can run: the unexpected results, as the instance's number, the sample's, and bytes."""
        cpus[0].machine.require()
        for absent in [cpu for cpu in cpus[1:] if not cpu.machine.can_run()]:
            print(f"SKIPPED {absent.name}: the host is not {absent.machine.cpu}", flush=True)
            cpus = [cpu for cpu in cpus if cpu is not absent]
        with tempfile.TemporaryDirectory(dir=folder) as programs:
            for cpu in cpus:
                cpu.machine.link(f"{cpu.name}.o", "driver.o", "samples.o", "-lm", "-o", f"{programs}/{cpu.name}",
                                 cwd=folder)
            if launcher := getattr(cpus[0].machine, "launcher", None):  # It is slow to start.
                output = run(launcher, programs, " && ".join(f"./{cpu.name}" for cpu in cpus), timeout=3600)
            else:
                output = "".join(cpu.machine.run(f"{programs}/{cpu.name}") for cpu in cpus)
        return {cpu.name: [(int(instance), int(sample), bytes.fromhex(result))
                           for instance, sample, result in map(str.split, text.splitlines())]
                for cpu, text in zip(cpus, output.split("end\n")[:-1], strict=True)}


class Gpu(Target):
    """Each instance has a kernel, whose threads are its samples."""

    def appendix(self, names, instances):
        kernels = ["declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"]
        for name, instance in zip(names, instances):
            sizes = {"%result": size_of(instance.result) + len(GUARD),
                     **{operand.name: size_of(operand) for operand in instance.operands}}
            arguments = [*(f"ptr {base}.own" for base in sizes), *["ptr null"] * (1 + MAX_OPERANDS - len(sizes))]
            kernels.append("\n  ".join([
                f"define ptx_kernel void @run_{name}({PARAMETERS}) {{",
                "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
                *(f"{base}.own = getelementptr [{size} x i8], ptr {base}, i32 %thread" for base, size in sizes.items()),
                f"call void @{name}({', '.join(arguments)})", "ret void\n}\n"]))
        return "".join(kernels)

    def prepare(self, folder, names, instances):
        memory, launches, self.starts = bytearray(), [], []
        for name, instance in zip(names, instances):
            results = bytes([UNTOUCHED]) * (instance.sample_count * (size_of(instance.result) + len(GUARD)))
            starts = []
            for column in (results, *(pack(operand.lanes, width(operand.type)) for operand in instance.operands)):
                starts.append(len(memory))
                memory += column + bytes(-len(column) % 16)
            self.starts.append(starts[0])
            arguments = " ".join(f"@memory+{start}" for start in starts + [0] * (1 + MAX_OPERANDS - len(starts)))
            launches.append(f"launch run_{name} grid 1 block {instance.sample_count} args {arguments}")
        (folder / "samples").write_bytes(memory)
        (folder / "launch").write_text("\n".join(["buffer memory file samples", *launches, "save memory results\n"]))

    def run(self, cpus, folder, instances, weft):
        return {cpu.name: list(self.unexpected_results(cpu, folder, instances, weft)) for cpu in cpus}

    def unexpected_results(self, cpu, folder, instances, weft):
        nvptx.Gpu(weft).interpret(folder / f"{cpu.name}.o", folder / "launch", folder)
        memory = (folder / "results").read_bytes()
        for number, (instance, start) in enumerate(zip(instances, self.starts)):
            size, expected = size_of(instance.result), expected_bytes(instance)[0]
            stride = size + len(GUARD)
            for sample in range(instance.sample_count):
                result = memory[start + sample * stride:start + (sample + 1) * stride]
                if result != expected[sample * size:(sample + 1) * size] + GUARD:
                    yield number, sample, result


def scalars(names):
    return [type_named(name) for name in names.split()]


def vectors(elements, *sizes):
    return [type_named(f"v{size // int(name[1:])}{name}") for size in sizes for name in elements.split()]


def cpu_named(name, vector_bits, level=2):
    machine = machines.machine_named(RUNS_AS.get(name, name))
    flags = machines.X86(name).llvm_flags if name in RUNS_AS else machine.llvm_flags
    return Cpu(f"{name}-O{level}", vector_bits, [*flags, f"-O={level}"], machine)


def types_for(word, target):
    """The shared rules serve every width, and do not depend on the number of lanes."""
    if word == "hex":
        return [type for type in target.types if not type.lanes]
    if word not in SHARED_PHASES:
        return target.types
    least = min((type.bits for type in target.types if type.lanes), default=0)
    return [type for type in target.types if not type.lanes or type.bits == least] + scalars("i24 i128")


INTEGERS = "i8 i16 i32 i64"
TARGETS = [
    Target("x86", ("x86", "tidy", "expand"),
           [*scalars(f"i1 {INTEGERS} f32 f64"), ADDRESS, *vectors(f"{INTEGERS} f32 f64", 128, 256, 512)],
           [[cpu_named("x86-64", 128)], [cpu_named("x86-64-v2", 128)], [cpu_named("sandybridge", 128)],
            [cpu_named("x86-64-v3", 256)], [cpu_named("x86-64-v4", 512), cpu_named("icelake-server", 512)]]),
    Target("aarch64", ("a64", "tidy", "expand"),
           [*scalars(f"i1 {INTEGERS} f32 f64"), ADDRESS, *vectors(f"{INTEGERS} f16 f32 f64", 128)],
           [[cpu_named("aarch64", 128)], [cpu_named("aarch64", 128, level=0)], [cpu_named("aarch64-i8mm", 128)]]),
    Target("hexagon", ("hex", "hvx", "expand"), [*scalars(f"i1 {INTEGERS} f32 f64"), *vectors(INTEGERS, 1024)],
           [[cpu_named("hexagon", 1024)]]),
    Gpu("nvptx", ("ptx", "expand"), [*scalars(f"i1 {INTEGERS} f16 f32 f64"), ADDRESS],
        [[Cpu("sm_100", 0, [f"-mtriple={nvptx.TRIPLE}", "-mcpu=sm_100", "-mattr=+ptx88"])]]),
]
