"""Finds the types that a pattern can have. They are those of legalized code: a mask has the integer lanes of the
vectors that it chooses between, and a `*_low` conversion has whole registers on both sides."""

import re
from dataclasses import dataclass

from harness import ROOT, Failure
from numbers_model import FLOATS, POINTER, integer
from random_operations import Type

I1, I32, I64 = (Type(integer(width)) for width in (1, 32, 64))
ADDRESS = Type(POINTER)
MEMORY = Type(integer(0))  # Of an access's address, and of a store.
FLOAT_OF_WIDTH = {16: FLOATS[0], 32: FLOATS[2], 64: FLOATS[3]}
DOT_PRODUCTS = ("udot", "sdot", "usdot")
REDUCTIONS = [f"reduce_{step}" for step in "add mul and or xor smin smax umin umax".split()]


@dataclass(frozen=True)
class Operation:
    spelling: str
    typing: str
    commutes: bool


OPERATIONS = {name.lower(): Operation(spelling, typing, "COMMUTES" in traits) for name, spelling, typing, traits in
              re.findall(r'^OP\((\w+), *"(.*?)", *\w+, *(\w+), ([^)]*)\)', (ROOT / "src/ir/ops.def").read_text(), re.M)}


def type_named(name):
    """None for a variable."""
    if match := re.fullmatch(r"(?:v(\d+))?([if])(\d+)", name):
        return Type(integer(int(match[3])) if match[2] == "i" else FLOAT_OF_WIDTH[int(match[3])], int(match[1] or 0))
    return None


def width(type):
    return type.element.width


def is_float(type):
    return bool(type.element.fraction)


def is_int(type):
    return type.element.is_int and type != MEMORY


def int_lanes(type):
    return type.of(integer(width(type)))


def mask_of(type):
    return int_lanes(type) if type.lanes else I1


