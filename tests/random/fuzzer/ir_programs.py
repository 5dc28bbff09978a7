"""Programs in LLVM IR: those that the model judges, on every target, and those that need only compile."""

import re
import sys
from collections import Counter, namedtuple
from functools import cached_property

import machines
from fuzzer import targets
from fuzzer.compilers import CompileFailure, Llvm, NoOpinion
from fuzzer.program import INPUTS, Program, Unfit, minimize
from harness import ROOT, Failure, run
from ir import functions, inputs, stress, wrappers
from ir.expressions import Dialect
from ir.model import OUTPUT_SIZE, UNWRITTEN, Bits, Model, Undefined, wrong_bits
from ir.syntax import Unsupported, function_texts
from nvptx import Gpu

sys.path.append(str(ROOT / "tests/shaders"))
from shader_runner import bitcode_of  # noqa: E402

FORCED = [(), (), ("-force-vector-width=4",), ("-force-slp-vectorization",), (), ("-force-vector-width=8",), ()]
Call = namedtuple("Call", ["function", "sample", "expected"])


def bits_of(data):
    return Bits(int.from_bytes(data.ljust(OUTPUT_SIZE, bytes([UNWRITTEN])), "little"), 0, 0)


def spelled(bits, start, end):
    """Bytes in the order of memory. `pp` has poison, and `??` an arbitrary bit."""
    return " ".join("pp" if bits.poison >> at & 255 else "??"
                    if bits.unknown >> at & 255 else f"{bits.value >> at & 255:02x}"
                    for at in range(8 * start, 8 * end, 8))


def without_dead_code(text):
    while True:
        uses = Counter(re.findall(r"%[\w.]+", text))
        live = re.sub(r"^ *(%[\w.]+) = .*\n", lambda match: match[0] * (uses[match[1]] > 1), text, flags=re.M)
        if live == text:
            break
        text = live
    uses = Counter(re.findall(r"@[\w.]+", text))
    text = re.sub(r"^(?:declare [^@]*(@[\w.]+).*|define [^@]*(@second[\w.]+).*\n.*\n})\n",
                  lambda match: match[0] * (uses[match[1] or match[2]] > 1), text, flags=re.M)
    return re.sub(r"\n\n+", "\n\n", text).lstrip()


def tested_functions(text):
    return {name: body for name, body in function_texts(text).items() if re.fullmatch(r"@f\d+", name)}


def keeping(text, parts, kept):
    for part in set(parts) - set(kept):
        text = text.replace(part, "")
    return text


class IrProgram(Program):
    suffix, reducer = ".ll", "llvm-reduce"

    def keep_failing_functions(self, fails):
        text = self.source.read_text()
        bodies = list(tested_functions(text).values())
        return keeping(text, bodies, minimize(bodies, lambda kept: fails(keeping(text, bodies, kept))))


