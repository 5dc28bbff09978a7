"""An interpreter of LLVM IR that knows poison, for functions of the form `void f(ptr in, ptr out)`.

A cautious run says which bits of `out` every correct compiler must give, or raises Undefined. The other kind runs
optimized IR: it picks a value wherever there is a choice, and keeps poison, so that a flag too many shows.
A value is a list of lanes, even a scalar; that of an aggregate is a list of values.
"""

import random
from collections import namedtuple

from ir.lanes import Arbitrary, anything, choices, lane_functions, merge, ones
from ir.syntax import Aggregate, Instruction, Unsupported, integer, read_function, read_module

OUTPUT_SIZE, UNWRITTEN = 1024, 0xAA
BUFFER_ALIGNMENT = 128
MOST_BLOCKS = 4000
# An address is the number of its object, above an offset that starts at the object's alignment.
OFFSET_BITS = 24
NO_FLAGS = frozenset()
HINTS = ("lifetime", "experimental.noalias", "prefetch")

# A row of bits. Those set in the two masks are arbitrary, or poison.
Bits = namedtuple("Bits", ["value", "unknown", "poison"])


class Undefined(Exception):
    """The run has undefined behaviour, or may have, or takes too long."""


def pack(lanes, width):
    value = unknown = poison = 0
    for number, lane in enumerate(lanes):
        if type(lane) is int:
            value |= lane << number * width
        elif lane is None:
            poison |= ones(width) << number * width
        else:
            value |= lane.bits << number * width
            unknown |= lane.unknown << number * width
    return Bits(value, unknown, poison)


def unpack(bits, width, count):
    (value, unknown, poison), mask, places = bits, ones(width), range(0, width * count, width)
    if not unknown and not poison:
        return [value >> at & mask for at in places]
    return [None if poison >> at & mask else Arbitrary(value >> at & mask, unknown >> at & mask)
            if unknown >> at & mask else value >> at & mask for at in places]


def definite(lane, what):
    if type(lane) is not int:
        raise Undefined(f"{what} is {'poison' if lane is None else 'arbitrary'}")
    return lane


class Object:
    def __init__(self, number, size, alignment, bits, is_constant):
        self.start, self.size = (number << OFFSET_BITS) + alignment, size
        self.bits, self.is_constant = bits, is_constant
        self.is_local = self.has_held_poison = False


