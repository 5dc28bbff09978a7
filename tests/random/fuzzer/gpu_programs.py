"""CUDA kernels, which are compared with their build for the host, and HLSL shaders, which have a model."""

import shutil

import kernel_source
import kernels
import machines
import shaders
from fuzzer import targets
from fuzzer.c_programs import TRAPS, WARNINGS
from fuzzer.compilers import Llvm, NoOpinion
from fuzzer.program import Program, Unfit, minimize
from harness import ROOT, Failure, run
from nvptx import Gpu
from shader_source import Shader


class Kernel(Program):
    suffix, reducer, levels_at_once = ".cu", "cvise", 3
    orders, cflags, host_flags = (False, True), ["-ffp-contract=off"], []

    @property
    def seeds(self):
        return [self.seed % 2**31]

    def generate(self):
        return f'#include "kernel_support.h"\n{kernel_source.kernel_text(*self.seeds)}'

    def workload(self):
        return kernels.threads_workload(self.seeds)

    def run_on_host(self, *flags):
        shim = targets.shared_object(ROOT / "tests/cuda/Inputs/host.c", self.machine, self.drivers)
        self.program.run_on_host(shim, *self.host_flags, *flags)

    def prepare(self):
        self.gpu = Gpu(self.weft, targets.gpu_for(self.seed))
        self.program = kernels.new_program(self.source, self.workload(), self.seeds, *self.cflags)
        try:
            self.run_on_host()
            self.program.workload.results(self.folder / "host")
            self.ir = self.gpu.front_end(self.source, self.folder / "input.ll", *self.program.cflags)
        except Failure as failure:
            raise Unfit(str(failure)) from None

    def check(self, compiler):
        ir, ptx = self.ir, self.folder / "tested.ptx"
        if compiler.level == "llc":
            ir = self.folder / "optimized.ll"
            run("opt-22", "-O3", *self.gpu.llvm_flags, "-S", self.ir, "-o", ir)
        compiler.to_file(ir, ptx, *self.gpu.llvm_flags)
        self.gpu.assemble(ptx)
        for reverse in self.orders:
            self.gpu.interpret(ptx, self.program.launch, self.folder / "results", reverse)
            self.program.workload.compare(self.folder / "results", self.folder / "host")
        return {}

    def check_defined(self, level):
        """The interpreter objects to stray accesses and unset registers, and its two orders show a race."""
        for optimizes in (False, True):
            self.check(Llvm(level, optimizes))
        self.run_on_host(*WARNINGS, *TRAPS)
        self.program.workload.compare(self.folder / "results", self.folder / "host")


class CsmithKernel(Kernel):
    suffix, orders, cflags, host_flags = ".c", (False,), ["-I/usr/include/csmith"], kernels.COUNT_STEPS

    def generate(self):
        return kernels.csmith_text(self.folder, *self.seeds)

    def workload(self):
        return kernels.csmith_workload(self.seeds)


class RandomShader(Program):
    """Its model is made with its statements, so it shrinks by losing those, and no reducer sees its text."""
    suffix = ".hlsl"

    @staticmethod
    def levels(target):
        return Program.levels(targets.DXIL)

    def generate(self):
        self.shader = Shader(self.seed)
        return self.shader.text()

    def prepare(self):
        self.runner = shaders.shader_runner.Runner(self.weft, shaders.case_of(self.shader, self.source), self.folder)

    def check(self, compiler):
        runner, target = self.runner, self.target
        if target == targets.DXIL:
            runner.dxil(compiler.words, "-o")
            if shutil.which("dxv"):
                run("dxv", self.folder / "shader.dxil")
        elif target == targets.NVPTX:
            gpu, ptx = Gpu(self.weft, targets.gpu_for(self.seed)), self.folder / "shader.ptx"
            run(*compiler.words, *gpu.llvm_flags, *runner.source_flags, "-o", ptx)
            gpu.assemble(ptx)
            runner.launch([gpu.interpreter, *["--reverse"] * (self.seed // 2 % 2)], ptx)
        else:
            cpus = [cpu for cpu in machines.X86_CPUS if cpu in machines.host_features()] or ["generic"]
            runner.dispatch([self.weft, "run", *compiler.options, f"-mcpu={cpus[self.seed % len(cpus)]}", "-j2",
                             *runner.source_flags], 4 << self.seed // 2 % 4)
        return {}

    def check_with_llvm(self, level):
        raise NoOpinion("LLVM does not compile these shaders; `shaders.py --dxc` tests the model with DXC")

    def shrink(self, fails):
        for block in self.shader.blocks[::-1]:
            def fails_with(statements, block=block):
                before, block[:] = self.shader.text(), statements
                if self.shader.text() == before or fails(self.shader.text()):
                    kept[:] = statements
                block[:] = kept
                return kept == statements
            kept = list(block)
            if kept and not fails_with([]):
                minimize(kept, fails_with)
