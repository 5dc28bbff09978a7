"""The shapes that compilers look for, and that chance alone would seldom make. Each is also bent into near misses.

In a shape, `a`, `b`, `c` are values and `k`, `l` constants, the same at each mention; `#` is a new constant, and
`s` a constant below the width. The other words are in `special_constants`. `name=(...)` names a value for later.
`(wide X)` and the extensions compute X at another type, whose letters are its own. A `!` leaves a shift unmasked.
"""

import re

from ir.lanes import format_of, ones
from ir.syntax import integer

INTEGER_SHAPES = """
(select (icmp a k) k a); (select (icmp a k) a k+1); (select (icmp a b) a b); (select (icmp a b) (sub a b) (sub b a))
(select (slt a 0) (sub 0 a) a); (sub (xor a x=(ashr a top)) x); (xor (add a x=(ashr a top)) x)
(select (ugt a b) (sub a b) 0); (select (ult x=(add a b) a) -1 x); (select (ugt a k) (sub a k) 0); (sub (umax a b) b)
(add (umin a (xor b -1)) b); (sub (smax a b) (smin a b)); (smin (smax a k) l); (umin (smax a 0) k)
(select (slt a k) k (select (sgt a l) l a)); (select (sgt a k) k (smax a l)); (select (ult a k<<s) (lshr a s) k)
(select (sgt a k<<s) k (ashr a s)); (select (slt a k) k+l (add a l)); (select (icmp a 0) (and a k) 0)
(select (ult b width) (shl! a b) 0); (select (eq x=(and b top) 0) a (or (shl! a x) (lshr! a (sub width x))))
(or (shl! a x=(and b top)) (lshr! a (and (sub 0 b) top))); (or (shl a s) (lshr b width-s))
(add (shl a s) (lshr a width-s)); (select (eq a 0) width (cttz a)); (select (eq a 0) width (ctlz a)); (xor (ctlz a) top)
(and a (add a -1)); (and a (sub 0 a)); (shl (lshr a s) s); (ashr (shl a s) s); (lshr (shl a #) #); (shl (shl a #) #)
(ashr (ashr a #) #); (shl (ashr a #) #); (and (lshr a s) low); (and (or (shl a s) b) low)
(and (add (mul a #) (shl b s)) low); (lshr (and (xor a #) #) s); (or (and a k) (and b ~k)); (xor (and (xor a b) c) b)
(or (and a c) (and b (xor c -1))); (sub (or a b) (and a b)); (add (and a b) (lshr (xor a b) 1))
(and (xor a -1) (xor b -1)); (or (xor a b) (and a b)); (xor (or a #) #); (add (add a #) #); (sub # (add a #))
(sub (add a b) (add a c)); (add (sub a b) (sub b c)); (sub a (sub a b)); (add (mul a #) (mul a #))
(add (mul a b) (mul a c)); (mul (add a #) #); (mul (shl a #) #); (sub 0 (mul a #))
(add (add (add a #) (add b #)) (sub c a)); (mul (mul a #) (mul b #)); (sub (xor a -1) (xor b -1)); (add (xor a -1) #)
(udiv (mul a k) k); (sdiv (mul a #) #); (udiv (udiv a #) #); (sub a (mul (sdiv a k) k)); (urem (add a #) bit)
(sdiv a bit); (srem a bit); (udiv (lshr a s) #); (urem a (shl 1 b)); (add (udiv a b) (urem a b)); (sdiv (and a low) #)
(add (select p=(icmp a b) # #) (select p c #)); (mul (select (icmp a #) b 1) c); (add a (select (icmp b #) c 0))
(select p=(icmp a #) (add b c) (add b a)); (select p=(icmp a b) (select p a c) b); (select (eq a k) k (add a b))
(select (eq a b) (sub a b) c); (select (ne (and a bit) 0) (or b bit) b); (select (eq a 0) 0 (mul a b))
(select (icmp a #) k k+1); (select (icmp a #) -1 0); (sub (flag (sgt a b)) (flag (slt a b))); (and (flag (icmp a b)) c)
(select (slt a b) -1 (flag (ne a b))); (select (overflow a b) # (add a b)); (add (sum a b) (flag (overflow a b)))
(wide (lshr (add (add (zext a) (zext b)) 1) 1)); (wide (ashr (add (sext a) (sext b)) 1))
(wide (umin (add (zext a) (zext b)) half)); (wide (lshr (mul (zext a) (zext b)) halfwidth))
(wide (ashr (mul (sext a) (sext b)) s)); (wide (smax (sub (zext a) (zext b)) 0))
(wide (smin (smax (add (sext a) (sext b)) ~halfmax) halfmax)); (wide (smin (smax a 0) half))
(wide (abs (sub (zext a) (zext b)))); (wide (ashr (add (mul (sext a) #) (mul (zext b) #)) s))
(wide (select (icmp x=(sext a) #) x (zext b))); (wide (sdiv (sext a) (sext b))); (wide (lshr (add a (shl 1 s)) s))
(wide (shl (zext a) (and b 7))); (wide (or (shl (zext a) s) (lshr (zext a) #))); (wide (ctlz (zext a)))
(add (zext (add a #)) #); (add (sext (add a #)) #); (mul (sext a) (sext b)); (sub (zext a) (zext b)); (and (sext a) #)
(or (shl (zext a) halfwidth) (zext b)); (umin (zext a) (zext b)); (smax (sext a) #); (lshr (sext a) s)
(udiv (zext a) (zext b)); (zext (wide a)); (sext (wide (lshr a s)))
(add (mul (sext a) (sext b)) (mul (sext c) (sext a))); (shl (zext a) s); (abs (sext a)); (fshl a a b); (fshr a b #)
(bswap (lshr (bswap a) 8)); (or (shl a 8) (lshr a 8)); (ctpop (and a bit)); (cmp3 (add a #) #); (freeze (add a #))
(and (freeze (zext a)) #); (lshr (freeze (lshr a b)) top); (sext (freeze (add a b))); (zext (freeze (shl! a b)))
(shl a b); (lshr a b); (ashr a b); (mul (zext a) #); (mul (sext a) #); (shl (sext a) s); (add (zext a) #)
(mul (zext a) (zext b))
"""
CONDITION_SHAPES = """
(and (icmp a #) (icmp a #)); (or (icmp (add a #) #) (icmp a #)); (select (icmp a k) (icmp (add a #) #) 0)
(select (icmp a #) 1 (icmp a #)); (and (icmp a b) (icmp b a)); (or (eq a k) (eq a k^bit))
(select (icmp a b) (icmp a b) 0); (and (eq (and a bit) 0) (ne (and a #) #)); (select (icmp a #) (icmp b #) 0)
(select (eq a 0) (eq b 0) 0); (or (slt a 0) (slt b 0)); (select (slt a 0) 1 (sge a b))
(and (sge a 0) (slt a (and b max))); (xor (icmp a #) (icmp b #)); (xor (icmp a b) 1); (icmp (add a #) #)
(icmp (sub # a) #); (icmp (mul a #) #); (icmp (shl a s) #); (icmp (lshr a s) #); (icmp (ashr a s) #)
(icmp (udiv a #) #); (icmp (sdiv a #) #); (icmp (srem a #) 0); (icmp (urem a #) #); (icmp (and a #) #)
(icmp (or a #) #); (icmp (xor a #) #); (icmp (add a b) a); (icmp (sub a b) 0); (icmp (add a c) (add b c))
(icmp (sub a b) a); (icmp (xor a b) 0); (icmp (add a 1) b); (icmp (shl a s) (shl b s)); (icmp (mul a k) (mul b k))
(icmp (xor a -1) (xor b -1)); (icmp (sub 0 a) #); (icmp (zext a) #); (icmp (sext a) #); (icmp (zext a) (zext b))
(icmp (sext a) (sext b)); (icmp (sext a) (zext b)); (icmp (wide a) #); (icmp (add (sext a) #) #); (icmp (cmp3 a b) #)
(icmp (smin a b) a); (icmp (umax a #) #); (icmp (abs a) #); (icmp (ctpop a) #); (icmp (ctlz a) #)
(icmp (select (icmp a b) # #) #); (icmp (flag (icmp a b)) #); (icmp (and a b) a); (icmp (shl 1 a) #)
(icmp (usub.sat a b) 0); (overflow a #); (overflow (zext a) (zext b)); (ne (udiv (mul a b) b) a)
(icmp (freeze (add a #)) a)
(ult (add a s) #); (ugt (add a s) #); (ult (add a k) k+l); (ule (sub a k) #); (icmp a #); (icmp a k)
"""
FLOAT_SHAPES = """
(select (fcmp a b) a b); (select (fcmp a k) k a); (select (fcmp a 0) (fneg a) a); (select (fcmp a 0) 0 a)
(select (fcmp a a) a b); (fadd a 0); (fsub 0 a); (fsub a a); (fmul a 0); (fmul a 1); (fmul a -1); (fdiv a a); (fdiv a 2)
(fdiv a #); (fdiv (fmul a b) b); (fadd (fadd a #) #); (fmul (fmul a #) #); (fsub (fadd a b) b); (fadd (fmul a b) c)
(fsub c (fmul a b)); (fneg (fadd (fmul a b) c)); (fadd (fmul a c) (fmul b c)); (fadd (fadd (fadd a b) c) (fadd a #))
(fneg (fsub a b)); (fmul (fneg a) (fneg b)); (fadd a (fneg b)); (fsub a (fneg b)); (fneg (fmul a #)); (fabs (fmul a a))
(fmul (fabs a) (fabs a)); (fabs (fneg a)); (sqrt (fmul a a)); (fdiv 1 (sqrt a)); (copysign a #); (copysign # (fneg a))
(copysign (fabs a) b); (fma a 1 b); (fma a b 0); (fma (fneg a) b (fneg c)); (fmuladd a # #); (minnum (maxnum a #) #)
(minnum a a); (maximum (minimum a b) c); (minnum (minnum a b) c); (fneg (maxnum (fneg a) (fneg b))); (floor (whole a))
(fadd (whole a) (whole b)); (trunc (floor a)); (fadd a (select (fcmp b c) b 0)); (fmul a (select (fcmp a b) 1 -1))
(wide (fadd (fpext a) (fpext b))); (wide (fdiv (fpext a) #)); (wide (sqrt (fpext a)))
(wide (fma (fpext a) (fpext b) (fpext c))); (wide (fneg a)); (wide (floor (fpext a))); (wide (whole a))
(wide (minnum (fpext a) #)); (fmul (fpext a) (fpext b)); (fpext (wide a))
"""
FLOAT_CONDITION_SHAPES = """
(and (fcmp a b) (fcmp a b)); (select (fcmp a b) 1 (fcmp b a)); (or (uno a 0) (uno b 0)); (select (ord a 0) (fcmp a #) 0)
(fcmp (fneg a) #); (fcmp (fabs a) #); (fcmp (fsub a b) 0); (fcmp (fpext a) #); (fcmp (fpext a) (fpext b))
(fcmp (whole a) #); (fcmp (fneg a) (fneg b)); (xor (fcmp a b) 1); (fcmp (sqrt a) 0); (fcmp (minnum a #) #)
(fcmp (select (fcmp a b) # #) #); (fcmp a a)
"""
SIBLINGS = [group.split() for group in (
    "add sub or xor", "and or xor", "shl lshr ashr", "udiv sdiv urem srem", "smin smax umin umax", "zext sext",
    "ctlz cttz ctpop", "fshl fshr", "fadd fsub", "fmul fdiv", "minnum maxnum minimum maximum minimumnum maximumnum",
    "fneg fabs", "eq ne ult ule ugt uge slt sle sgt sge")]
