"""Looks into a case that fails: whose fault it is, how small it can be made, and which pass and rule go wrong first."""

import re
import shlex
import shutil
from dataclasses import dataclass

from fuzzer.compilers import CompileFailure, NoOpinion, compiling
from fuzzer.program import Unfit
from fuzzer.reducers import reduce_text
from harness import ROOT, Failure, Timeout, recorded, run

REDUCING_TIMEOUT = 3  # A reducer makes many programs that never end.
MOST_STEPS = 1 << 24


class Inconclusive(Exception):
    """With a limit, a case fails in another way."""


def kind_of(failure):
    """A reduced case must fail in the same way."""
    if isinstance(failure, CompileFailure):
        return failure.kind
    return "hangs" if isinstance(failure, Timeout) else "is wrong"


def failure_of(check, *arguments):
    try:
        check(*arguments)
    except Failure as failure:
        return failure
    return None


def first_wrong_step(option, fails_with):
    """The least limit that fails, as weft names it. None if the case fails with no such step at all."""
    def fails(limit):
        return fails_with(f"-{option}-bisect-limit={limit}")

    if fails(0):
        return None
    good, bad = 0, 64
    while not fails(bad):
        good, bad = bad, 4 * bad
        if bad > MOST_STEPS:
            return "none: no limit makes it fail"
    while bad - good > 1:
        middle = (good + bad) // 2
        good, bad = (good, middle) if fails(middle) else (middle, bad)
    with recorded() as commands:
        fails(bad)
    named = re.search(r"bisect: \w+ \d+ is (.*)", "".join(command.errors for command in commands))
    return f"{named[1] if named else 'one that weft did not live to name'} (-{option}-bisect-limit={bad})"


@dataclass
class Finding:
    folder: object
    report: str
    is_wefts: bool = True


