"""Makes instances of a rule: functions that compute its pattern, with samples and the results that the IR asks for."""

import math
import random

import meaning
from conditions import SHIFTS, Problem, evaluate, with_excessive_shifts
from function import Function, Value, stored_type
from numbers_model import decode, encode, ones, signed
from random_operations import Type
from rule_text import Rule, Term
from typings import ADDRESS, DOT_PRODUCTS, I1, I32, I64, MEMORY, OPERATIONS, REDUCTIONS, is_float, typings, width

INSTANCES_PER_RULE, LEAST_VARIANTS = 12, 4
RANDOM_LANES, LEAST_SAMPLES, SAMPLES_ACROSS_LANES = 64, 3, 12
ACROSS_LANES = {"splat", "extract_lane", "move_mask", "bits_to_mask", "histogram_add", *REDUCTIONS, *DOT_PRODUCTS}
KEEPS_BITS = {"value", "constant", "select", "fcmp", "store", "masked_load", "masked_store", "expand_load", "copysign",
              "extract_lane", "insert_lane", "extract_subvector", "insert_subvector"}
LOW_CONVERSIONS = {"zext_low": "zext", "sext_low": "sext", "fpext_low": "fpext", "trunc_all": "trunc"}
SWAPPED = str.maketrans("lg", "gl")


def makes_mask(term):
    return term.op in ("icmp", "fcmp", "bits_to_mask") or (term.op in ("and", "or", "xor") and
                                                           any(map(makes_mask, term.operands)))


def is_worth_doubling(pattern):
    """Twice the lanes bring in the rows for upper halves."""
    operations = {term.op for term in pattern.walk()}
    return bool(operations & LOW_CONVERSIONS.keys()) and "trunc_all" not in operations


