"""Programs in C, for CPUs and the JIT, which are compared with clang's unoptimized code."""

import re

import block_source
import blocks
import ir_signature_source
import loops
import signatures
from fuzzer import targets
from fuzzer.compilers import Llvm
from fuzzer.program import INPUTS, Program, Unfit, minimize
from harness import FRONT_END_ONLY, Failure, run

# What a reducer could bring in, and a run might not show.
WARNINGS = [f"-Werror={name}" for name in (
    "uninitialized", "sometimes-uninitialized", "return-type", "implicit-int", "implicit-function-declaration",
    "int-conversion", "incompatible-pointer-types", "strict-prototypes", "format", "unsequenced",
    "return-stack-address",
    "array-bounds", "pointer-integer-compare", "pointer-to-int-cast", "int-to-pointer-cast")]
TRAPS = ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-trap=all", "-fno-sanitize=alignment,function",
         "-ftrivial-auto-var-init=pattern"]


class CProgram(Program):
    """`objects` are linked with the tested code, which must then print `expected`, unless that is None."""
    suffix, reducer = ".c", "cvise"
    tested_flags, objects, expected = (), (), None

    @property
    def clang(self):
        return ["clang-22", *self.machine.clang_flags, "-ffp-contract=off", "-I/usr/include/csmith"]

    def driver(self, name):
        return targets.shared_object(INPUTS / f"{name}.c", self.machine, self.drivers)

    def reference_object(self, *flags):
        run(*self.clang, "-w", *flags, "-c", self.source, "-o", self.folder / "reference.o")
        return self.folder / "reference.o"

    def prepare(self):
        for ir in self.folder.glob("*.bc"):
            ir.unlink()
        try:
            self.build_reference()
        except Failure as failure:
            raise Unfit(str(failure)) from None

    def build_reference(self, *flags):
        raise NotImplementedError

    def ir(self, level):
        """The back end alone gets what LLVM's optimizer writes."""
        path = self.folder / {"O0": "unoptimized.bc", "llc": "optimized.bc"}.get(level, "input.bc")
        try:
            if level == "llc" and not path.exists():
                run("opt-22", "-O2", self.ir("O2"), "-o", path)
            elif not path.exists():
                run(*self.clang, "-w", "-O0" if level == "O0" else "-O2", *self.tested_flags, *FRONT_END_ONLY,
                    self.source, "-o", path)
        except Failure as failure:
            raise Unfit(str(failure)) from None
        return path

    def check(self, compiler):
        output = targets.run_on_cpu(self, compiler, self.ir(compiler.level), self.objects)
        if self.expected not in (None, output):
            raise Failure(f"it prints {output[:500]!r}, not {self.expected[:500]!r}")
        return {}

    def check_defined(self, level):
        """The reference traps at what is undefined, and finds a pattern in variables that were never set."""
        run(*self.clang, *WARNINGS, *self.tested_flags, "-fsyntax-only", self.source)
        expected = self.expected
        self.build_reference(*TRAPS)
        if self.expected != expected:
            raise Unfit("it prints what was never set")
        self.check(Llvm(level, optimizes=True))


class Csmith(CProgram):
    levels_at_once = 3

    def generate(self):
        # csmith points at packed members, and what goes through such a pointer traps on Hexagon.
        return run("csmith", *["--no-packed-struct"] * (self.target in targets.HEXAGON), "--no-argc", "--seed",
                   self.seed % 2**31, cwd=self.folder)

    def build_reference(self, *flags):
        self.machine.link(self.reference_object("-O0", *flags), "-lm", "-o", self.folder / "reference")
        self.expected = self.machine.run(self.folder / "reference", timeout=3 if flags else 1)  # Some never end.

    def check_defined(self, level):
        super().check_defined(level)
        run("clang-22", "-w", "-I/usr/include/csmith", "-fsanitize=address", "-fuse-ld=lld", self.source, "-o",
            self.folder / "sanitized")
        run(self.folder / "sanitized", timeout=self.timeout)


