"""Reads the patterns and conditions of rules, as docs/rules.md defines them, and the entries of spellings.rules."""

import itertools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import ROOT

SPELLINGS = Path(__file__).with_name("spellings.rules")
TOKEN = re.compile(r"\w+=(?=\()|#(?=\()|[()]|[^\s()]+")
HEAD = re.compile(r"(\w+)(?:\.(\w+))?(?:\[(\w+)\])?((?:\+\w+)*)!?(?::(\w+))?")
SHARED_PHASES = ("expand", "tidy")
UNNAMED = (f"_{number}" for number in itertools.count())


@dataclass(eq=False)
class Term:
    """`op` is an operation, "value" or "constant". A constant's `number` is a name, a literal or an expression."""
    op: str
    operands: tuple = ()
    name: str = ""
    type: str = ""
    predicate: str = ""
    payload: str = ""
    flags: tuple = ()
    number: object = None

    def walk(self):
        yield self
        for operand in self.operands:
            yield from operand.walk()


@dataclass(eq=False)
class Rule:
    """`word` is the target's, or the phase if all targets share it. Expressions are nested lists of strings."""
    word: str
    name: str
    place: str
    pattern: Term = None
    type_lists: list = field(default_factory=list)  # Of (variable, names, whether those are of lanes).
    conditions: list = field(default_factory=list)

    def __str__(self):
        return f"{self.place}: {self.name}"


def read_expression(tokens):
    token = tokens.pop()
    if token != "(":
        return token
    items = []
    while tokens[-1] != ")":
        items.append(read_expression(tokens))
    tokens.pop()
    return items


def read_term(tokens):
    token = tokens.pop()
    if token.endswith("="):
        return replace(read_term(tokens), name=token[:-1])
    if token == "#":
        return Term("constant", number=read_expression(tokens))
    if token != "(":
        text, _, type = token.partition(":")
        if text.startswith("#"):
            return Term("constant", type=type, number=text[1:])
        return Term("value", name=next(UNNAMED) if text == "_" else text, type=type)
    op, predicate, payload, flags, type = HEAD.fullmatch(tokens.pop()).groups("")
    operands = []
    while tokens[-1] != ")":
        operands.append(read_term(tokens))
    tokens.pop()
    return Term(op, tuple(operands), "", type, predicate, payload, tuple(flags.split("+")[1:]))


def entries(path):
    """Yields the place of each, and its tokens from last to first."""
    text = re.sub(r";.*", "", path.read_text())
    for entry in re.finditer(r"^\w.*\n?(?:[ \t].*\n?|\n)*", text, re.MULTILINE):
        line = text.count("\n", 0, entry.start()) + 1
        yield f"{path.relative_to(ROOT)}:{line}", TOKEN.findall(entry[0])[::-1]


def read_rule(place, tokens):
    phase = tokens.pop()
    rule = Rule(phase if phase in SHARED_PHASES else tokens.pop(), tokens.pop(), place)
    while tokens[-1] == "for":
        _, variable, _ = tokens.pop(), tokens.pop(), tokens.pop()
        is_of_lanes = tokens[-1] == "lanes" and bool(tokens.pop())
        rule.type_lists.append((variable, read_expression(tokens), is_of_lanes))
    rule.pattern = read_term(tokens)
    if tokens and tokens.pop() == "if":
        while tokens and tokens[-1] != "=>":
            rule.conditions.append(read_expression(tokens))
    return rule


def read_rules():
    """All but those of the phase `simplify`."""
    paths = sorted(path for folder in ("src/lower", "src/backends") for path in (ROOT / folder).rglob("*.rules"))
    return [read_rule(*entry) for path in paths for entry in entries(path)]


def renamed(expression, old, new):
    if isinstance(expression, list):
        return [renamed(item, old, new) for item in expression]
    return new if old and expression == old else expression


class Spellings:
    def __init__(self):
        self.of_rows, self.of_rules = {}, {}
        for place, tokens in entries(SPELLINGS):
            if tokens[-1] == "spell":
                _, row, _, body = tokens.pop(), read_term(tokens), tokens.pop(), read_term(tokens)
                self.of_rows.setdefault(row.op, []).append((row, body))
            else:
                written = read_rule(place, tokens)
                self.of_rules.setdefault((written.word, written.name), []).append(written)

    def without_rows(self, term):
        """Yields each way to spell it."""
        for operands in itertools.product(*map(self.without_rows, term.operands)):
            if term.op not in self.of_rows:
                yield replace(term, operands=operands)
            for row, body in self.of_rows.get(term.op, []):
                arguments = {parameter.name: operand for parameter, operand in zip(row.operands, operands)}

                def substituted(part):
                    if part.op == "value":
                        return arguments[part.name]
                    return replace(part, operands=tuple(map(substituted, part.operands)),
                                   number=renamed(part.number, row.payload, term.payload))
                yield replace(substituted(body), name=term.name, type=term.type or body.type)

    def forms(self, rule):
        """Rules whose patterns are in operations that the IR has, and should lead to this one."""
        written = [replace(form, type_lists=rule.type_lists + form.type_lists)
                   for form in self.of_rules.get((rule.word, rule.name), [])]
        return [replace(form, pattern=pattern) for form in written or [rule]
                for pattern in self.without_rows(form.pattern)]