class Investigation:
    def __init__(self, case, program, failure, seconds):
        self.case, self.program, self.seconds, self.kind = case, program, seconds, kind_of(failure)
        self.compiler, self.best, self.notes = case.compiler_for(program), program.source.read_text(), {}
        self.check = program.check

    def fails(self, compiler):
        failure = failure_of(self.check, compiler)
        return bool(failure) and kind_of(failure) == self.kind

    def accepts(self, text, must_be_defined=False):
        try:
            self.program.adopt(text)
            if not self.fails(self.compiler):
                return False
            if must_be_defined:
                self.program.check_defined(self.case.level)
        except (Unfit, Failure, NoOpinion):
            return False
        self.best = text
        return True

    def reference_is_at_fault(self, failure):
        try:
            theirs = failure_of(self.program.check_with_llvm, self.case.level)
        except NoOpinion as reason:
            self.notes["second opinion"] = f"none: {str(reason).splitlines()[0]}"
            return False
        is_same = bool(theirs) and str(theirs) == str(failure)
        self.notes["second opinion"] = (
            "LLVM's code fails in the very same way, so the generator, the reference or the emulator is at fault"
            if is_same else f"LLVM's code fails too, in another way: {theirs}" if theirs else "LLVM's code is right")
        return is_same

    def reduce_source(self):
        program = self.program
        if not program.reducer or not self.seconds:
            return
        before, middle, after = program.focus()
        program.timeout = program.timeout if self.kind == "hangs" else REDUCING_TIMEOUT
        if self.accepts(self.best, must_be_defined=True):
            reduce_text(program.reducer, middle, program.suffix,
                        lambda text: self.accepts(before + text + after, must_be_defined=True), self.seconds)
        else:
            self.notes["reduction"] = f"{program.reducer} was not run, since the program may be undefined as it is"
        program.adopt(self.best)

    def reduce_compile_failure(self, failure):
        """Here only the IR matters, and not whether it is defined. Returns the reduced file."""
        ir, usual = self.program.folder / "failing.ll", len(self.compiler.flags)
        words = [str(ir) if word == str(failure.ir) else word for word in failure.words]
        self.check = lambda compiler: compiling(lambda: run(*words, *compiler.flags[usual:]), ir)
        best = failure.ir.read_text() if failure.ir.suffix == ".ll" else run("llvm-dis-22", failure.ir, "-o", "-")

        def accepts(text):
            nonlocal best
            ir.write_text(text)
            if is_failing := self.fails(self.compiler):
                best = text
            return is_failing
        reduce_text("llvm-reduce", best, ".ll", accepts, self.seconds)
        ir.write_text(best)
        return ir

    def rules_that_matter(self):
        """A limit also stops the rules that spell out what a target lacks. This leaves out one rule at a time."""
        with recorded() as commands:
            self.fails(self.compiler.with_flags("-count-rules"))
        fired = re.findall(r"^ *\d+ +([\w.-]+)$", "".join(command.errors for command in commands), re.M)
        outcomes = {rule: failure_of(self.check, self.compiler.with_flags(f"-disable-rules={rule}")) for rule in fired}
        if culprits := [rule for rule, failure in outcomes.items() if not failure]:
            return f"perhaps {' or '.join(culprits)}: it passes with -disable-rules={culprits[0]}"
        needed = [rule for rule, failure in outcomes.items() if kind_of(failure) != self.kind]
        return "none that can be left out" + f"; it cannot do without {', '.join(needed)}" * bool(needed)

    def bisect(self):
        def fails_with(flag):
            failure = failure_of(self.check, self.compiler.with_flags(flag))
            if failure and kind_of(failure) != self.kind:
                raise Inconclusive(f"unknown: with {flag} it {kind_of(failure)}")
            return bool(failure)

        for option, what in (("opt", "pass"), ("rule", "rule")):
            try:
                step = first_wrong_step(option, fails_with) or f"none: it fails without any optional {what}"
            except Inconclusive as reason:
                step = self.rules_that_matter() if option == "rule" else str(reason)
            self.notes[f"first wrong {what}"] = step

    def run(self):
        program, folder = self.program, self.program.folder
        shutil.copy(program.source, original := folder / f"original{program.suffix}")
        program.shrink(self.accepts)
        program.adopt(self.best)
        failure, reduced, is_wefts = failure_of(self.check, self.compiler), program.source, True
        if not failure:
            return Finding(folder, "It fails only at times.\n")
        if isinstance(failure, CompileFailure):
            reduced = self.reduce_compile_failure(failure)
        elif is_wefts := not self.reference_is_at_fault(failure):
            self.reduce_source()
        if is_wefts:
            self.bisect()
        # The last run leaves the files that the commands need.
        with recorded() as commands:
            program.adopt(self.best)
            failure = failure_of(self.check, self.compiler) or failure
        (folder / "commands").write_text("".join(
            f"(cd {shlex.quote(str(command.cwd))} && {shlex.join(command.words)})\n" if command.cwd
            else f"{shlex.join(command.words)}\n" for command in commands))
        sizes = [len(path.read_text().splitlines()) for path in (reduced, original)]
        notes = {"reduced case": f"{reduced}, {sizes[0]} lines from {sizes[1]}", **self.notes,
                 "commands": folder / "commands",
                 "replay": shlex.join([str(ROOT / "tests/random/fuzz.py"), "--weft", program.weft, str(self.case)])}
        return Finding(folder, "".join([f"{failure}\n", *(f"{name}: {note}\n" for name, note in notes.items())]),
                       is_wefts)


def investigate(case, weft, keep, seconds):
    """None if the case passes. Otherwise its folder stays, with the report in it. Raises Unfit."""
    folder = keep / case.folder_name
    program = case.new_program(weft, folder, keep / "drivers")
    if not (failure := failure_of(program.check, case.compiler_for(program))):
        shutil.rmtree(folder)
        return None
    finding = Investigation(case, program, failure, seconds).run()
    finding.report = f"{case} {kind_of(failure)}\n{finding.report}"
    (folder / "report").write_text(finding.report)
    return finding
