"""Shares CPU time among generators, then among families of targets, then among targets, and counts what was run."""

import zlib
from collections import Counter, defaultdict

from fuzzer import targets
from fuzzer.cases import GENERATORS, Case
from fuzzer.compilers import LEVELS

SEEDS_PER_RUN = 10**8
GUESSED_SECONDS = 0.5  # Charged for a program until its cost is known.


class Schedule:
    """The nth program of a generator and target depends only on the seed. How many are reached depends on time."""

    def __init__(self, seed, generators, wanted_targets, levels):
        self.seed, self.levels = seed, {}
        for generator in generators:
            for target, program in GENERATORS[generator].programs.items():
                own = [level for level in program.levels(target) if level in levels]
                if own and target in wanted_targets and (generator == "stress" or targets.can_run(target)):
                    self.levels[generator, target] = own
        self.seconds, self.programs, self.cases = Counter(), Counter(), Counter()
        self.counts = defaultdict(Counter)

    def charge(self, generator, target, seconds):
        for key in (generator, (generator, "family", targets.family(target)), (generator, target)):
            self.seconds[key] += seconds

    def next_cases(self):
        """Those of one program."""
        def need(pair):
            generator, target = pair
            return (self.seconds[generator] / GENERATORS[generator].share,
                    self.seconds[generator, "family", targets.family(target)], self.seconds[pair], stream(pair))

        def stream(pair):
            return zlib.crc32(f"{self.seed} {pair}".encode())

        generator, target = pair = min(self.levels, key=need)
        self.charge(generator, target, GUESSED_SECONDS)
        number = stream(pair) % (SEEDS_PER_RUN // 2) + self.programs[pair]
        self.programs[pair] += 1
        levels = self.levels[pair]
        count = min(len(levels), GENERATORS[generator].programs[target].levels_at_once)
        # The skip every seventh program keeps levels from pairing off with what else the seed chooses.
        first = count * (number + number // 7 * 2)
        return [Case(generator, target, levels[(first + step) % len(levels)], self.seed * SEEDS_PER_RUN + number)
                for step in range(count)]

    def note(self, program, checked, counts, seconds):
        self.charge(program.generator, program.target, seconds - GUESSED_SECONDS)
        self.cases.update(case[:3] for case in checked)
        self.counts[program.generator].update(counts)

    def table(self, heading, index, rows, columns):
        totals = Counter()
        for case, count in self.cases.items():
            totals[case[index[0]], case[index[1]]] += count
        possible = {(case[index[0]], case[index[1]]) for pair, levels in self.levels.items()
                    for case in ((*pair, level) for level in levels)}
        rows = [row for row in rows if any((row, column) in possible for column in columns)]
        columns = [column for column in columns if any((row, column) in possible for row in rows)]
        lines = [[heading, *columns], *([row, *(str(totals[row, column]) if (row, column) in possible else "-"
                                                for column in columns)] for row in rows)]
        return "\n".join(f"{line[0]:15}" + "".join(f"{cell:>{max(len(column), 4) + 1}}"
                                                   for cell, column in zip(line[1:], columns)) for line in lines)

    def coverage(self):
        possible = sum(map(len, self.levels.values()))
        details = [f"{generator:15}{self.seconds[generator]:6.0f} CPU-seconds, "
                   f"{sum(count for pair, count in self.programs.items() if pair[0] == generator)} programs"
                   + "".join(f", {count} {what}" for what, count in self.counts[generator].items() if count)
                   for generator in GENERATORS if generator in self.counts]
        return "\n\n".join([self.table("cases", (1, 0), targets.ALL, GENERATORS),
                            self.table("cases", (0, 2), GENERATORS, sorted(LEVELS)), "\n".join(details),
                            f"{len(self.cases)} of {possible} combinations of generator, target and level were run"])