PREDICATES = {*SIBLINGS[-1], "ord", "uno"}
BENDING = 0.07


def parse(tokens):
    word = tokens.pop(0)
    if not word.endswith("("):
        return word
    items = [word[:-2]]  # Its name, or nothing.
    while tokens[0] != ")":
        items.append(parse(tokens))
    tokens.pop(0)
    return items


def parse_all(text):
    return [parse(re.findall(r"(?:\w=)?\(|\)|[^\s()]+", shape)) for shape in re.split(r"[;\n]", text.strip())]


SHAPES = {(False, False): parse_all(INTEGER_SHAPES), (True, False): parse_all(CONDITION_SHAPES),
          (False, True): parse_all(FLOAT_SHAPES), (True, True): parse_all(FLOAT_CONDITION_SHAPES)}


def special_constants(width, k, other, s, bit):
    """`half` and its kin are those of a type half as wide."""
    return {"k": k, "l": other, "s": s, "bit": bit, "k+1": k + 1, "k+l": k + other, "k<<s": k << s, "~k": ~k,
            "k^bit": k ^ bit, "width": width, "top": width - 1, "width-s": width - s, "low": ones(s or 1),
            "max": ones(width - 1), "halfwidth": width // 2, "half": ones(width // 2),
            "halfmax": ones(width // 2) >> 1, "~halfmax": ~(ones(width // 2) >> 1)}


class Instance:
    """One use of a shape. In its methods, `subject` is the type that comparisons compare."""

    def __init__(self, maker, depth):
        self.maker, self.rng, self.depth, self.known = maker, maker.rng, depth, {}

    def once(self, key, make):
        if key not in self.known or self.maker.chance(BENDING / 2):
            self.known[key] = make()
        return self.known[key]

    def atom(self, word, kind):
        maker = self.maker
        if word in ("a", "b", "c"):
            return self.once((word, kind), lambda: maker.value(kind, self.depth - self.rng.randrange(3)))
        if word in self.known:
            return maker.convert(self.known[word], kind)
        if word == "#":
            return maker.constant(kind)
        if kind.is_float:
            if word == "k":
                return self.once((word, kind), lambda: maker.constant(kind))
            form = format_of(kind.name)
            return maker.splat(kind, form.encode(float(word)) ^ form.sign * maker.chance(0.4 if word == "0" else 0.1))
        specials = self.once(kind, lambda: special_constants(kind.bits, maker.number(kind), maker.number(kind),
                                                             self.rng.randrange(kind.bits),
                                                             1 << self.rng.randrange(kind.bits)))
        number = specials[word] if word in specials else int(word)
        return maker.splat(kind, number + self.rng.choice([1, -1]) * maker.chance(BENDING))

    def resized(self, kind, is_wider):
        """Twice or half as wide, more often than not. The same type if there is no such."""
        maker, doubled = self.maker, kind.bits * 2 if is_wider else kind.bits // 2
        elements = maker.floats if kind.is_float else maker.integers
        if not kind.is_float and (8 <= doubled <= 64 or (0 < doubled <= 128 and not kind.is_scalable)):
            elements = [*elements, *[integer(doubled)] * 4]
        elements = [element for element in elements if element.bits != kind.bits
                    and (element.bits > kind.bits) == is_wider and element == maker.fitting(element, kind)]
        return kind.of(self.rng.choice(elements)) if elements else kind

    def build(self, shape, kind, subject):
        if type(shape) is str:
            return self.atom(shape, kind)
        name, op, *operands = shape
        if self.maker.chance(BENDING):
            op = self.rng.choice(next((group for group in SIBLINGS if op in group), [op]))
        value = self.operation(op, operands, kind, subject)
        if name:
            self.known[name] = value
        return value

    def operation(self, op, operands, kind, subject):
        maker, mask = self.maker, kind.of(integer(1))

        def built(kind):
            return [self.build(operand, kind, kind) for operand in operands]

        if op in ("icmp", "fcmp") or op in PREDICATES:
            return maker.compare(*built(subject), op if op in PREDICATES else None)
        if op in ("overflow", "sum"):
            name = self.once("overflow", lambda: self.rng.choice("su") + self.rng.choice(["add", "add", "sub", "mul"]))
            return maker.overflow(name, *built(subject))[op == "overflow"]
        if op == "select":
            condition = self.build(operands[0], mask, subject)
            return maker.select(condition, *(self.build(arm, kind, subject) for arm in operands[1:]))
        if op == "flag":
            return maker.convert(self.build(operands[0], mask, subject), kind)
        if op == "whole":
            return maker.convert(*built(maker.some_integer_type(kind)), kind)
        if op in ("wide", "zext", "sext", "fpext"):
            other = self.once((kind, op == "wide"), lambda: self.resized(kind, op == "wide"))
            self.known[other, op != "wide"] = kind
            return maker.convert(*built(other), kind, op == "sext")
        if op == "cmp3":
            return maker.three_way(self.rng.choice(["scmp", "ucmp"]), kind, *built(kind))
        values = [self.build(operand, kind, subject) for operand in operands]
        if op == "freeze":
            return maker.emit(kind, f"freeze {values[0]}")
        is_raw = op.endswith("!") or (type(operands[-1]) is str and operands[-1] not in ("#", "a", "b", "c"))
        if op in ("udiv", "sdiv", "urem", "srem") and operands[1] in ("k", "bit") and kind.bits in range(2, 129):
            # The same constant as elsewhere. If it is zero, the model sets every run aside.
            return maker.emit(kind, f"{op}{maker.flags(op, kind)} {values[0]}, {values[1].name}")
        return maker.operation(op.rstrip("!"), *values, is_raw=is_raw)


def build(maker, kind, depth):
    is_condition = kind.bits == 1 and maker.chance(0.9)
    subject = maker.some_type(kind) if is_condition else kind
    return Instance(maker, depth).build(maker.rng.choice(SHAPES[is_condition, subject.is_float]), kind, subject)