class Model:
    def __init__(self, text, cautious, vscale=1):
        self.module, self.cautious, self.vscale = read_module(text), cautious, vscale
        self.rng, self.objects, self.addresses, self.compiled = random.Random(1), [None], {}, {}
        for name, initializer in self.module.globals.items():
            bits = self.initial_bits(initializer.type, self.constant(initializer))
            self.addresses[name] = self.allocate(self.size_of(initializer.type), BUFFER_ALIGNMENT, bits, True)
        self.global_count = len(self.objects)

    def run(self, name, data):
        """The bits of `out`, given `in` as bytes."""
        del self.objects[self.global_count:]
        self.blocks_left = MOST_BLOCKS
        source = self.allocate(len(data), BUFFER_ALIGNMENT, Bits(int.from_bytes(data, "little"), 0, 0), True)
        unwritten = Bits(int.from_bytes(bytes([UNWRITTEN]) * OUTPUT_SIZE, "little"), 0, 0)
        target = self.allocate(OUTPUT_SIZE, BUFFER_ALIGNMENT, unwritten)
        self.call(name, [[source], [target]])
        return self.objects[self.global_count + 1].bits

    # Types and constants.

    def count(self, kind):
        return kind.lanes * self.vscale if kind.is_scalable else kind.lanes or 1

    def size_of(self, kind):
        """With padding. The targets agree on that only for powers of two."""
        if isinstance(kind, Aggregate) and kind.is_array:
            return sum(map(self.size_of, kind.members))
        if isinstance(kind, Aggregate) or (size := -(-kind.bits * self.count(kind) // 8)) & size - 1:
            raise Unsupported(f"the size of {kind}")
        return size

    def initial_bits(self, kind, value):
        if not isinstance(kind, Aggregate):
            return pack(value, kind.bits)
        parts, step = [self.initial_bits(*pair) for pair in zip(kind.members, value)], self.size_of(kind.members[0])
        return Bits(*(sum(part << 8 * step * number for number, part in enumerate(row)) for row in zip(*parts)))

    def constant(self, operand):
        kind, value = operand
        if isinstance(kind, Aggregate):
            return [self.constant(item) for item in (value if type(value) is list
                                                     else [(member, value) for member in kind.members])]
        if type(value) is list:
            return [self.constant(item)[0] for item in value]
        if isinstance(value, Instruction):
            return self.getelementptr(value)(*map(self.constant, value.operands))
        if type(value) is str:
            known = {"poison": None, "undef": anything(kind.bits), "zeroinitializer": 0, **self.addresses}
            if value not in known:
                raise Unsupported(f"the global {value}")
            value = known[value]
        return self.settled([value] * self.count(kind))

    def settled(self, lanes):
        if self.cautious or Arbitrary not in map(type, lanes):
            return lanes
        return [lane.bits | self.rng.getrandbits(lane.unknown.bit_length()) & lane.unknown
                if type(lane) is Arbitrary else lane for lane in lanes]

    # Memory.

    def allocate(self, size, alignment, bits, is_constant=False):
        self.objects.append(Object(len(self.objects), size, alignment, bits, is_constant))
        return self.objects[-1].start

    def object_at(self, address, size=0):
        """The one that holds these bytes, if any does."""
        found = self.objects[address >> OFFSET_BITS] if 0 <= address >> OFFSET_BITS < len(self.objects) else None
        return found if found and found.start <= address <= found.start + found.size - size else None

    def locate(self, address, size, alignment):
        found = self.object_at(definite(address, "an address"), size)
        if not found or address % alignment:
            raise Undefined("an access is misaligned" if found else "an access is out of bounds")
        return found, 8 * (address - found.start)

    def read_bits(self, address, size, alignment=1):
        found, at = self.locate(address, size, alignment)
        mask = ones(8 * size)
        # weft, like LLVM, may keep a local in one wide integer, all of which is then poison.
        if self.cautious and found.is_local and found.has_held_poison:
            return Bits(0, 0, mask)
        return Bits(found.bits.value >> at & mask, found.bits.unknown >> at & mask, found.bits.poison >> at & mask)

    def write_bits(self, address, size, bits, alignment=1):
        found, at = self.locate(address, size, alignment)
        if found.is_constant:
            raise Undefined("a constant is written")
        kept = ~(ones(8 * size) << at)
        found.has_held_poison |= bool(bits.poison)
        found.bits = Bits(*(old & kept | new << at for old, new in zip(found.bits, bits)))

    def read(self, address, width, count, alignment):
        bits = self.read_bits(address, -(-width * count // 8), alignment)
        if self.cautious and width * count % 8 and not bits.unknown >> width * count:
            return [None] * count  # Only what was stored with padding may be loaded with it.
        return self.settled(unpack(bits, width, count))

    def write(self, address, lanes, width, alignment):
        used, bits = width * len(lanes), pack(lanes, width)
        padding = ones(-used % 8) << used
        self.write_bits(address, -(-used // 8), bits._replace(unknown=bits.unknown | padding), alignment)

    def stored_width(self, kind):
        if isinstance(kind, Aggregate) or (kind.name == "ptr" and self.cautious):
            raise Unsupported(f"{kind} in memory")
        return kind.bits

    def load(self, inst):
        width, count, is_noundef = self.stored_width(inst.type), self.count(inst.type), "!noundef" in inst.text

        def load(address):
            lanes = self.read(address[0], width, count, inst.alignment)
            return [definite(lane, "a noundef value") for lane in lanes] if is_noundef else lanes
        return load

    def store(self, inst):
        width = self.stored_width(inst.type)
        return lambda value, address: self.write(address[0], value, width, inst.alignment)

    def alloca(self, inst):
        size = self.size_of(inst.type)

        def allocate(count=(1,)):
            total = size * definite(count[0], "a size")
            address = self.allocate(total, inst.alignment, Bits(0, ones(8 * total), 0))
            self.objects[-1].is_local = True
            return [address]
        return allocate

    def getelementptr(self, inst):
        strides, kind = [], inst.detail
        for index in inst.operands[1:]:
            strides.append((self.size_of(kind), 1 << index.type.bits - 1))
            kind = kind.members[0] if isinstance(kind, Aggregate) else kind.element

        def step(address, *indices):
            if any(type(lane) is not int for lane in (address, *indices)):
                return None
            for index, (stride, half) in zip(indices, strides):
                offset = ((index ^ half) - half) * stride
                home = self.object_at(address)
                # Far from its object, an address wraps on some targets and not on others.
                if (self.cautious and abs(offset) >> OFFSET_BITS - 1) or ("nuw" in inst.flags and offset < 0):
                    return None
                if "inbounds" in inst.flags and offset and not (home and home is self.object_at(address + offset)):
                    return None
                address = address + offset & ones(64)
            return address
        count = self.count(inst.type)
        return lambda *values: list(map(step, *(value * (count // len(value)) for value in values)))

    def masked_access(self, inst, name):
        is_load = name.endswith(("load", "gather"))
        kind = inst.type if is_load else inst.operands[0].type
        width, is_packed = self.stored_width(kind), name in ("expandload", "compressstore")
        if width % 8:
            raise Unsupported(f"masked access of {kind}")
        alignment = inst.alignment if name in ("gather", "scatter") else 1

        def places(addresses, mask):
            chosen = [lane for lane, bit in enumerate(mask) if definite(bit, "a mask")]
            if name in ("gather", "scatter"):
                return [(lane, addresses[lane]) for lane in chosen]
            if definite(addresses[0], "an address") % inst.alignment and chosen:
                raise Undefined("an access is misaligned")
            return [(lane, addresses[0] + (rank if is_packed else lane) * width // 8)
                    for rank, lane in enumerate(chosen)]

        def load(addresses, mask, otherwise):
            lanes = list(otherwise)
            for lane, address in places(addresses, mask):
                (lanes[lane],) = self.read(address, width, 1, alignment)
            return lanes

        def store(value, addresses, mask):
            for lane, address in places(addresses, mask):
                self.write(address, [value[lane]], width, alignment)
        return load if is_load else store

    def block_operation(self, inst, name):
        def operate(target, source, length, _):
            if size := definite(length[0], "a length"):
                self.locate(target[0], size, 1)
                self.write_bits(target[0], size,
                                pack(source * size, 8) if name == "memset" else self.read_bits(source[0], size))
        return operate

    # Lanes.

    def lanewise(self, name, flags, kind, result):
        function, general = lane_functions(name, flags, kind.element, result.element, self.cautious)
        settled = self.settled

        def apply(first, *others):
            if not others:
                return settled([function(a) if type(a) is int else general(a) for a in first])
            if len(others) == 1:
                second = others[0] * (len(first) // len(others[0]))
                return settled([function(a, b) if type(a) is int and type(b) is int else general(a, b)
                                for a, b in zip(first, second)])
            return settled(list(map(general, first, *others)))
        return apply

    def division(self, inst):
        divide, width = self.lanewise(inst.op, inst.flags, inst.type, inst.type), inst.type.bits

        def checked(dividends, divisors):
            for a, b in zip(dividends, divisors):
                least, most = (0, 0) if b is None else (b, b) if type(b) is int else (b.bits, b.bits | b.unknown)
                may_overflow = inst.op[0] == "s" and most == ones(width) and (type(a) is not int or a == 1 << width - 1)
                if not least or may_overflow:
                    raise Undefined("a division traps")
            return divide(dividends, divisors)
        return checked

    def flagged_identity(self, inst):
        """What the fast-math flags of a select or a phi do to its value."""
        return self.lanewise("identity", inst.flags, inst.type, inst.type) if inst.flags else lambda value: value

    def select(self, inst):
        flagged = self.flagged_identity(inst)
        if isinstance(inst.type, Aggregate):
            poison = self.constant((inst.type, "poison"))
            return lambda condition, first, second: {1: first, 0: second}.get(condition[0], poison)

        def select(conditions, first, second):
            lanes = flagged([a if c == 1 else b if c == 0 else c and merge([a, b])
                             for c, a, b in zip(conditions * (len(first) // len(conditions)), first, second)])
            if self.cautious and inst.flags:  # LLVM has wavered on whether the flags speak of the other arm too.
                return [None if None in arms else lane for lane, *arms in zip(lanes, flagged(first), flagged(second))]
            return lanes
        return select

    def frozen(self, kind, value):
        if isinstance(kind, Aggregate):
            return [self.frozen(*pair) for pair in zip(kind.members, value)]
        return self.settled([anything(kind.bits) if lane is None else lane for lane in value])

    def freeze(self, inst):
        return lambda value: self.frozen(inst.type, value)

    def bitcast(self, inst):
        width, count = inst.operands[0].type.bits, self.count(inst.type)
        return lambda value: unpack(pack(value, width), inst.type.bits, count)

    def ptrtoint(self, inst):
        if self.cautious:
            raise Unsupported("the value of an address")
        return lambda value: [lane and lane & ones(inst.type.bits) for lane in value]

    inttoptr = ptrtoint

    def icmp(self, inst):
        kind = inst.operands[0].type
        compare = self.lanewise(f"{inst.op}.{inst.detail}", inst.flags, kind, inst.type)
        if kind.name != "ptr" or not self.cautious:
            return compare

        def are_related(a, b):
            return {type(a), type(b)} == {int} and self.object_at(a) and self.object_at(a) is self.object_at(b)
        return lambda first, second: [lane if are_related(a, b) else None
                                      for lane, a, b in zip(compare(first, second), first, second)]

    fcmp = icmp

    def extractelement(self, inst):
        def extract(vector, index):
            numbers = index[0] is not None and choices(index[0])
            return [merge([vector[number] for number in numbers]) if numbers and max(numbers) < len(vector) else None]
        return extract

    def insertelement(self, inst):
        def insert(vector, value, index):
            if type(index[0]) is not int or index[0] >= len(vector):
                return [None] * len(vector)
            return vector[:index[0]] + value + vector[index[0] + 1:]
        return insert

    def shufflevector(self, inst):
        def shuffle(first, second, mask):
            both = first + second
            return [both[lane] if type(lane) is int and lane < len(both) else None for lane in mask]
        return shuffle

    def extractvalue(self, inst):
        (member,) = inst.detail
        return lambda aggregate: aggregate[member]

    def insertvalue(self, inst):
        (member,) = inst.detail
        return lambda aggregate, value: aggregate[:member] + [value] + aggregate[member + 1:]

    def reduction(self, inst, name):
        name = {"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum"}.get(name, name)
        combine = self.lanewise(name, inst.flags, inst.type, inst.type)

        def reduce(*values):
            first, *others = [lane for value in values for lane in value]
            total = combine([first], [first]) if inst.type.is_float and not others else [first]
            for lane in others:
                total = combine(total, [lane])
            return total
        return reduce

    def intrinsic(self, inst):
        words = inst.op.split(".")[1:]
        while len(words) > 1 and words[-1][-1].isdigit():
            words.pop()
        name, kind = ".".join(words), inst.operands[0].type if inst.operands else inst.type
        if name.startswith(HINTS):
            return lambda *values: None
        if name.startswith("vector.reduce"):
            return self.reduction(inst, words[-1])
        if words[0] == "masked":
            return self.masked_access(inst, words[1])
        if name in ("memset", "memcpy", "memmove"):
            return self.block_operation(inst, name)
        if name.endswith("with.overflow"):
            parts = [self.lanewise(name[1:4], NO_FLAGS, kind, kind), self.lanewise(name, NO_FLAGS, kind, integer(1))]
            return lambda *values: [part(*values) for part in parts]
        count = self.count(inst.type)
        return {
            "assume": self.assume, "vscale": lambda: [self.vscale], "vector.reverse": lambda value: value[::-1],
            "stepvector": lambda: list(range(count)),
            "get.active.lane.mask": lambda base, end: [int(base[0] + lane < end[0]) if {*map(type, base + end)} == {int}
                                                       else None for lane in range(count)],
        }.get(name) or self.lanewise(name, inst.flags, kind, inst.type)

    @staticmethod
    def assume(condition):
        if condition != [1]:
            raise Undefined("an assumption is false")

    # Control flow.

    def meaning(self, inst):
        """A function from the values of the operands to the result's."""
        if inst.op.startswith("@llvm."):
            return self.intrinsic(inst)
        if inst.op[0] == "@":
            return lambda *arguments: self.call(inst.op, arguments)
        if inst.op in ("udiv", "sdiv", "urem", "srem"):
            return self.division(inst)
        if inst.op == "phi":
            return self.flagged_identity(inst)
        if hasattr(self, inst.op):
            return getattr(self, inst.op)(inst)
        return self.lanewise(inst.op, inst.flags, inst.operands[0].type, inst.type)

    def compile(self, name):
        """Returns the parameters, the constants by made-up names, and each block's phis, body and terminator."""
        if name not in self.module.functions:
            raise Unsupported(f"a call of {name}")
        function, constants, blocks = read_function(self.module.functions[name]), {}, {}

        def key(operand):
            if type(operand.value) is str and operand.value[0] == "%":
                return operand.value
            constants[len(constants)] = self.constant(operand)
            return len(constants) - 1

        for label, (*body, last) in function.blocks.items():
            steps = [(inst, self.meaning(inst), [key(operand) for operand in inst.operands]) for inst in body]
            blocks[label] = ([(inst.result, meaning, dict(zip(inst.labels, keys)))
                              for inst, meaning, keys in steps if inst.op == "phi"],
                             [(inst.result, meaning, keys) for inst, meaning, keys in steps if inst.op != "phi"],
                             last, [key(operand) for operand in last.operands])
        return function.parameters, constants, blocks

    def call(self, name, arguments):
        if name not in self.compiled:
            self.compiled[name] = self.compile(name)
        parameters, constants, blocks = self.compiled[name]
        if len(parameters) != len(arguments):
            raise Unsupported(f"the signature of {name}")
        values, previous, label = constants | dict(zip(parameters, arguments)), None, next(iter(blocks))
        get = values.__getitem__
        while self.blocks_left:
            self.blocks_left -= 1
            phis, body, last, keys = blocks[label]
            values.update([(result, meaning(values[incoming[previous]])) for result, meaning, incoming in phis])
            for result, meaning, operands in body:
                values[result] = meaning(*map(get, operands))
            if last.op == "ret":
                return values[keys[0]] if keys else None
            if last.op not in ("br", "switch"):
                raise Undefined(f"it reaches {last.op}")
            chosen = 0
            if keys:
                condition, cases = definite(values[keys[0]][0], "a condition"), [values[case][0] for case in keys[1:]]
                chosen = 1 - condition if last.op == "br" else cases.index(condition) + 1 if condition in cases else 0
            previous, label = label, last.labels[chosen]
        raise Undefined("it runs for too long")


def wrong_bits(expected, actual):
    """Where `actual` is not among what `expected` allows."""
    return ((expected.value ^ actual.value) & ~expected.unknown | actual.poison) & ~expected.poison
