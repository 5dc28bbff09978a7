"""What each operation does to one lane, from LLVM's language reference.

A lane is its bits as an int, None for poison, or Arbitrary. A `cautious` function judges a source program: where the
reference leaves room, it gives poison, which is never compared. The others run an optimized program, and give poison
only where it is certain.
"""

import math
import operator
import struct
from collections import namedtuple
from fractions import Fraction
from functools import cache
from itertools import product

from ir.syntax import FLOAT_FORMATS, Unsupported

# Not poison, but the bits in `unknown` may be anything, and differ at each use. They are clear in `bits`.
Arbitrary = namedtuple("Arbitrary", ["bits", "unknown"])
MOST_LISTED_BITS = 2
# Each bit of their result depends on one bit of each operand. For the shifts that holds once the amount is known.
SHIFTS = {"shl", "lshr", "ashr"}
BITWISE = {"and", "or", "xor", "zext", "sext", "trunc", "bswap", "bitreverse", "fneg", "fabs", "copysign", *SHIFTS}
MAY_POISON = {*SHIFTS, "abs", "ctlz", "cttz", "sshl.sat", "ushl.sat", "fptosi", "fptoui"}
REARRANGING = {"reassoc", "contract", "arcp", "afn"}
RELATIONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt,
             "ge": operator.ge}
EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "shl": operator.lshift}


def ones(width):
    return (1 << width) - 1


def anything(width):
    return Arbitrary(0, ones(width))


def merge(lanes):
    """The least lane that stands for all of these."""
    if None in lanes:
        return None
    first, unknown = None, 0
    for lane in lanes:
        bits, more = (lane, 0) if type(lane) is int else lane
        first = bits if first is None else first
        unknown |= more | bits ^ first
    return Arbitrary(first & ~unknown, unknown) if unknown else first


def choices(lane):
    """Every value of a lane that has few."""
    if type(lane) is int:
        return [lane]
    if lane.unknown.bit_count() > MOST_LISTED_BITS:
        return None
    low = lane.unknown & -lane.unknown
    return [lane.bits | part for part in {0, low, lane.unknown ^ low, lane.unknown}]


class Format:
    def __init__(self, name):
        exponent_bits, self.fraction = FLOAT_FORMATS[name]
        self.size, self.bias = (exponent_bits + self.fraction + 1) // 8, ones(exponent_bits - 1)
        self.sign, self.infinity = 1 << exponent_bits + self.fraction, ones(exponent_bits) << self.fraction
        self.quiet_nan = self.infinity | 1 << self.fraction - 1
        self.any_nan = Arbitrary(self.quiet_nan, ones(8 * self.size) ^ self.quiet_nan)
        self.is_bfloat = name == "bfloat"
        self.packing = struct.Struct({"half": "<e", "double": "<d"}.get(name, "<f"))

    def decode(self, bits):
        return self.packing.unpack(b"\0\0" * self.is_bfloat + bits.to_bytes(self.size, "little"))[0]

    def is_signalling(self, bits):
        return self.infinity < bits & ~self.sign < self.quiet_nan

    def encode(self, value):
        """Rounds a float, an int or a Fraction once."""
        if type(value) is float:
            if value != value:
                return self.any_nan
            sign = self.sign * (math.copysign(1, value) < 0)
            if not value or math.isinf(value):
                return sign | self.infinity * bool(value)
            if not self.is_bfloat:
                try:
                    return int.from_bytes(self.packing.pack(value), "little")
                except OverflowError:
                    return sign | self.infinity
        if not value:
            return 0
        size = abs(Fraction(value))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent = max(exponent - (size < Fraction(2) ** exponent), 1 - self.bias)
        bits = round(size / Fraction(2) ** (exponent - self.fraction)) + (exponent + self.bias - 1 << self.fraction)
        return self.sign * (value < 0) | min(bits, self.infinity)


format_of = cache(Format)


