"""Builds a function as LLVM IR, and works out on the way what each of its values is for each sample."""

from array import array
from dataclasses import dataclass
from functools import reduce

import meaning
from numbers_model import clamp, integer, ones, signed
from random_operations import Type, literal
from typings import ADDRESS, I32, OPERATIONS, is_float, width

MAX_OPERANDS, UNTOUCHED = 7, 0xAA  # As in driver.c.
PARAMETERS = ", ".join(["ptr %result", *(f"ptr %operand{index}" for index in range(MAX_OPERANDS))])
ARRAY_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}


@dataclass
class Value:
    type: Type
    name: str
    lanes: list  # Those of each sample in turn.

    def __str__(self):
        return f"{self.type} {self.name}"

    def samples(self):
        return chunks(self.lanes, self.type.count)


def chunks(items, size):
    return [items[start:start + size] for start in range(0, len(items), size)]


def pack(lanes, bits):
    if bits in ARRAY_CODES:
        return array(ARRAY_CODES[bits], lanes).tobytes()
    return b"".join(lane.to_bytes(bits // 8, "little") for lane in lanes)


def stored_type(type):
    return type if is_float(type) else type.of(integer(max(8, 1 << (width(type) - 1).bit_length())))


def total(lanes, bits):
    return None if None in lanes else sum(lanes) & ones(bits)


class Function:
    def __init__(self, sample_count):
        self.sample_count, self.lines, self.declarations, self.operands = sample_count, [], set(), []
        self.result = None  # What it leaves at %result.

    def define(self, type, text, lanes):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return Value(type, f"%v{len(self.lines) - 1}", lanes)

    def call(self, result, name, overloads, arguments, flags=()):
        callee = ".".join([f"{result} @{name}", *(type.suffix for type in overloads)])
        types = (str(each.type) if isinstance(each, Value) else each.split()[0] for each in arguments)
        self.declarations.add(f"declare {callee}({', '.join(types)})")
        return f"{' '.join(['call', *flags])} {callee}({', '.join(map(str, arguments))})"

    def constant(self, type, bits):
        text = literal(type.element, bits)
        return Value(type, f"splat ({type.element.name} {text})" if type.lanes else text,
                     [bits] * (self.sample_count * type.count))

    def memory(self, type, lanes):
        self.operands.append(Value(type, f"%operand{len(self.operands)}", lanes))
        return self.operands[-1]

    def load(self, type, lanes):
        return self.define(type, f"load {type}, ptr {self.memory(type, lanes).name}", lanes)

    def store(self, value):
        self.lines.append(f"store {value}, ptr %result")
        self.result = value

    def freeze(self, value):
        return self.define(value.type, f"freeze {value}", value.lanes)

    def lanewise(self, op, type, *operands, flags=(), predicate=""):
        """Any operation that ops.def calls so, by its name there."""
        spelling, source = OPERATIONS[op].spelling, operands[op == "select"].type
        overloads = [type] if source == type and op not in ("scmp", "ucmp") else [type, source]
        if not spelling or spelling.startswith("llvm."):
            is_poison_at_limit = ["i1 false"] * (op in ("abs", "ctlz", "cttz"))
            text = self.call(type, spelling or f"weft.{op}", overloads, [*operands, *is_poison_at_limit], flags)
        elif OPERATIONS[op].typing == "CAST":
            text = " ".join([spelling, *flags, f"{operands[0]} to {type}"])
        else:
            rest = (str(each) if op == "select" else each.name for each in operands[1:])
            text = " ".join(filter(None, [spelling, *flags, predicate, ", ".join([str(operands[0]), *rest])]))
        name = predicate or spelling.replace("llvm.", "@") or op
        function = meaning.lane_function(name, flags, source.element, type.element)
        return self.define(type, text, list(map(function, *(operand.lanes for operand in operands))))

    def with_constant(self, op, value, bits):
        return self.lanewise(op, value.type, value, self.constant(value.type, bits))

    def resize(self, value, type):
        if value.type == type:
            return value
        return self.lanewise("zext" if width(type) > width(value.type) else "trunc", type, value)

    def shuffle(self, first, second, indices):
        type, mask = Type(first.type.element, len(indices)), ", ".join(f"i32 {index}" for index in indices)
        both = [low + high for low, high in zip(first.samples(), second.samples())]
        return self.define(type, f"shufflevector {first}, {second}, {type.of(I32.element)} <{mask}>",
                           [lanes[index] for lanes in both for index in indices])

    def poison(self, type):
        return Value(type, "poison", [None] * (self.sample_count * type.count))

    def insert_lane(self, vector, scalar, index):
        lanes = list(vector.lanes)
        lanes[index::vector.type.lanes] = scalar.lanes
        return self.define(vector.type, f"insertelement {vector}, {scalar}, i32 {index}", lanes)

    def extract_lane(self, vector, index):
        return self.define(Type(vector.type.element), f"extractelement {vector}, i32 {index}",
                           vector.lanes[index::vector.type.lanes])

    def splat(self, scalar, type):
        return self.shuffle(self.insert_lane(self.poison(type), scalar, 0), self.poison(type), [0] * type.lanes)

    def extract_subvector(self, vector, type, start):
        return self.define(type, self.call(type, "llvm.vector.extract", [type, vector.type], [vector, f"i64 {start}"]),
                           [lane for lanes in vector.samples() for lane in lanes[start:start + type.lanes]])

    def insert_subvector(self, vector, part, start):
        text = self.call(vector.type, "llvm.vector.insert", [vector.type, part.type], [vector, part, f"i64 {start}"])
        return self.define(vector.type, text, [lane for old, new in zip(vector.samples(), part.samples())
                                               for lane in old[:start] + new + old[start + len(new):]])

    def move_mask(self, mask, type):
        bits = Type(integer(mask.type.lanes))
        numbers = [None if None in lanes else sum(lane << place for place, lane in enumerate(lanes))
                   for lanes in mask.samples()]
        return self.resize(self.define(bits, f"bitcast {mask} to {bits}", numbers), type)

    def bits_to_mask(self, number, count):
        bits, type = self.resize(number, Type(integer(count))), Type(integer(1), count)
        return self.define(type, f"bitcast {bits} to {type}",
                           [lane and lane >> place & 1 for lane in bits.lanes for place in range(count)])

    def reduce(self, op, vector):
        type, step = Type(vector.type.element), OPERATIONS[op.removeprefix("reduce_")].spelling.replace("llvm.", "@")
        function = meaning.lane_function(step, (), type.element, type.element)
        return self.define(type, self.call(type, OPERATIONS[op].spelling, [vector.type], [vector]),
                           [reduce(function, lanes) for lanes in vector.samples()])

    def dot_product(self, op, totals, first, second):
        """Only the sum of its lanes is defined."""
        type, bits = totals.type, width(first.type)
        products = [(signed(a, bits) if op == "sdot" else a) * (b if op == "udot" else signed(b, bits))
                    for a, b in zip(first.lanes, second.lanes)]
        groups = chunks(products, first.type.lanes // type.lanes)
        return self.define(type, self.call(type, f"weft.{op}", [type, first.type], [totals, first, second]),
                           [total([start, *group], width(type)) for start, group in zip(totals.lanes, groups)])

    def neon_add_pairs(self, name, vector):
        bits = width(vector.type)
        type = Type(integer(2 * bits), vector.type.lanes // 2)
        lanes = [signed(lane, bits) for lane in vector.lanes] if name == "saddlp" else vector.lanes
        return self.define(type, self.call(type, f"llvm.aarch64.neon.{name}", [type, vector.type], [vector]),
                           [total(pair, 2 * bits) for pair in chunks(lanes, 2)])

    def neon_doubled_product(self, first, second):
        bits = width(first.type)
        type = first.type.of(integer(2 * bits))
        return self.define(type, self.call(type, "llvm.aarch64.neon.sqdmull", [type], [first, second]),
                           [clamp(2 * signed(a, bits) * signed(b, bits), 2 * bits, True) & ones(2 * bits)
                            for a, b in zip(first.lanes, second.lanes)])

    def neon_rounding_shift(self, name, vector, count):
        type, bits = vector.type, width(vector.type)
        lanes = [signed(lane, bits) for lane in vector.lanes] if name == "srshl" else vector.lanes
        text = self.call(type, f"llvm.aarch64.neon.{name}", [type], [vector, self.constant(type, -count & ones(bits))])
        return self.define(type, text, [lane + (1 << count >> 1) >> count & ones(bits) for lane in lanes])

    def masked_load(self, memory, mask, otherwise):
        text = self.call(memory.type, "llvm.masked.load", [memory.type, ADDRESS],
                         [f"ptr {memory.name}", mask, otherwise])
        return self.define(memory.type, text, [loaded if is_on else other for loaded, is_on, other in
                                               zip(memory.lanes, mask.lanes, otherwise.lanes)])

    def expand_load(self, memory, mask, otherwise):
        text = self.call(memory.type, "llvm.masked.expandload", [memory.type],
                         [f"ptr align {width(memory.type) // 8} {memory.name}", mask, otherwise])
        return self.define(memory.type, text, [
            loaded.pop(0) if is_on else other for loaded, *lanes in
            zip(memory.samples(), mask.samples(), otherwise.samples()) for is_on, other in zip(*lanes)])

    def untouched(self, type):
        return ones(width(type)) // 0xFF * UNTOUCHED

    def masked_store(self, value, mask):
        self.lines.append(self.call("void", "llvm.masked.store", [value.type, ADDRESS], [value, "ptr %result", mask]))
        self.result = Value(value.type, "", [lane if is_on else self.untouched(value.type)
                                             for lane, is_on in zip(value.lanes, mask.lanes)])

    def histogram_add(self, indices, amounts, mask):
        """There are as many buckets as lanes."""
        type, pointers = indices.type, indices.type.of(ADDRESS.element)
        indices = self.with_constant("and", indices, type.lanes - 1)
        addresses = self.define(pointers, f"getelementptr {type.element.name}, ptr %result, {indices}", None)
        self.lines.append(self.call("void", "weft.histogram_add", [type], [addresses, amounts, mask]))
        self.result = Value(type, "", [
            total([self.untouched(type), *(step for key, step, is_on in zip(*lanes) if is_on and key == bucket)],
                  width(type))
            for lanes in zip(indices.samples(), amounts.samples(), mask.samples()) for bucket in range(type.lanes)])

    def on_address(self, op, base, operand, stride):
        """Addresses come and go as numbers."""
        type = base.type.of(ADDRESS.element)
        address = self.define(type, f"inttoptr {base} to {type}", None)
        if op == "ptradd":
            text = f"getelementptr [{stride} x i8], {address}, {operand}"
            lanes = [start + index * stride & ones(64) for start, index in zip(base.lanes, operand.lanes)]
        elif op == "ptrmask":
            text = self.call(type, "llvm.ptrmask", [type, base.type], [address, operand])
            lanes = [start & mask for start, mask in zip(base.lanes, operand.lanes)]
        else:
            type, lanes = str(type).replace("ptr", "ptr addrspace(1)"), base.lanes
            text = f"addrspacecast {address} to {type}"
        return self.define(base.type, f"ptrtoint {self.define(type, text, None)} to {base.type}", lanes)

    def text(self, name):
        return "\n  ".join([f"define void @{name}({PARAMETERS}) nounwind {{", *self.lines, "ret void"]) + "\n}\n"
