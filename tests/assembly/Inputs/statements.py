#!/usr/bin/env python3
"""Random inline assembly under register pressure, against the same arithmetic in plain C.

A statement sums its inputs into each output, destroys what it clobbers as early as the rules allow, and may jump."""

from __future__ import annotations

import random
import sys
from dataclasses import dataclass

X86_REGISTERS = ["rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "rbx", "r12", "r13", "r14", "r15", "rbp"]
ARM_REGISTERS = [f"x{number}" for number in (*range(18), *range(19, 31))]
VARIABLES = 18


@dataclass
class Operand:
    constraint: str
    place: str
    register: str = ""


class Statement:
    """It works in one of the registers that it clobbers."""

    def __init__(self, rng, is_arm):
        self.rng, self.is_arm = rng, is_arm
        self.free = rng.sample(ARM_REGISTERS if is_arm else X86_REGISTERS, 30 if is_arm else 15)
        self.work = self.free.pop()
        self.room = 24 if is_arm else 12
        places = [f"v{i}" for i in range(VARIABLES)] + [f"cells[{i}]" for i in range(3)] + ["local[at]", "shared"]
        written = rng.sample(places, rng.randint(1, 4))
        self.outputs = [self.operand(place, rng.choice(["=", "+"])) for place in written]
        read = [place for place in places if place not in written or place.startswith("v")]
        self.inputs = [self.input(rng.choice(read), written) for _ in range(rng.randint(0, 6))]
        self.clobbers = [self.work] + self.free[:rng.choice([0, 2, self.room, self.room])]
        self.label_count = rng.choice([0, 0, 1, 2])

    def operand(self, place, prefix):
        """None if registers might run out. Outputs are written while inputs are still needed."""
        early = prefix + "&" if prefix else ""
        is_variable = place.startswith("v")
        kind = self.rng.choice(["r", "r", "named", "m"] + ([] if self.is_arm else ["rm", "g"]))
        if self.room < 2:
            return None
        if kind == "m" or (kind != "r" and not is_variable):
            self.room -= 1
            return Operand(prefix + "m", place)
        if kind == "named":
            register = self.free.pop()
            self.room -= 1 + (register in ("rbp", "rbx", "x17", "x19", "x29", "x30"))
            return Operand(early + "r", place, register)
        self.room -= 1
        return Operand(early + kind, place)

    def input(self, place, written):
        if self.rng.random() < 0.15:
            return Operand("i", str(self.rng.randint(1, 4000)))
        operand = self.operand(place, "")
        # Otherwise it could be the very memory that an output has just changed.
        return operand and (Operand("r", place) if place in written and not operand.register else operand)

    def add_to_work(self, index, operand):
        work = self.work if self.is_arm else "%%" + self.work
        if not self.is_arm:
            return [f"addq %{index}, {work}"]
        if operand.constraint.endswith("m"):
            return [f"ldr d0, %{index}", f"fmov d1, {work}", "add d0, d0, d1", f"fmov {work}, d0"]
        return [f"add {work}, {work}, %{index}"]

    def lines(self, outputs, inputs):
        lines = [f"mov {name}, -1" if self.is_arm else f"movq $-1, %%{name}" for name in self.clobbers]
        for index, output in enumerate(outputs):
            lines.append(f"mov {self.work}, {index + 1}" if self.is_arm else f"movq ${index + 1}, %%{self.work}")
            terms = [(index, output)] if output.constraint[0] == "+" else []
            for number, term in terms + list(enumerate(inputs, len(outputs))):
                lines += self.add_to_work(number, term)
            store = f"str {self.work}, %{index}" if output.constraint.endswith("m") else f"mov %{index}, {self.work}"
            lines.append(store if self.is_arm else f"movq %%{self.work}, %{index}")
        for bit in range(self.label_count):
            test = f"tbnz {self.work}, {bit}," if self.is_arm else f"btq ${bit}, %%{self.work}; jc"
            lines.append(f"{test} %l[way{bit}]")
        return lines

    def source(self):
        outputs, inputs = [each for each in self.outputs if each], [each for each in self.inputs if each]
        labels = [f"way{bit}" for bit in range(self.label_count)]
        names = {id(each): f"in_{each.register}" if each.register else each.place for each in outputs + inputs}
        text = ["{", *(f"__label__ {label};" for label in labels), "#ifdef MODEL"]
        text.append(f"u64 sum = 0{''.join(' + ' + each.place for each in inputs)}, last;")
        for index, output in enumerate(outputs):
            old = output.place if output.constraint[0] == "+" else 0
            text.append(f"last = {output.place} = {index + 1} + sum + {old};")
        text += [f"if (last >> {bit} & 1) goto {label};" for bit, label in enumerate(labels)]
        text.append("#else")
        text += [f'register u64 {names[id(each)]} __asm__("{each.register}") = {each.place};'
                 for each in outputs + inputs if each.register]
        lists = [", ".join(f'"{each.constraint}"({names[id(each)]})' for each in side) for side in (outputs, inputs)]
        clobbers = ", ".join(f'"{name}"' for name in [*self.clobbers, "cc", *(["v0", "v1"] if self.is_arm else [])])
        body = "\\n".join(self.lines(outputs, inputs))
        ways = f" : {', '.join(labels)}" if labels else ""
        text.append(f'__asm__ {"goto" if labels else ""}("{body}" : {lists[0]} : {lists[1]} : {clobbers}{ways});')
        copies = [f"{each.place} = {names[id(each)]};" for each in outputs if each.register]
        copies = ["#ifndef MODEL", *copies, "#endif"]
        text += ["#endif", *copies]
        for label in labels:
            text += [f"if (0) {{ {label}: ;", *copies, f"v{self.rng.randrange(VARIABLES)} *= 3; }}"]
        return [*text, "}"]


def function(rng, number, is_arm):
    text = [f"__attribute__((noinline)) u64 f{number}(u64 *cells, u64 at) {{",
            f"_Alignas({rng.choice([8, 8, 64])}) u64 local[3] = {{at, 2, 3}};"]
    if rng.random() < 0.3:
        text.append("escape(__builtin_alloca(at * 8 + 8));")
    text += [f"u64 v{i} = cells[{i % 3}] * {2 * i + 1} + at;" for i in range(VARIABLES)]
    text.append(f"for (u64 turn = 0; turn < {rng.choice(['1', '2', 'at + 2'])}; turn++) {{")
    for _ in range(rng.randint(1, 4)):
        text += Statement(rng, is_arm).source()
        text.append(rng.choice(["", "escape(local);", "v0 ^= v1 >> 3;"]))
    total = " + ".join(f"v{i} * {2 * i + 3}" for i in rng.sample(range(VARIABLES), rng.randint(3, VARIABLES)))
    return [*text, "}", f"return {total} + local[0] + local[1] * 5 + shared;", "}"]


def program(seed, is_arm, count):
    rng = random.Random(seed)
    text = ["#include <stdio.h>", "typedef unsigned long u64;", "u64 shared;", "void *volatile escaped;",
            "__attribute__((noinline)) void escape(void *address) { escaped = address; }"]
    for number in range(count):
        text += function(rng, number, is_arm)
    text += ["int main(void) {", "u64 cells[3] = {5, 77, 1234};", "for (u64 at = 0; at < 3; at++) {"]
    text += [f'printf("f{number} %lx\\n", f{number}(cells, at));' for number in range(count)]
    return "\n".join([*text, "}", "}", ""])


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: statements.py TRIPLE SEED FUNCTION_COUNT > program.c; -DMODEL gives the reference")
    print(program(int(sys.argv[2]), sys.argv[1].startswith("aarch64"), int(sys.argv[3])), end="")
