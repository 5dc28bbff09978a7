"""Random expressions in LLVM IR, on scalars and vectors, with flags that may make poison.

They may be poison, but only their operands' poison can make them undefined: divisors and indices are made safe.
"""

import struct
from collections import namedtuple
from dataclasses import dataclass

from ir import idioms
from ir.inputs import REGION_SIZE, REGIONS, some_number
from ir.lanes import format_of, ones
from ir.syntax import Type, integer, scalar

I1, I32, POINTER = integer(1), integer(32), scalar("ptr")
USUAL_WIDTHS, ODD_WIDTHS = [8, 16, 32, 32, 64], [1, 2, 3, 4, 7, 9, 12, 17, 24, 31, 33, 48, 63, 65, 96, 128, 129]
USUAL_LANES, ODD_LANES = [2, 4, 4, 8, 8, 16, 16, 32], [1, 3, 5, 6, 7, 9, 12, 17, 24, 64]
MOST_VECTOR_BITS = 1024
INTEGER_PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
FLOAT_PREDICATES = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno olt ogt".split()
FLAGS = {**dict.fromkeys(["add", "sub", "mul", "shl", "trunc"], ["nuw", "nsw"]), "or": ["disjoint"], "zext": ["nneg"],
         **dict.fromkeys(["lshr", "ashr", "udiv", "sdiv"], ["exact"]), "uitofp": ["nneg"], "icmp": ["samesign"]}
INSTRUCTIONS = {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "fadd",
                "fsub", "fmul", "fdiv", "frem", "fneg"}
DIVISIONS, SHIFTS = ("udiv", "sdiv", "urem", "srem"), ("shl", "lshr", "ashr", "sshl.sat", "ushl.sat")
INTEGER_OPERATIONS = [*"add sub mul and or xor shl lshr ashr".split() * 4, *DIVISIONS, *"smin smax umin umax".split(),
                      *"abs ctlz cttz ctpop bswap bitreverse fshl fshr sadd.sat uadd.sat ssub.sat usub.sat".split(),
                      "sshl.sat", "ushl.sat"]
FLOAT_OPERATIONS = [*"fadd fsub fmul fneg".split() * 4, *"fdiv fdiv fabs fabs copysign sqrt fma fmuladd frem".split(),
                    *"minnum maxnum minimum maximum minimumnum maximumnum floor ceil trunc rint round".split(),
                    "roundeven"]
UNARY = "abs ctlz cttz ctpop bswap bitreverse fneg fabs sqrt floor ceil trunc rint round roundeven".split()
ARITIES = {**dict.fromkeys(UNARY, 1), **dict.fromkeys(["fshl", "fshr", "fma", "fmuladd"], 3)}


@dataclass(frozen=True)
class Dialect:
    """What a target can take."""
    floats: tuple = ("float", "float", "float", "double", "double", "half", "bfloat")
    lacks: tuple = ()  # Operations.
    vscale: int = 0  # If set, vectors may be scalable, and the code runs at this multiple of 128 bits.
    is_shader: bool = False  # Memory holds only words, and there are no masked accesses and no choices of addresses.


class Value(namedtuple("Value", ["type", "name"])):
    def __str__(self):
        return f"{self.type} {self.name}"


def literal(kind, bits):
    if kind.bits == 1:
        return "true" if bits & 1 else "false"
    if not kind.is_float:
        return str((bits & ones(kind.bits) ^ 1 << kind.bits - 1) - (1 << kind.bits - 1))
    if kind.bits == 16:
        return f"0x{'H' if kind.name == 'half' else 'R'}{bits:04X}"
    return f"0x{struct.pack('>d', format_of(kind.name).decode(bits)).hex().upper()}"