class ModelledProgram(IrProgram):
    """Each function is called on each sample for which the model finds it defined."""
    levels_at_once = 3

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.samples, self.known_calls = inputs.samples(self.seed), {}

    @cached_property
    def dialect(self):
        if self.target in (targets.DXIL, targets.CPU_SHADER):
            return Dialect(floats=(), is_shader=True)
        if "sve" in self.target:
            return Dialect(vscale=targets.vector_bits_for(self.seed) // 128)
        return Dialect(lacks=("frem",) * (self.target == targets.NVPTX))

    def flags(self):
        return FORCED[self.seed % len(FORCED)]

    def defined_calls(self, model, function):
        for sample, data in enumerate(self.samples):
            try:
                yield Call(function, sample, model.run(function, data))
            except Undefined:
                continue

    def prepare(self):
        text = self.source.read_text()
        self.model, self.calls = Model(text, True, self.dialect.vscale), []
        tested = tested_functions(text)
        helpers = {name: body for name, body in self.model.module.functions.items() if name not in tested}
        for name, body in tested.items():
            key = (body, *(helpers.get(callee) for callee in re.findall(r"@[\w.]+", body)))
            try:
                if key not in self.known_calls:
                    self.known_calls[key] = list(self.defined_calls(self.model, name))
            except Unsupported as unknown:
                raise Unfit(f"the model lacks {unknown}") from None
            self.calls += self.known_calls[key]
        if not self.calls:
            raise Unfit("no call is defined")

    def wrapped(self, text):
        ir = self.folder / "wrapped.ll"
        ir.write_text(text)
        return ir

    def on_cpu(self, compiler):
        ir = self.wrapped(wrappers.for_driver(self.source.read_text(), self.calls, self.samples))
        driver = targets.shared_object(INPUTS / "model_driver.c", self.machine, self.drivers)
        return [bits_of(bytes.fromhex(line)) for line in targets.run_on_cpu(self, compiler, ir, [driver]).splitlines()]

    def on_gpu(self, compiler):
        gpu = Gpu(self.weft, targets.gpu_for(self.seed))
        ptx, launch = self.folder / "tested.ptx", self.folder / "launch"
        compiler.to_file(self.wrapped(wrappers.as_kernels(self.source.read_text())), ptx, *gpu.llvm_flags)
        if self.seed % 4 == 0:  # ptxas takes longer than all the rest.
            gpu.assemble(ptx)
        (self.folder / "in.bin").write_bytes(b"".join(self.samples))
        (self.folder / "blank.bin").write_bytes(bytes([UNWRITTEN]) * OUTPUT_SIZE * len(self.calls))
        launch.write_text(wrappers.launch_text(self.calls))
        gpu.interpret(ptx, launch, self.folder)
        output = (self.folder / "out.bin").read_bytes()
        return [bits_of(output[start:start + OUTPUT_SIZE]) for start in range(0, len(output), OUTPUT_SIZE)]

    def as_shader(self, compiler):
        if isinstance(compiler, Llvm):
            return self.on_cpu(compiler)
        text, places = wrappers.as_shader(self.source.read_text(), self.calls, self.samples)
        ir, buffer = self.wrapped(text), self.folder / "out.bin"
        buffer.write_bytes(bytes(max(place.stop for place in places) + 4))
        dispatch = ["--groups", "1,1,1", "--wave-size", 4 << self.seed % 4, "--bind", f"u0={buffer}"]
        if self.target == targets.CPU_SHADER:
            run(self.weft, "run", *compiler.options, "-j1", *dispatch, ir, timeout=3 * self.timeout)
        else:
            container, bitcode, listing = (self.folder / f"tested.{suffix}" for suffix in ("dxil", "bc", "ll"))
            compiler.to_file(ir, container)
            bitcode.write_bytes(bitcode_of(container.read_bytes()))
            run("llvm-dis-14", bitcode, "-o", listing)
            run(Gpu(self.weft).interpreter.with_name("dxil_runtime"), listing, *dispatch, timeout=3 * self.timeout)
        output = buffer.read_bytes()
        return [bits_of(output[place]) for place in places]

    def in_model(self, compiler):
        """A result is None if the optimizer wrote something that the model does not know."""
        optimized = self.folder / "optimized.ll"
        machine = machines.machine_named(targets.CPUS[self.seed % len(targets.CPUS)])
        compiler.to_ir(self.source, optimized, *machine.llvm_flags)
        try:
            model = Model(optimized.read_text(), False, 2)
        except Unsupported:
            return [None] * len(self.calls)

        def result(call):
            try:
                return model.run(call.function, self.samples[call.sample])
            except Unsupported:
                return None
            except Undefined as reason:
                raise Failure(f"{call.function} on sample {call.sample} has become undefined: {reason}") from None
        return list(map(result, self.calls))

    def check(self, compiler):
        way = {targets.NVPTX: self.on_gpu, targets.DXIL: self.as_shader, targets.CPU_SHADER: self.as_shader,
               targets.OPT: self.in_model}.get(self.target, self.on_cpu)
        results = way(compiler)
        if len(results) != len(self.calls):
            raise Failure(f"{len(results)} results for {len(self.calls)} calls")
        for call, actual in zip(self.calls, results):
            if actual and (wrong := wrong_bits(call.expected, actual)):
                first = ((wrong & -wrong).bit_length() - 1) // 8
                start, end = first // 8 * 8, min(first // 8 * 8 + 16, OUTPUT_SIZE)
                raise Failure(f"{call.function} on sample {call.sample} is wrong at byte {first}. From byte {start}:\n"
                              f"  it gives  {spelled(actual, start, end)}\n"
                              f"  the model {spelled(call.expected, start, end)}")
        return {"calls compared": len(results) - results.count(None), "calls beyond the model": results.count(None)}

    def check_with_llvm(self, level):
        self.check(Llvm(level, optimizes=False))

    def shrink(self, fails):
        lines = self.keep_failing_functions(fails).splitlines(True)
        stores = [number for number, line in enumerate(lines) if re.match(r" *(store|call void) ", line)]

        def with_stores(kept):
            return without_dead_code("".join(line for number, line in enumerate(lines)
                                             if number in kept or number not in stores))
        fails(with_stores(minimize(stores, lambda kept: fails(with_stores(kept)))))


class RandomIr(ModelledProgram):
    def generate(self):
        return functions.module(self.seed, 8 if self.dialect.is_shader else 24, self.dialect)


class Idioms(ModelledProgram):
    def generate(self):
        return functions.module(self.seed, 8 if self.dialect.is_shader else 24, self.dialect, functions.IdiomFunction)


class TamedStress(ModelledProgram):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.samples = self.samples[::3]

    def generate(self):
        return stress.tamed_module(self.seed, 6, self.dialect)


class RawStress(IrProgram):
    """It is full of undefined behaviour, so nothing runs it. weft may refuse it, but not fail in any other way."""
    levels_at_once = 6

    @staticmethod
    def levels(target):
        return ["llc"] if target == targets.DXIL else Program.levels(target)  # It is no shader.

    def generate(self):
        text = stress.raw_module(self.seed, 4, "sve" in self.target)
        return text.replace("= frem ", "= fdiv ") if self.target == targets.NVPTX else text

    def check(self, compiler):
        try:
            if self.target == targets.NVPTX:
                gpu = Gpu(self.weft, targets.gpu_for(self.seed))
                compiler.to_file(self.source, self.folder / "tested.ptx", *gpu.llvm_flags)
                gpu.assemble(self.folder / "tested.ptx")
            elif self.target == targets.DXIL:
                compiler.to_file(self.source, self.folder / "tested.ll", "-mtriple=dxil-pc-shadermodel6.3-library")
                run("llvm-as-22", self.folder / "tested.ll")
            else:
                compiler.to_code(self.machine, self.source, self.folder / "tested.o")
        except CompileFailure as failure:
            if not failure.is_refusal:
                raise
            return {"modules refused": 1}
        return {"modules compiled": 1}

    def check_with_llvm(self, level):
        raise NoOpinion("there is no reference to doubt")

    def shrink(self, fails):
        self.keep_failing_functions(fails)