class DrivenProgram(CProgram):
    """Many functions, compiled once more with -DREFERENCE, and a driver that compares the two copies."""
    COUNT = 20
    FUNCTION = re.compile(r"^(?:static )?uint64_t (?:NAME\()?k\d+[^{]*\{(.*?)\}\n+"
                          r"(?=(?:static )?uint64_t (?:NAME\()?k\d|const [\w ]+ NAME|void \*const NAME)",
                          re.M | re.S)
    STUB = " return 0; "

    def build_reference(self, *flags):
        # An overflow there only sets a trial aside.
        flags = [*flags, "-fno-sanitize=signed-integer-overflow", "-ftrapv", *self.reference_flags]
        self.objects = [self.reference_object("-O0", "-DREFERENCE", *flags), self.driver(self.driver_name)]

    def shrink(self, fails):
        """The others keep their places, by which the driver seeds its data."""
        text = self.source.read_text()

        def with_bodies(kept):
            return self.FUNCTION.sub(lambda match: match[0] if match.start() in kept
                                     else match[0].replace(match[1], self.STUB), text)
        minimize([match.start() for match in self.FUNCTION.finditer(text)], lambda kept: fails(with_bodies(kept)))

    def focus(self):
        text = self.source.read_text()
        bodies = [match for match in self.FUNCTION.finditer(text) if match[1] != self.STUB]
        start, end = bodies[0].start(1), bodies[-1].end(1)
        return text[:start] + "\n", text[start:end], "\n" + text[end:]


class Loops(DrivenProgram):
    kind = ""
    expected, reference_flags = f"{DrivenProgram.COUNT} loops agree\n", ["-ftrapv-handler=skip_trial"]

    @property
    def driver_name(self):
        return loops.KINDS[self.kind][1]

    def generate(self):
        return loops.KINDS[self.kind][0](self.seed, self.COUNT)

    def flags(self):
        return loops.setting_for(self.kind, self.target, self.seed)[1:]


LOOPS = {kind: type(kind, (Loops,), {"kind": kind}) for kind in loops.KINDS}


class Blocks(DrivenProgram):
    driver_name, expected, reference_flags = "block_driver", f"{DrivenProgram.COUNT} blocks agree\n", []

    def generate(self):
        return block_source.program(self.seed, self.COUNT)

    def flags(self):
        return blocks.SETTINGS[self.seed % len(blocks.SETTINGS)][1:]


class Signatures(CProgram):
    """The driver fails at a wrong value. The count of checks is compared only until the program shrinks."""
    COUNT = 20
    tested_flags = ["-DWEFT_SIDE"]
    # A signature starts at the first of these and ends at the next, or at the second. The third calls it.
    START, END, CALL = r".*OURS\(callee(\d+)\)\(", r"void OURS\(call_all", "    OURS(caller{})();\n"

    def generate(self):
        text, checks = signatures.program(self.seed, self.COUNT, self.machine)
        self.expected = f"{checks}\n"
        return text

    def build_reference(self, *flags):
        self.objects = [self.reference_object("-O1", *flags), self.driver("signature_driver")]

    def shrink(self, fails):
        text, self.expected = self.source.read_text(), None
        starts = [match.start() for match in re.finditer(f"^(?:{self.START}|{self.END})", text, re.M)]

        def with_signatures(kept):
            ending = text[starts[-1]:]
            for number in set(range(self.COUNT)) - set(kept):
                ending = ending.replace(self.CALL.format(number), "")
            return "".join([text[:starts[0]], *(text[starts[number]:starts[number + 1]] for number in kept), ending])
        minimize(range(self.COUNT), lambda kept: fails(with_signatures(kept)))


class IrSignatures(Signatures):
    """Types that C cannot spell. The source is a pattern for both sides, so no reducer can read it."""
    suffix, reducer = ".ll.in", None
    START, END, CALL = r"@callee(\d+)\.name = ", "define void @OURS_call_all", "call void @OURS_caller{}()\n"

    def generate(self):
        text, checks = ir_signature_source.program(self.seed, self.COUNT)
        self.expected = f"{checks}\n"
        return text

    def build_reference(self, *flags):
        for ours, theirs in (("weft", "llvm"), ("llvm", "weft")):
            text = self.source.read_text().replace("OURS", ours).replace("THEIRS", theirs)
            (self.folder / f"{ours}.ll").write_text(text)
        run("llc-22", "-O1", *self.machine.llvm_flags, "-relocation-model=pic", "-filetype=obj",
            self.folder / "llvm.ll",
            "-o", self.folder / "reference.o")
        self.objects = [self.folder / "reference.o", self.driver("signature_driver")]

    def ir(self, level):
        return self.folder / "weft.ll"