def integer_function(name, flags, width, result_width):
    mask, half, result_mask = ones(width), 1 << width - 1, ones(result_width)
    has_nsw, has_nuw, is_exact = "nsw" in flags, "nuw" in flags, "exact" in flags

    def signed(a):
        return (a ^ half) - half

    read, least, most = (signed, -half, half - 1) if name[0] == "s" else (int, 0, mask)

    def wrapping(a, b):
        if name == "shl" and b >= width:
            return None
        result = exact(a, b)
        if has_nuw and not 0 <= result <= mask:
            return None
        if has_nsw and not -half <= exact(signed(a), b if name == "shl" else signed(b)) < half:
            return None
        return result & mask

    def saturating(a, b):
        if name[1:4] == "shl" and b >= width:
            return None
        return max(least, min(most, exact(read(a), b if name[1:4] == "shl" else read(b)))) & mask

    def divide(a, b):
        """The model has stopped before a division that is undefined."""
        a, b = read(a), read(b)
        quotient = abs(a) // abs(b or 1) * (1 if (a < 0) == (b < 0) else -1)
        remainder = a - quotient * b
        return remainder & mask if name[1:] == "rem" else None if is_exact and remainder else quotient & mask

    def shift_right(a, b):
        if b >= width or (is_exact and a & ones(b)):
            return None
        return (signed(a) if name == "ashr" else a) >> b & mask

    def truncate(a):
        kept = a & result_mask
        if (has_nuw and kept != a) or (has_nsw and kept - 2 * (kept & 1 << result_width - 1) != signed(a)):
            return None
        return kept

    def compare(a, b):
        if "samesign" in flags and (a ^ b) & half:
            return None
        return int(relation(signed(a), signed(b)) if name[5] == "s" else relation(a, b))

    exact, relation = EXACT.get(name) or EXACT.get(name[1:4]), RELATIONS.get(name[-2:])
    if name.startswith("icmp"):
        return compare
    if name in EXACT or name.endswith((".sat", ".overflow")):
        return (wrapping if name in EXACT else saturating if name.endswith(".sat")
                else lambda a, b: int(not least <= exact(read(a), read(b)) <= most))
    return {
        "and": operator.and_, "xor": operator.xor, "or": lambda a, b: None if "disjoint" in flags and a & b else a | b,
        **dict.fromkeys(["udiv", "sdiv", "urem", "srem"], divide), "lshr": shift_right, "ashr": shift_right,
        **dict.fromkeys(["smin", "umin"], lambda a, b: min(a, b, key=read)),
        **dict.fromkeys(["smax", "umax"], lambda a, b: max(a, b, key=read)),
        **dict.fromkeys(["scmp", "ucmp"], lambda a, b: (read(a) > read(b)) - (read(a) < read(b)) & result_mask),
        "abs": lambda a, is_poison: None if is_poison and a == half else abs(signed(a)),
        "ctlz": lambda a, is_poison: None if is_poison and not a else width - a.bit_length(),
        "cttz": lambda a, is_poison: (a & -a).bit_length() - 1 if a else None if is_poison else width,
        "ctpop": int.bit_count,
        "bswap": lambda a: int.from_bytes(a.to_bytes(width // 8, "little"), "big"),
        "bitreverse": lambda a: int(f"{a:0{width}b}"[::-1], 2),
        "fshl": lambda a, b, amount: (a << width | b) << amount % width >> width & mask,
        "fshr": lambda a, b, amount: (a << width | b) >> amount % width & mask,
        "trunc": truncate, "zext": lambda a: None if "nneg" in flags and a & half else a,
        "sext": lambda a: signed(a) & result_mask, "expect": lambda a, _: a,
    }.get(name)


def float_quotient(a, b):
    if b:
        return a / b
    return math.nan if a != a or not a else math.copysign(math.inf, a) * math.copysign(1, b)


def fused(a, b, c):
    if not (math.isfinite(a) and math.isfinite(b)) or not a or not b:
        return a * b + c
    return Fraction(a) * Fraction(b) + Fraction(c) if math.isfinite(c) else c


def rounding(function):
    return lambda a: math.copysign(function(a), a) if math.isfinite(a) else a


def extreme(pick, skips_nan):
    def function(a, b):
        if a != a or b != b:
            return (b if a != a else a) if skips_nan else math.nan
        return pick(a, b, key=lambda x: (x, math.copysign(1, x)))
    return function


# A double has the bits to round a sum, product, quotient or root of narrower floats a second time without harm.
ARITHMETIC = {
    "fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul, "fdiv": float_quotient, "fma": fused,
    "fmuladd": fused, "frem": lambda a, b: math.fmod(a, b) if b and math.isfinite(a) else math.nan,
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan, "floor": rounding(math.floor), "ceil": rounding(math.ceil),
    "trunc": rounding(math.trunc), **dict.fromkeys(["rint", "nearbyint", "roundeven"], rounding(round)),
    "round": rounding(lambda a: math.floor(abs(Fraction(a)) + Fraction(1, 2))),
    "minnum": extreme(min, True), "maxnum": extreme(max, True), "minimumnum": extreme(min, True),
    "maximumnum": extreme(max, True), "minimum": extreme(min, False), "maximum": extreme(max, False),
    "fpext": float, "fptrunc": float,
}


def is_plain(value):
    """Sums and products of a few such numbers are exact in any order."""
    return abs(value) <= 256 and not value * 8 % 1


def may_be_rearranged(name, values, result):
    if name == "fdiv" and abs(math.frexp(values[1])[0]) != 0.5:
        return False
    if name in ("fdiv", "sqrt", "frem") and not (values[0] and result * 8 % 1 == 0):
        return False
    return all(map(is_plain, [*values, result]))


def arithmetic_function(name, flags, source, target, cautious):
    compute = ARITHMETIC[name]
    is_loose = cautious and flags & REARRANGING

    def function(*lanes):
        values = [source.decode(lane) for lane in lanes]
        value = compute(*values)
        if cautious and value != value and any(map(source.is_signalling, lanes)):
            return None
        if cautious and name.endswith("num") and any(map(source.is_signalling, lanes)):
            return None
        if is_loose and not may_be_rearranged(name, values, value):
            return None
        result = target.encode(value)
        if (is_loose and "reassoc" in flags and not value) or (name in ("minnum", "maxnum") and not any(values)
                                                               and lanes[0] != lanes[1]):
            return Arbitrary(0, target.sign)
        if name == "fmuladd" and cautious:
            rounded = source.encode(values[0] * values[1])
            unfused = target.encode(source.decode(rounded) + values[2]) if type(rounded) is int else rounded
            return result if result == unfused else None
        return result
    return function


def float_class(form, bits):
    size = bits & ~form.sign
    if size > form.infinity:
        return 1 if form.is_signalling(bits) else 2
    rank = 3 if size == form.infinity else 2 if size >> form.fraction else 1 if size else 0
    return 1 << (5 - rank if bits & form.sign else 6 + rank)


def float_function(name, flags, kind, result, cautious):
    form = format_of(kind.name)
    least = -(1 << result.bits - 1) if name.startswith("fptosi") else 0
    most = least + ones(result.bits)

    def compare(a, b):
        a, b, predicate = form.decode(a), form.decode(b), name[5:]
        if predicate in ("true", "false", "ord", "uno"):
            return int({"true": True, "false": False, "ord": a == a and b == b, "uno": a != a or b != b}[predicate])
        return int(predicate[0] == "u" if a != a or b != b else RELATIONS[predicate[1:]](a, b))

    def to_integer(a):
        value = form.decode(a)
        return int(value) & ones(result.bits) if math.isfinite(value) and least <= int(value) <= most else None

    def to_nearest_integer(a):
        value = form.decode(a)
        return int(max(least, min(most, value))) & ones(result.bits) if value == value else 0

    if name in ARITHMETIC:
        return arithmetic_function(name, flags, form, format_of(result.name), cautious)
    return compare if name.startswith("fcmp") else {
        "fneg": lambda a: a ^ form.sign, "fabs": lambda a: a & ~form.sign,
        "copysign": lambda a, b: a & ~form.sign | b & form.sign, "identity": lambda a: a,
        "is.fpclass": lambda a, classes: int(bool(float_class(form, a) & classes)),
        "fptosi": to_integer, "fptoui": to_integer, "fptosi.sat": to_nearest_integer, "fptoui.sat": to_nearest_integer,
    }.get(name)


def with_fast_math(function, flags, kind, result):
    """nnan and ninf make poison. nsz frees the sign of each zero, going in and coming out."""
    source, target = format_of(kind.name), result.is_float and format_of(result.name)

    def is_excluded(form, lane):
        size = (lane if type(lane) is int else lane.bits) & ~form.sign
        return "nnan" in flags if size > form.infinity else "ninf" in flags and size == form.infinity

    def flagged(*lanes):
        if any(is_excluded(source, lane) for lane in lanes):
            return None
        signs = [(0, source.sign) if "nsz" in flags and not lane & ~source.sign else (lane,) for lane in lanes]
        outcome = merge([function(*chosen) for chosen in product(*signs)])
        if outcome is None or not target:
            return outcome
        if is_excluded(target, outcome):
            return None
        return Arbitrary(0, target.sign) if "nsz" in flags and outcome in (0, target.sign) else outcome
    return flagged


def on_numbers(name, flags, kind, result, cautious):
    """The function for lanes that are ints."""
    if name in ("sitofp", "uitofp"):
        half, encode = 1 << kind.bits - 1, format_of(result.name).encode
        if name == "sitofp":
            return lambda a: encode((a ^ half) - half)
        return lambda a: None if "nneg" in flags and a & half else encode(a)
    function = (float_function(name, flags, kind, result, cautious) if kind.is_float
                else integer_function(name, flags, kind.bits, result.bits))
    if not function:
        raise Unsupported(f"{name} on {kind}")
    return with_fast_math(function, flags, kind, result) if kind.is_float and flags & {"nnan", "ninf", "nsz"} \
        else function


@cache
def lane_functions(name, flags, kind, result, cautious):
    """One function for lanes that are ints, and one for any. `kind` is the first operand's element."""
    function = on_numbers(name, flags, kind, result, cautious)
    is_bitwise = name in BITWISE and not flags
    nan = format_of(kind.name).quiet_nan if kind.is_float and name not in {*BITWISE, "identity"} else None

    def stand_ins(lane):
        if listed := choices(lane):
            return listed
        if is_bitwise:
            return [lane.bits, lane.bits | lane.unknown]
        return [nan] if nan and lane.bits & nan == nan else None

    def general(*lanes):
        if None in lanes:
            return None
        options = [stand_ins(lane) for lane in lanes]
        if None in options or (name in SHIFTS and not choices(lanes[1])):
            return None if flags or name in MAY_POISON else anything(result.bits)
        return merge([function(*chosen) for chosen in product(*options)])
    return function, general
