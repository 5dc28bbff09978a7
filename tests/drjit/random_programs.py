"""Random Dr.Jit programs, named by their seeds. They mix types under nested control flow, with nothing undefined."""

import random

import drjit as dr
from drjit.llvm import Bool, Float, Float16, Float64, Int32, Int64, UInt32, UInt64

INTEGERS = [Int32, UInt32, Int64, UInt64]
FLOATS = [Float16, Float, Float64]
KINDS = [Bool, *INTEGERS, *FLOATS]
TABLE_SIZE = 32


class Writer:
    """Dr.Jit may trace a body twice, so each has a seed of its own."""

    def __init__(self, seed, tables, sums, values):
        self.random, self.tables, self.sums, self.values = random.Random(seed), tables, sums, list(values)

    def pick(self, kind):
        if kind is not Bool and self.random.random() < 0.15:
            return kind(self.random.choice([0.5, -2, 3, 0.1] if kind in FLOATS else [1, 3, 8, 255, 65536, 2**31 - 1]))
        return self.variable(kind)

    def variable(self, kind):
        candidates = [value for value in self.values if type(value) is kind]
        return self.random.choice(candidates[-3:] if self.random.random() < 0.7 else candidates)

    def index(self):
        return self.variable(UInt32) % TABLE_SIZE

    def convert(self, kind):
        x = self.variable(self.random.choice(KINDS))
        if type(x) in FLOATS and kind in INTEGERS:
            x = dr.select(dr.abs(x) < 60000, x if dr.is_signed_v(kind) else dr.abs(x), 1)
        return kind(x)

    def operations(self, kind):
        x, y = self.variable(kind), self.pick(kind)
        if kind is Bool:
            other = self.random.choice(KINDS[1:])
            a, b = self.variable(other), self.pick(other)
            return [lambda: x & y, lambda: x | y, lambda: x ^ y, lambda: ~x, lambda: a < b, lambda: a <= b,
                    lambda: a == b, lambda: a != b, lambda: a > b, lambda: a >= b]
        common = [lambda: x + y, lambda: x - y, lambda: x * y, lambda: -x, lambda: x & self.variable(Bool)]
        if kind is Float16:  # LLVM 22 calls a library for some of the rest.
            return [*common, lambda: x / y, lambda: dr.abs(x)]
        if kind in FLOATS:
            def without_negative_zero(value):
                return dr.select(value == 0, 0, value)
            return [*common, lambda: x / y, lambda: dr.abs(x), lambda: dr.sqrt(dr.abs(x)), lambda: dr.floor(x),
                    lambda: dr.round(x), lambda: dr.fma(x, y, self.pick(kind)),
                    lambda: without_negative_zero(dr.minimum(x, y)), lambda: without_negative_zero(dr.maximum(x, y))]
        shift = y & (8 * dr.itemsize_v(kind) - 1)
        return [*common, lambda: x & y, lambda: x | y, lambda: x ^ y, lambda: ~x, lambda: x << shift,
                lambda: x // ((y & 0x7ff0) | 5), lambda: x % ((y & 0xff) | 1), lambda: dr.minimum(x, y),
                lambda: dr.maximum(x, y), lambda: x | self.variable(Bool), lambda: dr.popcnt(x), lambda: dr.lzcnt(x),
                lambda: x >> shift, lambda: dr.tzcnt(x), lambda: dr.brev(x),
                lambda: dr.mul_hi(x, y) if dr.itemsize_v(kind) == 4 else x + 1]

    def compute(self):
        kind = self.random.choice([Bool, *KINDS])
        general = [lambda: self.convert(kind), lambda: self.convert(kind), lambda: self.convert(kind),
                   lambda: dr.select(self.variable(Bool), self.variable(kind), self.pick(kind)),
                   lambda: dr.gather(kind, self.tables[kind], self.index(), self.variable(Bool))]
        self.values.append(self.random.choice(self.random.choice([general, self.operations(kind)]))())

    def scatter(self):
        kind = self.random.choice(INTEGERS)
        dr.scatter_add(self.sums[kind], self.variable(kind), self.index(), self.variable(Bool),
                       mode=self.random.choice([dr.ReduceMode.Direct, dr.ReduceMode.Local]))

    def body(self, kinds, depth):
        seed = self.random.random()

        def run(*values):
            inner = Writer(seed, self.tables, self.sums, values)
            inner.write(inner.random.randint(3, 14), depth + 1)
            return tuple(kind(inner.variable(kind)) for kind in kinds)
        return run

    def nest(self, depth):
        state, kinds = tuple(kind(self.variable(kind)) for kind in KINDS), self.random.sample(KINDS, 3)
        shape = self.random.choice(["if", "while", "switch"])
        if shape == "if":
            self.values += dr.if_stmt(state, self.variable(Bool), self.body(kinds, depth), self.body(kinds, depth))
        elif shape == "switch":
            self.values += dr.switch(self.index() % 3, [self.body(kinds, depth) for _ in range(3)], *state)
        else:
            step = self.body(KINDS, depth)
            self.values += dr.while_loop((self.index() % 4, *state), lambda left, *_: left > 0,
                                         lambda left, *rest: (left - 1, *step(*rest)))[1:]

    def write(self, count, depth):
        for _ in range(count):
            chance = self.random.random()
            if chance < 0.06 and depth < 2:
                self.nest(depth)
            elif chance > 0.97:
                self.scatter()
            else:
                self.compute()


def numbers(generator, kind, size):
    if kind is Bool:
        return Bool([generator.random() < 0.5 for _ in range(size)])
    if kind in FLOATS:
        return kind([generator.uniform(-9, 9) * generator.choice([0, 1, 1, 1, 100]) for _ in range(size)])
    bits = 8 * dr.itemsize_v(kind)
    least = -2 ** (bits - 1) if dr.is_signed_v(kind) else 0
    shifts = generator.choices([0, bits // 2, bits - 3], k=size)
    return kind([(generator.getrandbits(bits) + least) >> shift for shift in shifts])


def run(seed, size):
    generator = random.Random(seed)
    tables = {kind: numbers(generator, kind, TABLE_SIZE) for kind in KINDS}
    sums = {kind: kind([0] * TABLE_SIZE) for kind in INTEGERS}
    writer = Writer(seed, tables, sums, [numbers(generator, kind, size) for kind in KINDS])
    writer.write(50, 0)
    return [*writer.values[-20:], *sums.values()]


class Programs(dict):
    def __missing__(self, seed):
        return lambda size: run(int(seed), size)


PROGRAMS = Programs()
