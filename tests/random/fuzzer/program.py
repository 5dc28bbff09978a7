"""What the fuzzer needs of a random program, whatever its language."""

from pathlib import Path

from fuzzer import targets
from fuzzer.compilers import LEVELS, Llvm

INPUTS = Path(__file__).resolve().parent.parent / "Inputs"


class Unfit(Exception):
    """The program has no reference result: it is undefined, or does not end. That says nothing about weft."""


def minimize(items, fails):
    """Leaves out ever smaller runs of items, as long as `fails` holds for the rest."""
    items, step = list(items), len(items)
    while step > 1:
        step = (step + 1) // 2
        for start in reversed(range(0, len(items), step)):
            rest = items[:start] + items[start + step:]
            if rest and fails(rest):
                items = rest
    return items


class Program:
    """It works in `folder`, and `source` is the file that reduction shrinks."""
    suffix = ""
    reducer = None  # `llvm-reduce` or `cvise`, for after `shrink`.
    levels_at_once = 2  # More, where the reference costs more than a check.

    def __init__(self, weft, target, seed, folder, drivers):
        self.weft, self.target, self.seed, self.folder, self.drivers = weft, target, seed, folder, drivers
        self.machine, self.source = targets.machine_for(target, seed), folder / f"case{self.suffix}"
        self.timeout = 20

    @staticmethod
    def levels(target):
        """Only CPUs and PTX have a back end that can run alone."""
        return [level for level in LEVELS if level != "llc" or target in (*targets.CPUS, targets.JIT, targets.NVPTX)]

    def generate(self):
        """Returns the text, which depends only on the seed and the target."""
        raise NotImplementedError

    def adopt(self, text):
        self.source.write_text(text)
        self.prepare()

    def prepare(self):
        """Finds what `source` must do, without weft, or raises Unfit."""

    def flags(self):
        """For weft, beside the level."""
        return ()

    def check(self, compiler):
        """Raises Failure unless the compiled program does what it must. Returns counts of what was compared."""
        raise NotImplementedError

    def check_with_llvm(self, level):
        self.check(Llvm(level, optimizes=True))

    def check_defined(self, level):
        """Raises Unfit or Failure if a reduced program may have become undefined in a way that `prepare` misses."""

    def shrink(self, fails):
        """Leaves out large parts, which keeps a program defined. `fails` adopts a text and checks it."""

    def focus(self):
        """The text in three pieces, of which the reducer may change the second."""
        return "", self.source.read_text(), ""
