"""Random functions `void f(ptr in, ptr out)`: expressions under branches and loops, and stores of their values."""

import random

from ir import idioms
from ir.expressions import I1, I32, POINTER, Expressions, Value
from ir.model import OUTPUT_SIZE
from ir.syntax import Type, integer

MOST_TRIPS = 16
MOST_LINES = 120
IDIOMS_PER_FUNCTION = 16
OUT = Value(POINTER, "%out")
INTEGER_STEPS = "add add add sub mul and or xor smin smax umin umax".split()
FLOAT_STEPS = "fadd fadd fsub minnum maxnum minimum".split()


class Function(Expressions):
    def __init__(self, rng, dialect, declarations):
        super().__init__(rng, dialect, declarations)
        self.used, self.label, self.depth = 0, "entry", rng.choice([1, 2, 2, 3, 3, 4])
        self.allocas = []

    def start_block(self, label):
        self.lines.append(f"{label}:")
        self.label = label

    def jump(self, label):
        self.lines.append(f"  br label %{label}")
        return self.label

    def some_value(self):
        shape = self.shape if self.chance(0.8) else I1
        return self.value(shape if self.chance(0.25) else self.some_type(shape), self.depth)

    def reserve(self, size, alignment):
        """A new place in `out`, or None if it is full."""
        start = -(-self.used // alignment) * alignment
        if start + size > OUTPUT_SIZE:
            return None
        self.used = start + size
        return self.offset(OUT, start)

    def storable(self, value):
        kind = value.type
        if self.dialect.is_shader:
            value = self.convert(value, kind.of(integer(-(-kind.bits // 32) * 32)))
            words = value.type.bits * (kind.lanes or 1) // 32
            return self.emit(stored := Type("i32", 32, words * (words > 1)), f"bitcast {value} to {stored}")
        if kind.bits in (8, 16, 32, 64) or not (kind.is_scalable or self.chance(0.7)):
            return value
        return self.convert(value, kind.of(integer(max(8, 1 << (kind.bits - 1).bit_length()))))

    def store(self, value):
        value = self.storable(value)
        kind, roll = value.type, self.rng.random()
        size, is_usual = -(-kind.bits * self.lane_count(kind) // 8), kind.bits in (8, 16, 32, 64)
        alignment = kind.bits // 8 if is_usual else 1
        if kind.lanes and size & size - 1 == 0 and not self.counter and not kind.is_scalable and self.chance(0.5):
            alignment = min(size, 128)
        is_indexed = self.counter and is_usual and not kind.lanes
        if not (address := self.reserve(size * MOST_TRIPS if is_indexed else size, alignment)):
            return
        if is_indexed:
            address = self.address(address, kind.name, self.counter)
        if roll > 0.15 or not (kind.lanes and is_usual) or self.dialect.is_shader:
            self.lines.append(f"  store {value}, {address}, align {alignment}")
            return
        name, overloads = "masked.store", [kind, POINTER]
        if roll < 0.04:
            indices = self.frozen(self.leaf(self.some_integer_type(kind)))
            address = self.address(address, kind.name, self.bounded(indices, 1 << kind.lanes.bit_length() - 1))
            name, overloads, alignment = "masked.scatter", [kind, address.type], kind.bits // 8
        elif roll < 0.07 and not kind.is_scalable:
            name, overloads, alignment = "masked.compressstore", [kind], kind.bits // 8
        self.call("void", name, overloads, value, (address.type, f"align {alignment} {address.name}"), self.mask(kind))

    def scalar_condition(self):
        """Often about a value in the pool, so that the arms have something to learn from it."""
        scalars = [value for value in self.pool if not value.type.lanes and value.type.bits > 1]
        if scalars and self.chance(0.5):
            subject = self.rng.choice(scalars)
            return self.frozen(self.compare(subject, self.operand(subject.type, 0)))
        return self.frozen(self.value(I1, min(self.depth, 2)))

    def phi(self, kind, incoming):
        return self.emit(kind, f"phi{self.flags('phi', kind)} {kind} "
                         + ", ".join(f"[ {value.name}, %{label} ]" for value, label in incoming))

    def choice(self, nesting):
        """A triangle, a diamond or a switch, with phis where they join."""
        kinds = [self.some_type(self.shape) if self.chance(0.8) else I1 for _ in range(self.rng.randint(1, 2))]
        join, arms = self.new_name("join"), []
        subject = self.leaf(self.rng.choice(self.integers)) if self.chance(0.25) else None
        cases = sorted({self.splat(subject.type, self.number(subject.type)
                                   if self.chance(0.2) else self.rng.randrange(8))
                        for _ in range(self.rng.randint(2, 7))}) if subject else [None]
        condition = self.frozen(subject) if subject else self.scalar_condition()
        labels = [self.new_name("arm") for _ in range(len(cases) + 1)]
        if self.chance(0.3):
            arms.append(([self.operand(kind, 0) for kind in kinds], self.label))
            labels[self.rng.randrange(2)] = join
        table = " ".join(f"{case}, label %{label}" for case, label in zip(cases, labels[1:]))
        self.lines.append(f"  switch {condition}, label %{labels[0]} [ {table} ]" if subject
                          else f"  br {condition}, label %{labels[0]}, label %{labels[1]}")
        visible, is_table = len(self.pool), subject and self.chance(0.5)
        for label in [label for label in labels if label != join]:
            self.start_block(label)
            if not is_table and self.chance(0.35):
                self.statement(nesting + 1)
            values = [self.constant(kind) if is_table else self.operand(kind, 1 + (not subject)) for kind in kinds]
            arms.append((values, self.jump(join)))
            del self.pool[visible:]
        self.start_block(join)
        joined = [self.phi(kind, [(values[index], label) for values, label in arms])
                  for index, kind in enumerate(kinds)]
        for value in joined:
            self.store(self.combined(value))

    def combined(self, value):
        if self.chance(0.3):
            return value
        if self.chance(0.3):
            return self.compare(value, self.operand(value.type, 0))
        step = self.rng.choice(FLOAT_STEPS if value.type.is_float else INTEGER_STEPS)
        return self.operation(step, value, self.operand(value.type, self.depth - 1))

    def loop(self, nesting):
        kinds = [self.some_type(self.shape) for _ in range(self.rng.randint(1, 2))]
        starts = [self.operand(kind, 0) for kind in kinds]
        width = I32 if self.dialect.is_shader else integer(self.rng.choice([8, 32, 32, 64, 64]))
        trips = self.splat(width, self.rng.choice([2, 3, 4, 7, 8, MOST_TRIPS]))
        if self.chance(0.5):
            bound = self.convert(self.bounded(self.emit(I32, f"freeze {self.leaf(I32)}"), MOST_TRIPS), width, False)
            trips = self.emit(width, f"sub {self.splat(width, MOST_TRIPS)}, {bound.name}")
        head, done, outer_counter = self.new_name("loop"), self.new_name("done"), self.counter
        before = self.jump(head)
        self.start_block(head)
        first_phi = len(self.lines)
        phis = [self.emit(kind, "phi") for kind in (width, *kinds)]
        self.counter = phis[0]
        if self.chance(0.6):
            self.statement(nesting + 1)
        steps = []
        for phi in phis[1:]:
            step = self.rng.choice(FLOAT_STEPS if phi.type.is_float else INTEGER_STEPS)
            value = self.operation(step, phi, self.operand(phi.type, self.depth - 1))
            steps.append(self.select(self.value(phi.type.of(I1), 1), value, phi) if self.chance(0.25) else value)
        following = self.operation("add", phis[0], self.splat(width, 1))
        goes_on = self.compare(following, trips, self.rng.choice(["ne", "ult", "slt"]))
        if self.chance(0.15):
            goes_on = self.select(goes_on, self.scalar_condition(), self.splat(I1, 0))
        self.lines.append(f"  br {goes_on}, label %{head}, label %{done}")
        for index, (phi, start, step) in enumerate(zip(phis, [self.splat(width, 0), *starts], [following, *steps])):
            self.lines[first_phi + index] += f" {phi.type} [ {start.name}, %{before} ], [ {step.name}, %{self.label} ]"
        self.start_block(done)
        self.counter = outer_counter
        for value in steps:
            self.store(value)

    def row(self):
        """The same expression for neighbouring places, as the vectorizer of straight-line code likes."""
        if self.counter or self.dialect.is_shader:
            return
        kind, state, visible = self.some_type(I1), self.rng.getstate(), list(self.pool)
        counts, rng = self.rng.choice([2, 4, 4, 8]), random.Random(self.rng.random())
        if self.used + 8 * MOST_TRIPS * 2 > OUTPUT_SIZE or kind.bits not in (8, 16, 32, 64):
            return
        base, flag_rate = self.reserve(counts * 8, 8), self.flag_rate
        for number in range(counts):
            self.rng.setstate(state)
            self.pool, self.counter = list(visible), self.splat(I32, number)
            self.flag_rate = flag_rate * rng.choice([1, 1, 1, 0.5])
            value = self.value(kind, min(self.depth, 2))
            self.lines.append(f"  store {value}, {self.address(base, kind.name, self.counter)}, align {kind.bits // 8}")
        self.counter, self.flag_rate = None, flag_rate

    def through_memory(self):
        """Stores that overlap in a local array, and a load of some of their bytes."""
        if self.dialect.is_shader or self.shape.is_scalable:
            return
        slot = Value(POINTER, f"%{self.new_name('slot')}")
        self.allocas.append(f"  {slot.name} = alloca [272 x i8], align 16")
        for _ in range(self.rng.randint(1, 3)):
            value = self.storable(self.value(self.some_type(self.shape), self.depth - 1))
            self.lines.append(f"  store {value}, {self.offset(slot, self.rng.choice([0, 0, 1, 2, 4, 8]))}, align 1")
        kind = self.rng.choice([value.type, integer(self.rng.choice([8, 16, 32, 64]))])
        loaded = self.emit(kind, f"load {kind}, {self.offset(slot, self.rng.choice([0, 0, 1, 2, 4]))}, align 1")
        self.store(self.combined(loaded))

    def statement(self, nesting):
        roll = self.rng.random() if nesting < 2 and len(self.lines) < MOST_LINES else 1
        if roll < 0.2:
            self.choice(nesting)
        elif roll < 0.33:
            self.loop(nesting)
        elif roll < 0.4 and not self.shape.lanes:
            self.row()
        elif roll < 0.44:
            self.through_memory()
        else:
            self.store(self.some_value())

    def write_body(self):
        for _ in range(self.rng.choice([1, 2, 3, 4])):
            if len(self.lines) < MOST_LINES:
                self.statement(0)
        # These stay in registers until the end, and have second uses.
        for value in self.rng.sample(self.pool, min(len(self.pool), self.rng.choice([0, 0, 0, 1, 3, 24]))):
            self.store(value)

    def text(self, name):
        self.write_body()
        noalias = " noalias" * self.chance(0.7)
        return "\n".join([f"define void @{name}(ptr{noalias} %in, ptr{noalias} %out) {{", "entry:", *self.allocas,
                          *self.lines, "  ret void", "}", ""])


class IdiomFunction(Function):
    """Only idioms and lone operations, straight on a few loaded values. That tries more of them in the same time."""

    def write_body(self):
        loaded = {}

        def leaf(kind):
            values = loaded.setdefault(kind, [])
            if len(values) < 2:
                values.append(Function.leaf(self, kind))
                return values[-1]
            return self.rng.choice(values)

        self.leaf = leaf
        for _ in range(IDIOMS_PER_FUNCTION):
            kind = self.shape if self.chance(0.3) else self.some_type(self.shape)
            self.store(idioms.build(self, kind, 0) if self.chance(0.7) else self.value(kind, 1))


def module(seed, count, dialect, kind=Function):
    declarations = {}
    functions = [kind(random.Random(f"{seed}.{number}"), dialect, declarations).text(f"f{number}")
                 for number in range(count)]
    return "\n".join([*functions, *declarations.values(), ""])
