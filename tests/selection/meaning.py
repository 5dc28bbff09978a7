"""What each lanewise operation gives, flags included, on top of numbers_model.py; and the values to try it on.

A lane is a bit pattern, or None where the IR lets it be anything."""

import math
import random
from fractions import Fraction
from functools import cache

import numbers_model as model
from numbers_model import Undefined, decode, encode, ones, require, signed

OWN_OPERATIONS = {
    "umul_high": lambda w, a, b: a * b >> w, "smul_high": lambda w, a, b: signed(a, w) * signed(b, w) >> w,
    "uavg_round": lambda w, a, b: a + b + 1 >> 1,
    "@ucmp": lambda w, a, b: (a > b) - (a < b),
    "@scmp": lambda w, a, b: (signed(a, w) > signed(b, w)) - (signed(a, w) < signed(b, w)),
}
INTEGER_OPERATIONS = model.INTEGER_OPERATIONS | OWN_OPERATIONS
FLOAT_OPERATIONS = model.FLOAT_OPERATIONS | {"@exp": math.exp, "@log": math.log}
ROUNDINGS = {"@lrint": "@rint", "@lround": "@round"}


def is_nan(kind, bits):
    return bits & ones(kind.width - 1) > kind.infinity


def integer_result(name, flags, kind, *lanes):
    result = INTEGER_OPERATIONS[name](kind.width, *lanes)
    require("nuw" not in flags or 0 <= result <= ones(kind.width))
    if "nsw" in flags:
        exact = INTEGER_OPERATIONS[name](kind.width, *(signed(lane, kind.width) for lane in lanes))
        require(exact == model.clamp(exact, kind.width, True))
    return result


def require_ordinary(name, values):
    """An approximation is judged only far from overflow, and where it is well conditioned."""
    require(all(2.0**-10 < abs(value) < 2.0**10 for value in values))
    if name == "frem":
        require(abs(values[0] / values[1]) < 4 and 0.25 < values[0] / values[1] % 1 < 0.75)
    require(name != "@exp" or abs(values[0]) < 20)
    require(name != "@log" or 0 < values[0] < 0.5 or values[0] > 2)


def require_allowed(flags, kind, lanes):
    require("nnan" not in flags or not any(is_nan(kind, lane) for lane in lanes))
    require("ninf" not in flags or all(lane & ones(kind.width - 1) != kind.infinity for lane in lanes))


def float_result(name, flags, kind, *lanes):
    values = [decode(kind, lane) for lane in lanes]
    if "afn" in flags:
        require_ordinary(name, values)
    if name in ("@minnum", "@maxnum"):  # A signalling NaN may be ignored, or give a NaN.
        require(all(model.float_class(kind, lane) for lane in lanes))
    if name in model.SIGN_OPERATIONS:
        result = model.SIGN_OPERATIONS[name](kind.width, *lanes)
    elif name == "@fmuladd":
        result = encode(kind, model.add(decode(kind, encode(kind, model.multiply(*values[:2]))), values[2]))
    else:
        result = encode(kind, FLOAT_OPERATIONS[name](*values))
    require_allowed(flags, kind, (*lanes, result))
    return int(result)


def converted(name, flags, source, result, lane):
    if name in ROUNDINGS:
        name, lane = "fptosi", float_result(ROUNDINGS[name], (), source, lane)
    bits = int(model.convert(name, source, result, lane))
    require("nsw" not in flags or signed(bits, result.width) == signed(lane, source.width))
    return bits


@cache
def lane_function(name, flags, source, result):
    """`name` is LLVM's, with @ for an intrinsic; that of a comparison is its predicate."""
    def compute(*lanes):
        if name == "select":
            require(lanes[0] is not None and (chosen := lanes[2 - lanes[0]]) is not None)
            require_allowed(flags, result, [chosen])
            return chosen
        require(None not in lanes)
        if name in INTEGER_OPERATIONS:
            return integer_result(name, flags, source, *lanes) & ones(result.width)
        if name in FLOAT_OPERATIONS or name in model.SIGN_OPERATIONS or name == "@fmuladd":
            return float_result(name, flags, source, *lanes)
        if len(lanes) == 2:
            return model.compare(name, source, *lanes)
        return converted(name, flags, source, result, *lanes)

    @cache
    def apply(*lanes):
        try:
            return compute(*lanes)
        except Undefined:
            return None
    return apply


@cache
def edge_values(kind):
    """Every pair of these is tried."""
    sign = 1 << kind.width - 1
    if not kind.fraction:
        numbers = (0, 1, 2, -1, -2, sign, sign + 1, sign - 1, kind.width - 1, kind.width, kind.width + 1)
        return [number & ones(kind.width) for number in numbers]
    both_signs = (0, 1, kind.infinity, kind.infinity - 1, encode(kind, 1.0), encode(kind, 2.5))
    return [*both_signs, *(sign | bits for bits in both_signs), int(kind.nan), kind.infinity + 1, 1 << kind.fraction]


@cache
def shift_counts(bits):
    return [count & ones(bits) for count in (*range(bits + 2), 0, 1, bits - 1, bits - 1)]


@cache
def other_values(kind, seed):
    pick, bits = random.Random(seed), kind.width
    if not kind.fraction:
        small = [pick.getrandbits(pick.randint(1, bits)) for _ in range(100)]
        near = [(1 << pick.randrange(bits)) + pick.randint(-1, 1) for _ in range(50)]
        numbers = [*small, *near, *(-number for number in small + near), *(pick.getrandbits(bits) for _ in range(200))]
        return [number & ones(bits) for number in numbers] + edge_values(kind) * 6
    # Halfway cases, the limits of integers, where floats become whole, and the neighbours of all these.
    powers = (-1, kind.fraction - 1, kind.fraction, kind.fraction + 1, 7, 8, 15, 16, 31, 32, 63, 64)
    notable = [encode(kind, value) for value in (1.5, 2.5, 3.5, *(Fraction(2)**power for power in powers))]
    magnitudes = [*(number + step for number in notable for step in (-1, 0, 1)), ones(kind.fraction),
                  *(encode(kind, pick.random() * 2.0**pick.randint(-2, 6)) for _ in range(50)),
                  *(encode(kind, pick.random() * 2.0**pick.randint(20, 65)) for _ in range(10)),
                  *(pick.getrandbits(bits - 1) for _ in range(10))]
    return [sign | magnitude for magnitude in magnitudes for sign in (0, 1 << bits - 1)] + edge_values(kind)
