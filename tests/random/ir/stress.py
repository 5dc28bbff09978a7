"""Modules from llvm-stress: as they come, or tamed into functions that the model can judge."""

import re

from harness import run
from ir.expressions import Expressions, literal
from ir.inputs import REGION_SIZE, REGIONS
from ir.model import OUTPUT_SIZE
from ir.syntax import Line, function_texts, integer

SIZES = [20, 40, 80, 150]
SCRATCH_SIZE = 128  # Holds its largest type.
LOOP_TURNS = 5


def function(seed, number, *flags):
    seed = (seed * 64 + number) % 2**31
    module = run("llvm-stress-22", f"-seed={seed}", f"-size={SIZES[seed % len(SIZES)]}", *flags)
    (text,) = function_texts(module).values()
    return re.sub(r"@\w+", f"@f{number}", text, count=1)


def raw_module(seed, count, has_scalable_vectors):
    """Scalable vectors are rare, since most of those modules are refused."""
    flags = ["-enable-scalable-vectors"] * (has_scalable_vectors and seed % 4 == 0)
    return "\n".join(function(seed, number, *flags) for number in range(count))


def splat(kind, bits):
    return Expressions.vector(kind, [literal(kind, bits)] * kind.lanes).name if kind.lanes else literal(kind, bits)


class Tamer:
    """Gives every pointer room and contents, bounds loops and lane numbers, makes divisors safe, and stores values."""

    def __init__(self):
        self.lines, self.used, self.names = [], 0, 0

    def emit(self, text):
        self.names += 1
        self.lines.append(f"%tame{self.names} = {text}")
        return f"%tame{self.names}"

    def input_at(self, offset):
        return self.emit(f"getelementptr i8, ptr %in, i32 {offset}")

    def scratch(self, name):
        self.lines.append(f"{name} = alloca [{SCRATCH_SIZE} x i8], align 16")
        source = self.input_at(self.names * 3 % len(REGIONS) * REGION_SIZE)
        kind = f"<{SCRATCH_SIZE // 4} x i32>"
        self.lines.append(f"store {kind} {self.emit(f'load {kind}, ptr {source}, align 4')}, ptr {name}, align 4")

    def keep(self, kind, name):
        if kind.name == "ptr":
            return
        if kind.bits == 1:
            name, kind = self.emit(f"sext {kind} {name} to {kind.of(integer(8))}"), kind.of(integer(8))
        size = kind.bits * (kind.lanes or 1) // 8
        if self.used + size <= OUTPUT_SIZE:
            self.lines.append(f"store {kind} {name}, ptr {self.emit(f'getelementptr i8, ptr %out, i32 {self.used}')}"
                              ", align 1")
            self.used += size

    def branch(self, inst):
        """Its first destination goes back."""
        left = self.emit("load i32, ptr %turns, align 4")
        self.lines.append(f"store i32 {self.emit(f'sub i32 {left}, 1')}, ptr %turns, align 4")
        is_odd = self.emit(f"trunc i32 {left} to i1")
        again = self.emit(f"and i1 {self.emit(f'icmp sgt i32 {left}, 0')}, {is_odd}")
        self.lines.append(f"br i1 {again}, label {inst.labels[0]}, label {inst.labels[1]}")

    def instruction(self, line):
        inst = Line(line).instruction()
        kind = inst.type
        if inst.op == "alloca":
            return self.scratch(inst.result)
        if inst.op == "br" and inst.operands:
            return self.branch(inst)
        if inst.op in ("extractelement", "insertelement"):
            line = re.sub(r"i32 (-?\d+)$", lambda match: f"i32 {int(match[1]) % inst.operands[0].type.lanes}", line)
            kind = kind.element if inst.op == "extractelement" else kind
        elif inst.op == "shufflevector":
            kind = kind._replace(lanes=inst.operands[2].type.lanes)
        elif inst.op in ("udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr"):
            start, second = re.fullmatch(r"(.*), (<.*>|[^,]*)", line).groups()
            second = self.emit(f"and {kind} {self.emit(f'freeze {kind} {second}')}, {splat(kind, kind.bits - 1)}")
            if inst.op[1:] in ("div", "rem"):
                second = self.emit(f"or {kind} {second}, {splat(kind, 1)}")
                start = start.replace(inst.op, f"u{inst.op[1:]}") if kind.bits == 1 else start
            line = f"{start}, {second}"
        self.lines.append(re.sub(r"align \d+", "align 1", line))
        if inst.result:
            self.keep(kind, inst.result)

    def tame(self, text, name, lacks):
        text = re.sub(r"%(\d+)\b", r"%argument\1", re.sub(r";.*", "", text))
        for op in lacks:
            text = text.replace(f"= {op} ", "= fsub ")
        self.lines += ["%turns = alloca i32, align 4", f"store i32 {2 * LOOP_TURNS}, ptr %turns, align 4"]
        for number in range(3):
            self.scratch(f"%argument{number}")
        for number, kind in enumerate(map(integer, (32, 64, 8)), 3):
            address = self.input_at(REGIONS.index(kind) * REGION_SIZE)
            self.lines.append(f"%argument{number} = load {kind}, ptr {address}")
        for line in filter(None, map(str.strip, text.splitlines()[2:-1])):
            if line.endswith(":"):
                self.lines.append(line)
            else:
                self.instruction(line)
        return "\n".join([f"define void @{name}(ptr %in, ptr %out) {{", "BB:", *self.lines, "}", ""])


def tamed_module(seed, count, dialect):
    return "\n".join(Tamer().tame(function(seed, number), f"f{number}", dialect.lacks) for number in range(count))
