"""Chooses what a rule leaves open, so that its conditions hold: constants, predicates, and facts about its values.

A condition that is too lax is wrong at its limits first, so those are preferred."""

import random
from functools import cache

from harness import Failure
from numbers_model import ones, signed
from typings import is_float, type_named, width

SHIFTS = ("shl", "lshr", "ashr", "sshl_sat", "ushl_sat", "neon_srshr", "neon_urshr")
PREDICATES = {"icmp": "eq ne ugt uge ult ule sgt sge slt sle".split(),
              "fcmp": "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split()}
INFIX = {"+", "-", "*", "%", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "and", "or"}
FACTS = {"sign_bits", "known_zeros", "nonnegative", "never_nan", "constant", "is_number", "is_undefined", "has"}
WORDS = {
    "/": lambda a, b: a // b, "<<": lambda a, b: a << min(b, 64) & ones(64), ">>": lambda a, b: a >> min(b, 64),
    "~": lambda a: a ^ ones(64), "not": lambda a: not a,
    "width": width, "lanes": lambda type: type.count, "bits": lambda type: type.bits,
    "is_vector": lambda type: bool(type.lanes), "is_scalar": lambda type: not type.lanes, "is_float": is_float,
    "is_small_int": lambda type: type.element.is_int and width(type) <= 64, "is_bool": lambda type: width(type) == 1,
    "all_ones": lambda type: ones(width(type)), "sign_bit": lambda type: 1 << width(type) - 1,
    "low_mask": lambda count: ones(min(count, 64)), "wrap": lambda type, c: c & ones(width(type)),
    "fits_signed": lambda type, c: signed(c & ones(width(type)), width(type)) == signed(c, 64),
    "power_of_two": lambda c: c.bit_count() == 1, "count_ones": int.bit_count,
    "trailing_zeros": lambda c: (c & -c).bit_length() - 1 if c else 64,
    "is_less": lambda predicate: predicate[1:] in ("lt", "le"),
    "signed": lambda c, type: signed(c, width(type)) & ones(64),
}


def is_left_to_cpu(expression, typing):
    """Every instance is compiled for every CPU, with and without mask registers."""
    return expression[0] == "feature" or (expression[0] == "is_bool" and bool(typing[expression[1]].lanes))


def translate(expression, typing, unknowns):
    """Python, in which `chosen` has the unknowns. They are added to that list."""
    if isinstance(expression, str):
        if expression[0].isdigit() or expression[0] == "-":
            return str(int(expression, 0) & ones(64))
        if type_named(expression):
            return f"type_named({expression!r})"
        if expression == "own" or (expression[0].isupper() and expression in typing):
            return f"typing[{expression!r}]"
        unknowns.append(expression)
        return f"chosen[{expression!r}]"
    word, *arguments = expression
    if word in FACTS or is_left_to_cpu(expression, typing):
        unknowns.append(tuple(expression))
        return f"chosen[{tuple(expression)!r}]"
    texts = [translate(argument, typing, unknowns) for argument in arguments]
    if word in INFIX:
        return f"(({f' {word} '.join(texts)}){f' & {ones(64)}' * (word in '+-*')})"
    if word not in WORDS:
        raise Failure(f"conditions.py lacks the word '{word}'")
    return f"WORDS[{word!r}]({', '.join(texts + [f'typing[{arguments[0]!r}]'] * (word == 'signed'))})"


@cache
def compiled(text):
    return eval(f"lambda typing, chosen: {text}")


def evaluate(expression, typing, chosen):
    return compiled(translate(expression, typing, []))(typing, chosen)


def literals(expression):
    if isinstance(expression, list):
        return [number for item in expression for number in literals(item)]
    return [int(expression, 0)] if expression[0].isdigit() else []


@cache
def notable_numbers(bits, mentioned):
    pick = random.Random(bits)
    numbers = {*range(20), *(pick.getrandbits(pick.choice([bits, bits // 2 + 1])) for _ in range(40))}
    numbers |= {near + step for near in (*mentioned, *(1 << place for place in range(bits))) for step in (-1, 0, 1)}
    numbers |= {ones(length) << place for place in range(bits) for length in (3, 8, max(bits - place - 1, 0))}
    return sorted({each & ones(bits) for number in numbers for each in (number, ~number)})


def fact_choices(fact, typing):
    if fact[0] == "sign_bits":
        return list(range(1, width(typing[fact[1]]) + 1))
    if fact[0] == "known_zeros":
        bits = width(typing[fact[1]])
        return sorted({zeros for count in range(1, bits) for zeros in (ones(count), ones(bits) - ones(count))})
    return [0] if fact[0] == "is_undefined" or fact[1] == "atomic" else [0, 1]


def pattern_choices(rule, typing):
    mentioned, choices = tuple(literals(rule.conditions)), {}
    for term in rule.pattern.walk():
        if isinstance(term.number, str) and term.number[0].isalpha():
            choices.setdefault(term.number, notable_numbers(min(width(typing[term]), 64), mentioned))
        if term.op in PREDICATES and term.predicate[0].isupper():
            choices[term.predicate] = PREDICATES[term.op]
        if term.payload[:1].isalpha():
            part = typing[term.operands[-1] if term.op == "insert_subvector" else term]
            choices[term.payload] = [1, 2, 3, 8, 12, 1 << 31, 1 << 32] if term.op == "ptradd" else [0, part.lanes]
        last = term.operands[-1].number if term.operands else None
        if isinstance(last, str) and last[0].isalpha() and (term.op in SHIFTS or term.op.endswith("_lane")):
            first = typing[term.operands[0]]
            choices[last] = list(range(width(first) if term.op in SHIFTS else first.lanes))
    return choices


class Problem:
    """The conditions of a rule, at one typing."""

    def __init__(self, rule, typing):
        self.typing, self.choices, self.tests, self.allowed = typing, pattern_choices(rule, typing), [], {}
        for condition in rule.conditions:
            unknowns = []
            self.tests.append((compiled(translate(condition, typing, unknowns)), unknowns))
            self.choices |= {fact: fact_choices(fact, typing) for fact in unknowns if isinstance(fact, tuple)}
        computed = [condition[1] for condition in rule.conditions if condition[0] == "=="]
        self.order = sorted(self.choices, key=lambda unknown: (unknown in computed, len(self.choices[unknown])))

    def allowed_values(self, chosen):
        """For the next unknown: all, and those whose neighbours are not allowed."""
        key = tuple(chosen.values())
        if key not in self.allowed:
            unknown, known = self.order[len(chosen)], {*self.order[:len(chosen) + 1]}
            values = choices = self.choices[unknown]
            for test, unknowns in self.tests:
                if unknown in unknowns and known.issuperset(unknowns):
                    values = [value for value in values if test(self.typing, {**chosen, unknown: value})]
            refused = {None, *choices} - {*values}
            self.allowed[key] = values, [value for before, value, after in
                                         zip([None, *choices], choices, [*choices[1:], None])
                                         if value not in refused and (before in refused or after in refused)]
        return self.allowed[key]

    def first_choices(self, variant, chosen):
        """Variant 0 takes the least values, 1 the greatest, 2 large ones and 3 the sign bit, which has no negation.
        Then come limits, any and small ones in turn."""
        values, limits = self.allowed_values(chosen)
        if variant < 2:
            return values[-1:] if variant else values[:1]
        if variant == 2:
            return values[len(values) // 2:-1] or values
        type = self.typing.get(self.order[len(chosen)])
        if variant == 3 and type and 1 << width(type) - 1 in values:
            return [1 << width(type) - 1]
        return ([values[variant // 3 % len(values)]], limits, values)[variant % 3]

    def solve(self, variant, pick, chosen=None):
        """None if nothing meets the conditions."""
        chosen = chosen or {}
        if not chosen and not all(test(self.typing, {}) for test, unknowns in self.tests if not unknowns):
            return None
        if len(chosen) == len(self.order):
            return chosen
        if not (values := self.allowed_values(chosen)[0]):
            return None
        start = values.index(pick.choice(self.first_choices(variant, chosen)))
        values = values[::-1] if variant == 1 else values[start:] + values[:start]
        solutions = (self.solve(variant, pick, {**chosen, self.order[len(chosen)]: value}) for value in values)
        return next(filter(None, solutions), None)


def with_excessive_shifts(pattern, typing, chosen, pick):
    """The result is then poison, but the code must still compile and run. None if it has no constant shifts."""
    counts = {term.operands[1].number: width(typing[term]) for term in pattern.walk()
              if term.op in ("shl", "lshr", "ashr") and str(term.operands[1].number) in chosen}
    excessive = {name: pick.choice([bits, bits + 1, 256, -1]) & ones(bits) for name, bits in counts.items()}
    return chosen | excessive if excessive else None
