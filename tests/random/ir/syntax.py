"""Reads the LLVM IR that the generators, llvm-reduce and `weft opt` write, for the model."""

import re
import struct
from collections import namedtuple
from functools import cache

FLOAT_FORMATS = {"half": (5, 10), "bfloat": (8, 7), "float": (8, 23), "double": (11, 52)}  # Exponent and fraction bits.
FAST = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
FLAGS = {*FAST, "fast", "nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "volatile"}
CONVENTIONS = {"tail", "notail", "fastcc", "ptx_kernel"}
CONSTANT_WORDS = {"true", "false", "null", "poison", "undef", "zeroinitializer", "splat", "getelementptr"}
TOKEN = re.compile(r'[%@c!]?"[^"]*"|[%@!#]?[-+\w.$]+|\S')
TYPE_START = re.compile(r"i\d+$|[<\[{]|(?:half|bfloat|float|double|ptr|void)$")


class Unsupported(Exception):
    """The model does not know this."""


class Type(namedtuple("Type", ["name", "bits", "lanes", "is_scalable"], defaults=[0, False])):
    """A scalar, whose `lanes` is 0, or a vector."""
    __slots__ = ()

    def __str__(self):
        return f"<{'vscale x ' * self.is_scalable}{self.lanes} x {self.name}>" if self.lanes else self.name

    @property
    def is_float(self):
        return self.name in FLOAT_FORMATS

    @property
    def element(self):
        return Type(self.name, self.bits)

    @property
    def suffix(self):
        """As in the name of an intrinsic."""
        name = {"bfloat": "bf16", "ptr": "p0"}.get(self.name, f"f{self.bits}" if self.is_float else self.name)
        return f"{'nx' * self.is_scalable}v{self.lanes}{name}" if self.lanes else name

    def of(self, element):
        """The same shape with other lanes."""
        return Type(element.name, element.bits, self.lanes, self.is_scalable)


Aggregate = namedtuple("Aggregate", ["members", "is_array"])
# `value` is a name, a word such as `poison`, the bits of every lane, a list of operands, or an Instruction.
Operand = namedtuple("Operand", ["type", "value"])
Function = namedtuple("Function", ["parameters", "blocks"])
Module = namedtuple("Module", ["functions", "globals"])


@cache
def scalar(name):
    if name in FLOAT_FORMATS:
        return Type(name, sum(FLOAT_FORMATS[name]) + 1)
    if name in ("ptr", "void"):
        return Type(name, 64 * (name == "ptr"))
    if not re.fullmatch(r"i\d+", name):
        raise Unsupported(f"the type {name}")
    return Type(name, int(name[1:]))


def integer(bits):
    return scalar(f"i{bits}")


def bits_of_double_literal(bits, kind):
    """LLVM spells a float as the double that it equals."""
    if kind.name == "double":
        return bits
    if bits >> 52 & 0x7FF == 0x7FF and kind.name == "float":
        return bits >> 63 << 31 | 0xFF << 23 | bits >> 29 & 0x7FFFFF
    (value,) = struct.unpack("<d", bits.to_bytes(8, "little"))
    packed = struct.pack("<e" if kind.name == "half" else "<f", value)
    return int.from_bytes(packed[2:] if kind.name == "bfloat" else packed, "little")


def number_bits(word, kind):
    if not kind.is_float:
        return (int(word[1:], 16) if word[0] == "u" else int(word)) % (1 << kind.bits)
    if word[:3] in ("0xH", "0xR"):
        return int(word[3:], 16)
    bits = int(word, 16) if word[:2] == "0x" else int.from_bytes(struct.pack("<d", float(word)), "little")
    return bits_of_double_literal(bits, kind)


class Instruction:
    """`op` of a call is its callee. `detail` is a predicate, the type that an address steps over, or member numbers."""
    __slots__ = ("op", "result", "type", "operands", "flags", "detail", "labels", "alignment", "text")


class Line:
    def __init__(self, text):
        self.text, self.tokens, self.alignment = text, ["", "", *reversed(TOKEN.findall(text))], 1

    def take(self, word):
        return self.tokens[-1] == word and self.tokens.pop()

    def listed(self, read, end):
        items = []
        while not self.take(end):
            items.append(read())
            self.take(",")
        return items

    def type(self):
        pop = self.tokens.pop
        word = pop()
        if word == "{":
            return Aggregate(tuple(self.listed(self.type, "}")), False)
        if word not in ("<", "["):
            return scalar(word)
        is_scalable = bool(self.take("vscale") and pop())
        count, _, element, _ = int(pop()), pop(), self.type(), pop()
        return Aggregate((element,) * count, True) if word == "[" else Type(*element[:2], count, is_scalable)

    def skip_attribute(self):
        word = self.tokens.pop()
        if word == "align":
            self.alignment = int(self.tokens.pop())
        elif self.take("("):
            self.listed(self.skip_attribute, ")")

    def skip_to_type(self):
        while not TYPE_START.match(self.tokens[-1]):
            self.skip_attribute()

    def operand(self, kind=None):
        kind, tokens = kind or self.type(), self.tokens
        while tokens[-1][:1].isalpha() and tokens[-1] not in CONSTANT_WORDS and tokens[-1][:2] not in ('c"', "u0"):
            self.skip_attribute()
        word = tokens.pop()
        if word in (",", ")", ">", "]", ""):
            raise Unsupported("a constant expression")
        if word[0] in "%@" or word in ("poison", "undef", "zeroinitializer"):
            return Operand(kind, word)
        if word in ("<", "[", "{"):
            return Operand(kind, self.listed(self.operand, {"<": ">", "[": "]", "{": "}"}[word]))
        if word == "splat":
            self.take("(")
            return Operand(kind, self.listed(self.operand, ")")[0].value)
        if word == "getelementptr":
            return Operand(kind, self.rest_of_instruction(word))
        if word[0] == "c":
            return Operand(kind, [Operand(integer(8), int(byte[1:], 16) if len(byte) == 3 else ord(byte[0]))
                                  for byte in re.findall(r"\\\\|\\..|.", word[2:-1])])
        return Operand(kind, int(word == "true") if word in CONSTANT_WORDS else number_bits(word, kind))

    def operands(self):
        """Up to an alignment, a member number or metadata."""
        operands = [self.operand()]
        while self.take(",") and TYPE_START.match(self.tokens[-1]):
            operands.append(self.operand())
        return operands

    def incoming(self, inst):
        while self.take("["):
            inst.operands.append(self.operand(inst.type))
            self.take(",")
            inst.labels.append(self.tokens.pop())
            self.take("]")
            self.take(",")

    def destinations(self, inst):
        while self.tokens[-1] and self.tokens[-1][0] != "!":
            if self.take("label"):
                inst.labels.append(self.tokens.pop())
            elif not (self.take(",") or self.take("[") or self.take("]")):
                inst.operands.append(self.operand())

    def rest_of_instruction(self, op):
        inst, tokens, flags = Instruction(), self.tokens, set()
        inst.op, inst.operands, inst.labels, inst.detail, inst.type, inst.text = op, [], [], None, None, self.text
        while tokens[-1] in FLAGS:
            flags.update(FAST if self.take("fast") else [tokens.pop()])
        inst.flags = frozenset(flags)
        if op in ("br", "switch"):
            self.destinations(inst)
        elif op == "phi":
            inst.type = self.type()
            self.incoming(inst)
        elif op == "call":
            self.skip_to_type()
            inst.type, inst.op = self.type(), tokens.pop()
            self.take("(")
            inst.operands = self.listed(self.operand, ")")
        elif op in ("load", "alloca", "getelementptr"):
            self.take("(")
            inst.type = inst.detail = self.type()
            if self.take(",") and tokens[-1] != "align":
                inst.operands = self.operands()
            if op == "getelementptr":
                inst.type = max((item.type for item in inst.operands), key=lambda kind: kind.lanes).of(scalar("ptr"))
                self.take(")")
        elif op in ("icmp", "fcmp"):
            inst.detail = tokens.pop()
            self.computation(inst)
            inst.type = inst.type.of(integer(1))
        elif op != "unreachable" and tokens[-1] != "void":
            self.computation(inst)
        if self.take("align"):
            self.alignment = int(tokens.pop())
        inst.alignment = self.alignment
        return inst

    def computation(self, inst):
        if inst.op in ("select", "store", "extractelement", "insertelement", "shufflevector", "extractvalue",
                       "insertvalue"):
            inst.operands = self.operands()
            inst.detail = [int(word) for word in reversed(self.tokens) if word.isdigit()]
            inst.type = inst.operands[inst.op == "select"].type
            return
        inst.operands = [self.operand()]
        inst.type = self.type() if self.take("to") else inst.operands[0].type
        if self.take(",") and self.tokens[-1][0] != "!":
            inst.operands.append(self.operand(inst.type))

    def instruction(self):
        result = self.tokens.pop() if self.tokens[-2] == "=" else None
        self.take("=")
        while self.tokens[-1] in CONVENTIONS:
            self.tokens.pop()
        inst = self.rest_of_instruction(self.tokens.pop())
        inst.result = result
        return inst

    def parameter(self):
        self.type()
        while self.tokens[-1][0] != "%":
            self.skip_attribute()
        return self.tokens.pop()


def function_texts(text):
    """Each definition by its name, which starts with `@`."""
    return {match[1]: match[0] for match in re.finditer(r"^define [^@]*(@[\w.]+)\(.*?^}\n", text, re.M | re.S)}


def read_function(text):
    text = re.sub(r"switch [^\]]*\]", lambda match: match[0].replace("\n", " "), re.sub(r";.*", "", text))
    head, *lines, _ = filter(None, map(str.strip, text.splitlines()))
    head = Line(head[head.index("(", head.index("@")) + 1:])
    parameters, blocks = head.listed(head.parameter, ")"), {}
    if not lines[0].endswith(":"):
        lines.insert(0, f"{sum(name[1:].isdigit() for name in parameters)}:")
    for line in lines:
        if line.endswith(":"):
            block = blocks[f"%{line[:-1]}"] = []
        else:
            block.append(Line(line).instruction())
    return Function(parameters, blocks)


def read_module(text):
    """Functions stay text until they are needed. Only constant globals are known."""
    constants = re.findall(r"^(@[\w.]+) = [\w ]*constant (.*)", text, re.M)
    return Module(function_texts(text), {name: Line(rest).operand() for name, rest in constants})