class Expressions:
    """Appends to `lines`. `pool` has the values that the next line may use."""

    def __init__(self, rng, dialect, declarations):
        self.rng, self.dialect, self.declarations = rng, dialect, declarations
        self.lines, self.pool, self.names, self.counter = [], [], 0, None
        self.flag_rate, oddness = rng.choice([0.05, 0.2, 0.4, 0.7]), rng.choice([0, 0, 0, 0.3, 0.8])
        self.fast_flags = rng.choice([["nnan", "ninf", "nsz"]] * 2 + [["nsz", "reassoc", "arcp", "contract", "nnan"]])
        self.shape = I1
        if rng.random() < 0.5:
            self.shape = Type("i1", 1, rng.choice(ODD_LANES if rng.random() < 0.25 else USUAL_LANES))
            if dialect.vscale and rng.random() < 0.6:
                self.shape, oddness = Type("i1", 1, rng.choice([2, 4, 4, 8, 16]), True), 0
        self.integers = [self.fitting(integer(rng.choice(ODD_WIDTHS if rng.random() < oddness else USUAL_WIDTHS)))
                         for _ in range(3)]
        floats = [scalar(name) for name in dialect.floats if name != "bfloat" or not self.shape.is_scalable]
        floats = [kind for kind in floats if kind == self.fitting(kind)]
        self.floats = rng.choices(floats, k=2) if floats and rng.random() < 0.35 else []
        self.favourites = [rng.choice([1, 2, 3, 4, 5, 7, 8, 15, 16, 127, 128, 255, -1, -2, -8, -128]) for _ in range(3)]

    def lane_count(self, kind):
        return kind.lanes * self.dialect.vscale if kind.is_scalable else kind.lanes or 1

    def fitting(self, element, shape=None):
        fits = element.bits * self.lane_count(shape or self.shape) <= MOST_VECTOR_BITS
        return element if fits else integer(self.rng.choice([8, 16]))

    def chance(self, probability):
        return self.rng.random() < probability

    def some_integer_type(self, shape):
        return shape.of(self.fitting(self.rng.choice(self.integers), shape))

    def some_type(self, shape):
        element = self.rng.choice(self.floats * 3 + self.integers)
        return shape.of(self.fitting(element, shape))

    # Single instructions.

    def new_name(self, prefix="v"):
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, kind, text, is_shared=True):
        value = Value(kind, f"%{self.new_name()}")
        self.lines.append(f"  {value.name} = {text}")
        if is_shared:
            self.pool.append(value)
        return value

    def flags(self, op, kind):
        if kind.is_float:  # Short floats would round in a rearranged sum.
            names = [name for name in self.fast_flags if kind.bits > 16 or name in ("nnan", "ninf", "nsz")]
            return "".join(f" {name}" for name in names if self.chance(self.flag_rate + 0.1))
        return "".join(f" {name}" for name in FLAGS.get(op, ()) if self.chance(self.flag_rate))

    def call(self, kind, name, overloads, *arguments, flags="", is_shared=True):
        """Arguments are values, or a type and the text after it."""
        callee = f"@llvm.{name}{''.join(f'.{overload.suffix}' for overload in overloads)}"
        self.declarations[callee] = f"declare {kind} {callee}({', '.join(str(item[0]) for item in arguments)})"
        text = f"call{flags} {kind} {callee}({', '.join(f'{item[0]} {item[1]}' for item in arguments)})"
        if kind == "void":
            return self.lines.append(f"  {text}")
        return self.emit(kind, text, is_shared and isinstance(kind, Type))

    def splat(self, kind, bits):
        text = literal(kind, bits)
        return Value(kind, f"splat ({kind.name} {text})" if kind.lanes else text)

    def constant(self, kind, draw=None):
        """`draw` gives the bits of a lane."""
        draw = draw or (lambda: self.number(kind))
        if not kind.lanes or kind.is_scalable or self.chance(0.75):
            return self.splat(kind, draw())
        return self.vector(kind, [literal(kind, draw()) for _ in range(kind.lanes)])

    @staticmethod
    def vector(kind, words):
        return Value(kind, f"<{', '.join(f'{kind.name} {word}' for word in words)}>")

    def number(self, kind):
        if kind.is_float or self.chance(0.6):
            return some_number(self.rng, kind, self.rng.choice(["tiny", "signed", "edge", "mixed"]))
        return self.rng.choice(self.favourites) + self.rng.choice([0, 0, 0, 1, -1])

    def plain(self, op, a, b):
        return self.emit(a.type, f"{op} {a}, {b.name}")

    def safe_divisor(self, op, value):
        kind = value.type
        if value.name[0] != "%":
            return self.constant(kind, lambda: (self.number(kind) & ones(kind.bits)) % ones(kind.bits) or 1)
        value = self.emit(kind, f"freeze {value}")
        if op[0] == "s":
            value = self.plain("and", value, self.splat(kind, self.rng.choice([-2, ones(kind.bits - 1), 14])
                                                        & ~(1 << self.rng.randrange(1, kind.bits))))
        return self.plain("or", value, self.splat(kind, 1))

    def shift_amount(self, value):
        kind = value.type
        if value.name[0] != "%":
            return self.constant(kind, lambda: self.rng.choice([1, 2, 3, 8, kind.bits - 1, kind.bits // 2,
                                                                self.rng.randrange(kind.bits)]) % kind.bits)
        mask, roll = ones(kind.bits.bit_length() - 1), self.rng.random()
        if roll < 0.35:  # The same bits as the mask leaves, but with a carry that a wider register would keep.
            return self.plain("add", self.plain("or", value, self.splat(kind, ~mask)), self.splat(kind, mask + 1))
        return self.plain("and", value, self.splat(kind, mask)) if roll < 0.75 else value

    def operation(self, op, *operands, is_raw=False):
        """`is_raw` leaves a shift's amount as it is."""
        kind, operands = operands[0].type, list(operands)
        if op in self.dialect.lacks or (op == "bswap" and kind.bits % 16) or (op in DIVISIONS and kind.bits < 2) \
                or (op in DIVISIONS and kind.bits > 128) or (op == "frem" and kind.is_scalable):
            return operands[0]
        if op in DIVISIONS:
            operands[1] = self.safe_divisor(op, operands[1])
        elif op in SHIFTS and not is_raw:
            operands[1] = self.shift_amount(operands[1])
        elif op in ("abs", "ctlz", "cttz"):
            operands.append(self.splat(I1, self.chance(self.flag_rate)))
        flags = self.flags(op, kind)
        if op in INSTRUCTIONS:
            return self.emit(kind, f"{op}{flags} {kind} {', '.join(operand.name for operand in operands)}")
        return self.call(kind, op, [kind], *operands, flags=flags)

    def compare(self, a, b, predicate=None):
        op, predicates = ("fcmp", FLOAT_PREDICATES) if a.type.is_float else ("icmp", INTEGER_PREDICATES)
        predicate = predicate or self.rng.choice(predicates)
        return self.emit(a.type.of(I1), f"{op}{self.flags(op, a.type)} {predicate} {a}, {b.name}")

    def select(self, condition, a, b):
        return self.emit(a.type, f"select{self.flags('select', a.type)} {condition}, {a}, {b}")

    def convert(self, value, kind, is_signed=None):
        """To any type of the same shape."""
        source, sign = value.type, "su"[self.chance(0.5) if is_signed is None else not is_signed]
        if source == kind:
            return value
        if source.is_float and kind.is_float:
            if source.bits == kind.bits:
                return self.emit(kind, f"bitcast {value} to {kind}")
            op = "fpext" if source.bits < kind.bits else "fptrunc"
            return self.emit(kind, f"{op} {value} to {kind}")
        if source.is_float or kind.is_float:
            whole = kind if source.is_float else source
            if whole.bits > 64:
                return self.convert(self.convert(value, kind.of(integer(64))), kind)
            op = f"fpto{sign}i" if source.is_float else f"{sign}itofp"
            if source.is_float and self.chance(0.3):
                return self.call(kind, f"{op}.sat", [kind, source], value)
        else:
            op = "trunc" if source.bits > kind.bits else "sext" if sign == "s" else "zext"
        return self.emit(kind, f"{op}{self.flags(op, I32)} {value} to {kind}")

    def overflow(self, op, a, b):
        """Returns the result and whether it overflowed."""
        pair = self.call(f"{{ {a.type}, {a.type.of(I1)} }}", f"{op}.with.overflow", [a.type], a, b)
        return [self.emit(kind, f"extractvalue {pair}, {index}") for index, kind in enumerate([a.type, a.type.of(I1)])]

    def three_way(self, op, kind, a, b):
        wide = kind if kind.bits > 1 else kind.of(integer(8))
        return self.convert(self.call(wide, op, [wide, a.type], a, b), kind)

    # Memory.

    def address(self, base, element, index):
        flags = "".join(f" {name}" for name in ("inbounds", "nuw") if self.chance(self.flag_rate + 0.2))
        return self.emit(index.type.of(POINTER), f"getelementptr{flags} {element}, {base}, {index}", False)

    def offset(self, base, count):
        return self.address(base, "i8", self.splat(I32, count)) if count else base

    def bounded(self, value, count):
        """An i32 below `count`, which is a power of two."""
        value = self.convert(value, value.type.of(I32))
        return self.plain("and", value, self.splat(value.type, count - 1))

    def region(self, kind):
        """Returns where lanes of this type are in `in`, and the type that they are stored as."""
        rounded = integer(min(64, max(8, 1 << (kind.bits - 1).bit_length())))
        stored = self.fitting(kind.element if kind.element in REGIONS else rounded, kind)
        return self.offset(Value(POINTER, "%in"), REGIONS.index(stored) * REGION_SIZE), kind.of(stored)

    def load_words(self, kind):
        base, stored = self.region(kind)
        count = -(-stored.bits * (kind.lanes or 1) // 32)
        words = Type("i32", 32, count if count > 1 else 0)
        address = self.offset(base, 4 * self.rng.randrange(16))
        value = self.emit(words, f"load {words}, {address}, align 4", False)
        if 32 * count != stored.bits * (kind.lanes or 1):
            value = self.emit(integer(32 * count), f"bitcast {value} to i{32 * count}", False)
            value = self.emit(integer(stored.bits * (kind.lanes or 1)),
                              f"trunc {value} to i{stored.bits * (kind.lanes or 1)}", False)
        return self.emit(stored, f"bitcast {value} to {stored}")

    def load_lanes(self, kind):
        base, stored = self.region(kind)
        size, roll = stored.bits // 8, self.rng.random()
        if kind.lanes and roll < 0.05:
            indices = self.bounded(self.frozen(self.leaf(self.some_integer_type(kind))), 16)
            addresses = self.address(base, stored.name, indices)
            return self.call(stored, "masked.gather", [stored, addresses.type],
                             (addresses.type, f"align {size} {addresses.name}"), *self.mask_and_rest(stored))
        if self.counter and self.chance(0.7):
            base = self.address(base, stored.name, self.counter)
        elif self.chance(0.04):  # One of the two addresses may be poison.
            wild = self.address(base, stored.name, self.leaf(I32))
            is_wild = self.compare(self.leaf(I32), self.splat(I32, 0), "slt")
            base = self.emit(POINTER, f"select {is_wild}, {wild}, {base}", False)
        address = self.offset(base, size * self.rng.choice([0, 1, 2, 3, self.rng.randrange(64 // size)]))
        if kind.lanes and roll < 0.12 and not (roll < 0.07 and kind.is_scalable):
            name, overloads = ("masked.expandload", [stored]) if roll < 0.07 else ("masked.load", [stored, POINTER])
            return self.call(stored, name, overloads, (POINTER, f"align {size} {address.name}"),
                             *self.mask_and_rest(stored))
        return self.emit(stored, f"load {stored}, {address}, align {size}{', !noundef !{}' * self.chance(0.2)}")

    def mask(self, kind):
        if self.chance(0.2):
            return self.constant(kind.of(I1), lambda: self.rng.getrandbits(1))
        compared = self.some_integer_type(kind)
        return self.frozen(self.compare(self.leaf(compared), self.constant(compared)))

    def mask_and_rest(self, kind):
        mask = self.mask(kind)
        return mask, self.rng.choice([Value(kind, "poison"), self.splat(kind, 0), self.pooled(kind)
                                      or self.constant(kind)])

    # Trees.

    def frozen(self, value):
        return self.emit(value.type, f"freeze {value}") if self.chance(0.7) else value

    def pooled(self, kind):
        values = [value for value in self.pool if value.type == kind]
        return values and self.rng.choice(values[-4:] if self.chance(0.6) else values)

    def leaf(self, kind):
        if self.chance(0.55) and (value := self.pooled(kind)):
            return value
        if self.chance(0.01):
            return Value(kind, self.rng.choice(["poison", "undef"]))
        value = self.load_words(kind) if self.dialect.is_shader else self.load_lanes(kind)
        if value.type != kind and value.type.bits > kind.bits and not kind.is_float:
            return self.emit(kind, f"trunc {value} to {kind}")
        return self.convert(value, kind)

    def operand(self, kind, depth):
        return self.constant(kind) if self.chance(0.45) else self.value(kind, depth)

    def condition(self, shape, depth):
        kind = self.some_type(shape)
        if kind.is_float and self.chance(0.15):
            return self.call(shape.of(I1), "is.fpclass", [kind], self.value(kind, depth),
                             self.splat(I32, self.rng.choice([3, 96, 504, 516, 60, self.rng.getrandbits(10)])))
        a = self.value(kind, depth)
        return self.compare(a, self.operand(kind, depth))

    def value(self, kind, depth):
        if depth <= 0 or self.chance(0.12):
            return self.leaf(kind)
        depth, roll = depth - 1, self.rng.random()
        if roll < 0.27:
            return idioms.build(self, kind, depth)
        if kind.bits == 1 and self.chance(0.6):
            return self.condition(kind, depth)
        if roll < 0.39:
            return self.convert(self.value(self.some_type(kind) if self.chance(0.8) else kind.of(I1), depth), kind)
        if roll < 0.48:
            condition = self.value(kind.of(I1) if self.chance(0.85) else I1, depth)
            return self.select(condition, self.operand(kind, depth), self.operand(kind, depth))
        if roll < 0.52:
            return self.emit(kind, f"freeze {self.value(kind, depth)}")
        if roll < 0.55:
            return self.reinterpreted(kind, depth)
        if roll < 0.56:
            return self.passed_through_call(self.value(kind, depth))
        if roll < 0.66 and self.shape.lanes:
            return self.rearranged(kind, depth) if kind.lanes else self.from_vector(kind, depth)
        op = self.rng.choice(FLOAT_OPERATIONS if kind.is_float else INTEGER_OPERATIONS)
        operands = [self.value(kind, depth), *(self.operand(kind, depth) for _ in range(ARITIES.get(op, 2) - 1))]
        return self.operation(op, *(operands[::-1] if self.chance(0.15) else operands))

    def reinterpreted(self, kind, depth):
        total = kind.bits * (kind.lanes or 1)
        sources = [Type(*element[:2], total // element.bits, kind.is_scalable)
                   for element in [*self.integers, *self.floats, I1, integer(8)]
                   if total % element.bits == 0 and 1 < total // element.bits <= (16 if kind.is_scalable else 64)
                   and not (kind.is_scalable and 1 in (element.bits, kind.bits))]
        if not kind.is_scalable and total <= 128:
            sources.append(integer(total))
        if not sources:
            return self.leaf(kind)
        return self.emit(kind, f"bitcast {self.value(self.rng.choice(sources), depth)} to {kind}")

    def passed_through_call(self, value):
        """The callee returns its second argument."""
        kind, name = value.type, f"@second_{value.type.suffix}"
        if kind.is_scalable:
            return value
        attribute = "" if self.dialect.is_shader else " noinline"
        self.declarations[name] = f"define {kind} {name}({kind} %a, {kind} %b){attribute} {{\n  ret {kind} %b\n}}"
        return self.emit(kind, f"call {kind} {name}({self.operand(kind, 0)}, {value})")

    def lane_index(self, kind):
        if self.chance(0.8):
            return self.splat(I32, self.rng.randrange(kind.lanes))
        return self.bounded(self.leaf(I32), 1 << kind.lanes.bit_length() - self.chance(0.7))

    def shuffle_mask(self, count, source_count):
        start, step = self.rng.randrange(2 * source_count), self.rng.choice([0, 1, 1, 2, 3, -1])
        pattern = self.rng.choice([
            lambda lane: start + step * lane, lambda lane: step * lane, lambda lane: count - 1 - lane,
            lambda lane: lane // 2 + lane % 2 * source_count, lambda lane: lane ^ 1 + start % 3,
            lambda lane: lane + self.rng.getrandbits(1) * source_count, lambda lane: self.rng.randrange(source_count),
            lambda lane: self.rng.randrange(2 * source_count)])
        holes = self.rng.choice([0, 0, 0, 0.2])
        return ["poison" if self.chance(holes) else pattern(lane) % (2 * source_count) for lane in range(count)]

    def rearranged(self, kind, depth):
        roll = self.rng.random()
        if roll < 0.2:
            single = self.emit(kind, f"insertelement {kind} poison, {self.value(kind.element, depth)}, i32 0", False)
            return self.emit(kind, f"shufflevector {single}, {kind} poison, {kind.of(I32)} zeroinitializer")
        if roll < 0.4:
            vector = self.operand(kind, depth)
            for _ in range(self.rng.choice([1, 1, 2, 4])):
                lane = self.operand(kind.element, depth - 1)
                vector = self.emit(kind, f"insertelement {vector}, {lane}, {self.lane_index(kind)}")
            return vector
        if kind.is_scalable or roll < 0.45:
            return self.call(kind, "vector.reverse", [kind], self.value(kind, depth))
        source = kind._replace(lanes=self.rng.choice([kind.lanes] * 4 + [2 * kind.lanes, -(-kind.lanes // 2), 3, 4]))
        source = source if source.lanes <= 64 and source.lanes * source.bits <= MOST_VECTOR_BITS else kind
        first = self.value(source, depth)
        mask = self.shuffle_mask(kind.lanes, source.lanes)
        is_single = all(lane == "poison" or lane < source.lanes for lane in mask)
        second = Value(source, "poison") if is_single else self.operand(source, depth)
        return self.emit(kind, f"shufflevector {first}, {second}, {self.vector(kind.of(I32), mask)}")

    def from_vector(self, kind, depth):
        if kind != self.fitting(kind) or (self.shape.is_scalable and kind not in (*self.integers, *self.floats, I1)):
            return self.leaf(kind)
        vector = self.value(self.shape.of(kind), depth)
        if self.chance(0.5):
            return self.emit(kind, f"extractelement {vector}, {self.lane_index(vector.type)}")
        names = "fadd fmul fmin fmax fminimum fmaximum" if kind.is_float else "add mul and or xor smin smax umin umax"
        name = self.rng.choice([name for name in names.split() if name[-3:] != "mul" or not vector.type.is_scalable])
        start = [self.operand(kind, 0)] if name in ("fadd", "fmul") else []
        flags = self.flags("reduce", kind)
        return self.call(kind, f"vector.reduce.{name}", [vector.type], *start, vector,
                         flags=flags.replace(" reassoc", "") if name == "fmul" else flags)