class Instance(Function):
    """In even variants the operands are frozen, so that they are in registers; in odd ones loads may be taken in."""

    def __init__(self, rule, form, typing, chosen, variant, seed, pick):
        self.rule, self.typing, self.chosen, self.variant = rule, typing, chosen, variant
        self.seed, self.pick, self.built, self.position = seed, pick, {}, 0
        terms = list(form.pattern.walk())
        types = {typing[term] for term in terms}
        lanes = max(len(meaning.edge_values(type.element)) for type in types - {MEMORY})**2 + RANDOM_LANES
        least = SAMPLES_ACROSS_LANES if any(term.op in ACROSS_LANES for term in terms) else LEAST_SAMPLES
        super().__init__(max(least, math.ceil(lanes / min([type.lanes for type in types if type.lanes] or [1]))))
        self.numbers = [self.number(term) for term in terms if term.op == "constant"]
        self.flags = {flag for term in terms for flag in term.flags}
        self.keeps_nans = all(term.op in KEEPS_BITS for term in terms)
        self.fused = None  # The other lanes that are right, if the root may be fused with a product.

        root, type = form.pattern, typing[form.pattern]
        doubles = variant % 4 == 2 and is_worth_doubling(root)
        value = self.build(root, 2 * (variant % 2) if type == ADDRESS else type.lanes << doubles)
        if type != MEMORY:
            value = self.freeze(value)  # Or else the store might become part of the pattern.
            if value.type.lanes and any(term.op in DOT_PRODUCTS for term in terms):
                value = self.reduce("reduce_add", value)
            self.store(self.resize(value, stored_type(value.type)))

    def number(self, term):
        type = self.typing[term]
        if is_float(type):
            return encode(type.element, float(term.number))
        number = evaluate(term.number, {**self.typing, "own": type}, self.chosen)
        return (number if str(term.number)[0].isalpha() else signed(number, 64)) & ones(width(type))

    def values(self, type, is_count=False):
        """The first two operands go through all pairs of edge values."""
        kind, count = type.element, self.sample_count * type.count
        if is_count:
            return self.pick.choices(meaning.shift_counts(kind.width), k=count)
        edges, pool = meaning.edge_values(kind), meaning.other_values(kind, self.seed)
        size = len(edges)
        pairs = [] if count < size * size else (
            edges * size if self.position == 0 else [edge for edge in edges for _ in edges] if self.position == 1
            else self.pick.choices(edges, k=size * size))
        self.position += 1
        near = [each + step & ones(kind.width) for number in self.numbers for each in (number, ~number)
                for step in (-1, 0, 1)]
        return pairs + self.pick.choices(pool + near * (120 // max(len(near), 1)), k=count - len(pairs))

    def operand(self, type, is_count):
        """A narrow scalar comes from a wider one, which leaves something in the bits that its register has to spare."""
        lanes, wide = self.values(type, is_count), stored_type(type)
        if not type.lanes and not is_float(type) and width(type) < 32 and self.variant % 2 == 0:
            wide = I32
        if wide != type:
            lanes = [(self.pick.getrandbits(width(wide)) << width(type) | lane) & ones(width(wide)) for lane in lanes]
        value = self.load(wide, lanes)
        return self.resize(value if self.variant % 2 else self.freeze(value), type)

    def leaf(self, term, type, is_count):
        def fact(word):
            return self.chosen.get((word, term.name), 0)
        bits, zeros = width(type), fact("known_zeros")
        if fact("constant") or fact("is_number"):
            magnitude = self.pick.getrandbits(bits - 1) >> max(fact("sign_bits") - 1, 0)
            number = ~magnitude if self.variant % 2 else magnitude
            return self.constant(type, number & ones(bits))
        value = self.operand(type, is_count)
        if fact("never_nan"):
            value = self.lanewise("fadd", type, value, self.constant(type, 0), flags=("nnan",))
        if fact("sign_bits") > 1:
            value = self.with_constant("ashr", value, fact("sign_bits") - 1)
        if fact("nonnegative"):
            value = self.with_constant("and", value, ones(bits - 1))
        if zeros and self.variant % 2:
            value = self.with_constant("shl" if zeros & 1 else "lshr", value, zeros.bit_count())
        elif zeros:
            value = self.with_constant("and", value, ones(bits) - zeros)
        return value

    def mask(self, term, lanes):
        """The term as an i1, or a vector of them."""
        key, type = (term.name or term, "mask"), Type(I1.element, lanes)
        if key not in self.built:
            self.built[key] = self.make_mask(term, type)
        return self.built[key]

    def make_mask(self, term, type):
        if term.op == "constant":
            return self.constant(type, self.number(term) & 1)
        if term.op == "value":
            compared = Type(self.typing[term].element, type.lanes) if type.lanes else I32
            pool = meaning.other_values(compared.element, self.seed)
            sides = [self.load(compared, self.pick.choices(pool, k=self.sample_count * type.count)) for _ in range(2)]
            return self.lanewise("icmp", type, *sides, predicate="sgt")
        if term.op == "bits_to_mask":
            return self.bits_to_mask(self.build(term.operands[0], 0), type.lanes)
        if term.op not in ("icmp", "fcmp"):
            return self.lanewise(term.op, type, *(self.mask(operand, type.lanes) for operand in term.operands))
        operands = [self.build(operand, type.lanes) for operand in term.operands]
        predicate = self.chosen.get(term.predicate, term.predicate)
        if "either" in term.flags and self.variant % 2:
            operands, predicate = operands[::-1], predicate.translate(SWAPPED)
        return self.lanewise(term.op, type, *operands, predicate=predicate)

    def build(self, term, lanes, is_count=False):
        """`lanes` may differ from the term's type, where only its low lanes matter."""
        key = term.name or term
        if key not in self.built:
            type = Type(self.typing[term].element, lanes)
            self.built[key] = self.make(term, type.of(I64.element) if self.typing[term] == ADDRESS else type, is_count)
        return self.built[key]

    def make(self, term, type, is_count):
        op, lanes = term.op, type.lanes
        if op == "constant":
            return self.constant(type, self.number(term))
        if op == "value":
            return self.mask(term, 0) if type == I1 and self.variant % 2 else self.leaf(term, type, is_count)
        if makes_mask(term) or (op == "sext" and lanes):
            mask = self.mask(term.operands[0] if op == "sext" else term, lanes)
            return self.lanewise("sext", type, mask) if lanes else mask
        flags = (*term.flags, *(flag for flag in ("nsw", "nuw") if self.chosen.get(("has", flag, term.name))))
        if op == "select":
            condition = self.mask(term.operands[0], lanes)
            return self.lanewise(op, type, condition, *(self.build(each, lanes) for each in term.operands[1:]),
                                 flags=flags)
        if op in ("trunc_low", "fptrunc_low"):
            wide = self.whole(term.operands[0])
            return self.lanewise(op.removesuffix("_low"), wide.type.of(type.element), wide)
        if (moved := self.move_lanes(term, type, is_count)) or type == MEMORY:
            return moved
        operands = [self.build(operand, lanes, index == 1 and op in SHIFTS)
                    for index, operand in enumerate(term.operands)]
        if op in ("ptradd", "ptrmask", "addrspacecast"):
            return self.on_address(op, operands[0], operands[-1], self.chosen.get(term.payload, 1))
        if op == "neon_sqdmull":
            return self.neon_doubled_product(*operands)
        self.note_fused(term, type, operands)
        op = LOW_CONVERSIONS.get(op, op)
        if OPERATIONS[op].commutes and self.variant % 4 == 2 and term.operands[1].op != "constant":
            operands[:2] = operands[1::-1]
        return self.lanewise(op, type, *operands, flags=flags)

    def whole(self, term, is_count=False):
        return self.build(term, self.typing[term].lanes, is_count)

    def move_lanes(self, term, type, is_count):
        """For the operations that are not lanewise; otherwise None."""
        def operand(index):
            return self.whole(term.operands[index])

        def mask(index):
            return self.mask(term.operands[index], self.typing[term.operands[index]].lanes)
        payload = self.chosen.get(term.payload, 0)
        match term.op:
            case "splat":
                return self.splat(self.whole(term.operands[0], is_count), type)
            case "extract_lane":
                return self.extract_lane(operand(0), self.number(term.operands[1]))
            case "insert_lane":
                return self.insert_lane(operand(0), operand(1), self.number(term.operands[2]))
            case "extract_subvector":
                return self.extract_subvector(operand(0), type, payload)
            case "insert_subvector":
                return self.insert_subvector(operand(0), operand(1), payload)
            case "narrow":
                joined = self.shuffle(operand(0), operand(1), range(type.lanes))
                return self.lanewise("trunc", type, joined, flags=term.flags)
            case "move_mask":
                return self.move_mask(mask(0), type)
            case op if op in REDUCTIONS:
                return self.reduce(op, operand(0))
            case "neon_srshr" | "neon_urshr":
                return self.neon_rounding_shift(f"{term.op[5]}rshl", self.build(term.operands[0], type.lanes),
                                                self.number(term.operands[1]))
            case "udot" | "sdot" | "usdot":
                return self.dot_product(term.op, operand(0), operand(1), operand(2))
            case "neon_saddlp" | "neon_uaddlp":
                return self.neon_add_pairs(term.op.removeprefix("neon_"), operand(0))
            case "masked_load" | "expand_load":
                return getattr(self, term.op)(self.memory(type, self.values(type)), mask(1), operand(2))
            case "store":
                self.store(operand(1))
            case "masked_store":
                self.masked_store(operand(1), mask(2))
            case "histogram_add":
                self.histogram_add(operand(0), operand(1), mask(2))
        return None

    def note_fused(self, term, type, operands):
        kind, negate = type.element, meaning.lane_function("fneg", (), type.element, type.element)
        if term.op == "fmuladd":
            parts = [operand.lanes for operand in operands]
        elif "contract" in term.flags and term.op != "fmul":
            place = term.operands[1].op == "fmul"
            parts = [*(self.whole(factor).lanes for factor in term.operands[place].operands), operands[1 - place].lanes]
            if term.op == "fsub":
                parts[0 if place else 2] = list(map(negate, parts[0 if place else 2]))
        else:
            return
        self.fused = list(map(meaning.lane_function("@fma", (), kind, kind), *parts))

    def allows(self, index, actual):
        """Whether that lane of the result may have these bits."""
        kind = self.result.type.element
        for expected in (self.result.lanes[index], *([self.fused[index]] if self.fused else [])):
            if expected in (None, actual):
                return True
            if not kind.fraction:
                continue
            if meaning.is_nan(kind, expected) and meaning.is_nan(kind, actual) and not self.keeps_nans:
                return True
            if "nsz" in self.flags and not (expected | actual) & ones(kind.width - 1):
                return True
            if "afn" in self.flags and math.isclose(decode(kind, expected), decode(kind, actual),
                                                    rel_tol=2.0**(6 - kind.fraction)):
                return True
        return False


def instances_of(rule, spellings, types, prefers_vectors, seed, effort):
    pick, found = random.Random(f"{seed} {rule.name}"), {}
    for form in spellings.forms(rule):
        choices = typings(form, types)
        with_vectors = [typing for typing in choices if any(type.lanes for type in typing.values())]
        problems = [Problem(form, typing) for typing in (with_vectors if prefers_vectors and with_vectors else choices)]
        problems = [problem for problem in problems if problem.solve(0, pick) is not None]
        for problem in problems:
            is_open = any(isinstance(unknown, str) or unknown[0] not in ("feature", "is_bool")
                          for unknown in problem.order)
            count = max(LEAST_VARIANTS, INSTANCES_PER_RULE // len(problems)) if is_open else (
                2 + is_worth_doubling(form.pattern))
            count = count * effort if is_open else count + 2 * (effort > 1)
            solutions = [problem.solve(variant, pick) for variant in range(count)]
            if excessive := with_excessive_shifts(form.pattern, problem.typing, solutions[0], pick):
                solutions.append(excessive)
            for variant, chosen in enumerate(solutions):
                instance = Instance(rule, form, problem.typing, chosen, variant, seed, pick)
                found.setdefault(tuple(instance.lines), instance)
    return list(found.values())


def canary():
    """An instance that expects one wrong bit in its last sample, to show that a run would notice."""
    rule = Rule("", "canary", "", Term("add", (Term("value", name="a"), Term("value", name="b"))))
    instance = Instance(rule, rule, dict.fromkeys(rule.pattern.walk(), I32), {}, 0, 0, random.Random(0))
    *lanes, last = instance.result.lanes
    instance.result = Value(instance.result.type, "", [*lanes, last ^ 1])
    return instance
