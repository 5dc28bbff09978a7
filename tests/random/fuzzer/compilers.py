"""weft at one level, and LLVM in its place, for a second opinion. Both turn IR into whatever a target runs."""

import re
from dataclasses import dataclass, replace

from harness import VERIFY, Failure, recorded, run

# In the order in which programs take them, so that each gets unlike ones.
LEVELS = ("O2", "llc", "O3", "O0", "Os", "O1")


class CompileFailure(Failure):
    """`words` is the command that failed, and `ir` its input, if that is IR."""

    def __init__(self, failure, command, ir):
        super().__init__(str(failure))
        self.words, self.errors, self.ir = command.words, command.errors, ir
        self.is_refusal = str(failure).startswith("status 1 ") and "error: " in self.errors \
            and "weft itself" not in self.errors and "Sanitizer" not in self.errors

    @property
    def kind(self):
        """What stays the same as its input shrinks."""
        message = re.search(r"error: (.*)", self.errors)
        text = re.sub(r"'[^']*'|[%@][\w.]+|\d+", "_", message[1]) if message else str(self).partition(" from: ")[0]
        return f"does not compile: {text.partition(': /')[0][:160]}"


def compiling(action, ir):
    """Tells a failure of the compiler from one of the tools that check its output."""
    with recorded() as commands:
        try:
            return action()
        except Failure as failure:
            if str(ir) in commands[-1].words and " ".join(commands[-1].words[:2]) in str(failure):
                raise CompileFailure(failure, commands[-1], ir) from None
            raise


@dataclass(frozen=True)
class Weft:
    path: str
    level: str
    flags: tuple = ()

    def with_flags(self, *flags):
        return replace(self, flags=(*self.flags, *flags))

    @property
    def options(self):
        return [f"-{self.level.replace('llc', 'O2')}", *VERIFY, *self.flags]

    @property
    def words(self):
        return [self.path, *["llc"] * (self.level == "llc"), *self.options]

    def to_code(self, machine, ir, output):
        compiling(lambda: machine.compile(*self.words, *machine.llvm_flags, "-relocation-model=pic", ir, output=output),
                  ir)

    def to_file(self, ir, output, *flags):
        compiling(lambda: run(*self.words, *flags, ir, "-o", output), ir)

    def to_ir(self, ir, output, *flags):
        compiling(lambda: run(self.path, "opt", *self.options, *flags, "-S", ir, "-o", output), ir)

    def run_in_memory(self, ir, objects, timeout):
        return run(self.path, "lli" if self.level == "llc" else "run", *self.options,
                   *(f"-extra-object={obj}" for obj in objects), ir, timeout=timeout)


class NoOpinion(Exception):
    """LLVM cannot compile the program."""


@dataclass(frozen=True)
class Llvm:
    """`level` chooses the front end's IR, as it does for weft."""
    level: str
    optimizes: bool

    def to_file(self, ir, output, *flags, back_end_flags=()):
        optimized = output.with_suffix(".llvm.ll")
        self.to_ir(ir, optimized, *flags, level="-O2" if self.optimizes else "-O0")
        self.call("llc-22", "-O2" if self.optimizes else "-O0", *flags, *back_end_flags, optimized, "-o", output)

    def to_code(self, machine, ir, output):
        form = "asm" if output.suffix == ".s" else "obj"
        self.to_file(ir, output, *machine.llvm_flags,
                     back_end_flags=[*machine.reference_flags, "-relocation-model=pic", f"-filetype={form}"])

    def to_ir(self, ir, output, *flags, level="-O2"):
        self.call("opt-22", level, *flags, "-S", ir, "-o", output)

    @staticmethod
    def call(*words):
        try:
            run(*words, timeout=60)
        except Failure as failure:
            raise NoOpinion(str(failure)) from None