def operand_types(term, type, types):
    """The choices among `types`, each a tuple."""
    op, vectors = term.op, [each for each in types if each.lanes]

    def like(has_kind):
        """What an operation that keeps its lanes may read."""
        return [each for each in types
                if has_kind(each) and each.lanes == type.lanes and (not type.lanes or width(each) == width(type))]

    def recut(has_kind, has_width):
        return [each for each in vectors if has_kind(type) and has_kind(each) and each.bits == type.bits
                and has_width(width(each))]

    if op in ("store", "masked_store", "histogram_add") or type == MEMORY:
        choices = {"store": [(MEMORY, each) for each in types if each != I1 and each != ADDRESS],
                   "masked_store": [(MEMORY, each, mask_of(each)) for each in vectors],
                   "histogram_add": [(each, each, each) for each in vectors if is_int(each)]}
        return choices.get(op, []) if type == MEMORY else []
    typing = OPERATIONS[op].typing if op in OPERATIONS else ""
    if typing in ("INT", "FLOAT", "SAME"):
        fits = typing == "SAME" or (is_int if typing == "INT" else is_float)(type)
        return [(type,) * len(term.operands)] * (fits and (op != "bswap" or width(type) % 16 == 0))
    match op:
        case "icmp" | "fcmp":
            return [(each, each) for each in like(is_int if op == "icmp" else is_float) if mask_of(each) == type]
        case "scmp" | "ucmp":
            return [(each, each) for each in like(is_int) if is_int(type) and type != I1
                    and (type.lanes or width(type) in (8, width(each)))]
        case "select":
            return [(mask_of(type), type, type)] * (type != ADDRESS)
        case "sext" if type.lanes:
            return [(type,)] * is_int(type)
        case "zext" | "sext":
            return [(each,) for each in like(is_int) if is_int(type) and width(each) < width(type)]
        case "trunc":
            return [(each,) for each in like(is_int) if is_int(type) and width(each) > width(type)]
        case "fptosi" | "fptoui" | "fptosi_sat" | "fptoui_sat" | "lrint" | "lround":
            return [(each,) for each in like(is_float) if is_int(type) and width(type) >= 16]
        case "zext_low" | "sext_low":
            least = min(each.bits for each in vectors)
            return [(each,) for each in vectors if is_int(type) and is_int(each) and type.lanes
                    and width(each) < width(type) and each.bits == max(least, type.lanes * width(each))]
        case "fpext_low":
            return [(each,) for each in recut(is_float, lambda bits: 2 * bits == width(type))]
        case "fptrunc_low":
            return [(each,) for each in recut(is_float, lambda bits: bits == 2 * width(type))]
        case "trunc_low":
            return [(each,) for each in recut(is_int, lambda bits: bits > width(type))]
        case "narrow" | "trunc_all":
            return [(each,) * len(term.operands) for each in recut(is_int, lambda bits: bits == 2 * width(type))]
        case "neon_saddlp" | "neon_uaddlp" | "neon_sqdmull":
            return [(each,) * len(term.operands) for each in recut(is_int, lambda bits: 2 * bits == width(type))
                    if op != "neon_sqdmull" or width(each) > 8]
        case "udot" | "sdot" | "usdot":
            return [(type, each, each) for each in recut(is_int, lambda bits: bits < width(type))]
        case "splat":
            return [(Type(type.element),)] * bool(type.lanes)
        case "neon_srshr" | "neon_urshr":
            return [(type, type)] * (is_int(type) and bool(type.lanes))
        case _ if op in REDUCTIONS:
            return [(each,) for each in vectors if is_int(type) and Type(each.element) == type]
        case "extract_lane":
            return [(each, I32) for each in vectors if Type(each.element) == type]
        case "insert_lane":
            return [(type, Type(type.element), I32)] * bool(type.lanes)
        case "extract_subvector":
            return [(each,) for each in vectors if each == Type(type.element, 2 * type.lanes)]
        case "insert_subvector":
            return [(type, each) for each in vectors if type == Type(each.element, 2 * each.lanes)]
        case "move_mask":
            return [(each,) for each in vectors if is_int(each) and type == Type(integer(max(each.lanes, 32)))
                    and each.lanes <= 64]
        case "bits_to_mask":
            return [(Type(integer(max(type.lanes, 32))),)] * (is_int(type) and bool(type.lanes))
        case "masked_load" | "expand_load":
            return [(MEMORY, mask_of(type), type)] * bool(type.lanes)
        case "ptradd" | "ptrmask":
            return [(ADDRESS, I64)] * (type == ADDRESS)
        case "addrspacecast":
            return [(ADDRESS,)] * (type == ADDRESS)
    raise Failure(f"no instance can be made of '{op}': spell it in spellings.rules")


def bound(typing, key, type):
    return typing is not None and typing.get(key, type) == type and {**typing, key: type} or None


def assign(term, type, typing, types):
    """Yields dictionaries that give the type of each term, name and type variable."""
    if term.type and (written := type_named(term.type)) and written != type:
        return
    is_named = isinstance(term.number, str) and term.number[0].isalpha()
    for key in (term, term.name, term.number if is_named else "", "" if type_named(term.type) else term.type):
        typing = bound(typing, key, type) if key else typing
    if typing is None or (term.op == "constant" and is_named and not is_int(type)):
        return
    if not term.operands:
        yield typing
        return
    for choice in operand_types(term, type, types):
        partial = [typing]
        for operand, operand_type in zip(term.operands, choice):
            partial = [longer for each in partial for longer in assign(operand, operand_type, each, types)]
        yield from partial


def listed_name(type, names, is_of_lanes):
    return next((name for name in names if type_named(name) == (Type(type.element) if is_of_lanes else type)), None)


def typings(rule, types):
    return [typing for type in [*types, MEMORY] for typing in assign(rule.pattern, type, {}, types)
            if all(listed_name(typing[variable], *names) for variable, *names in rule.type_lists)]
