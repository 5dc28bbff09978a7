"""The model of IR must give what LLVM's language reference does, above all where that is poison or undefined."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "random"))
from ir.model import Model, Undefined, unpack  # noqa: E402

POISON, UNDEFINED = None, "undefined"
# Each leaves an i8 in %r. A pair is the known bits and the mask of the arbitrary ones.
CASES = {
    "%r = add nsw i8 127, 1": POISON, "%r = add nuw i8 127, 1": 128, "%r = shl nsw i8 64, 1": POISON,
    "%r = lshr exact i8 6, 2": POISON, "%r = ashr i8 -128, 7": 255, "%r = shl i8 1, 8": POISON,
    "%r = or disjoint i8 3, 1": POISON, "%r = trunc nsw i16 128 to i8": POISON, "%r = zext nneg i4 -1 to i8": POISON,
    "%c = icmp samesign ult i8 1, -1; %r = zext i1 %c to i8": POISON, "%r = and i8 poison, 0": POISON,
    "%r = select i1 true, i8 7, i8 poison": 7, "%r = select i1 poison, i8 7, i8 7": POISON,
    "%f = freeze i8 poison; %r = or i8 %f, 15": (15, 240), "%r = sdiv i8 -128, -1": UNDEFINED,
    "%r = udiv i8 1, undef": UNDEFINED, "%r = srem i8 -7, 2": 255, "%r = fptoui float 256.0 to i8": POISON,
    "%x = fdiv nnan float 0.0, 0.0; %r = call i8 @llvm.fptoui.sat.i8.f32(float %x)": POISON,
    "%x = fmul nsz half 0xH0000, 0xH3C00; %v = bitcast half %x to <2 x i8>; %r = extractelement <2 x i8> %v, i32 1":
        (0, 128),
    "%x = fadd reassoc double 0.1, 2.0; %r = fptoui double %x to i8": POISON,
    "%x = fadd reassoc double 0.5, 2.0; %r = fptoui double %x to i8": 2,
    "%p = getelementptr inbounds i8, ptr %in, i32 9; %q = getelementptr i8, ptr %p, i32 -9; %r = load i8, ptr %q":
        UNDEFINED,
    "%p = getelementptr i8, ptr %in, i32 9; %q = getelementptr i8, ptr %p, i32 -9; %r = load i8, ptr %q": 42,
    "br i1 poison, label %next, label %next; next:; %r = add i8 0, 0": UNDEFINED,
}

for body, expected in CASES.items():
    lines = ["define void @f(ptr %in, ptr %out) {", *body.split("; "), "store i8 %r, ptr %out", "ret void", "}", ""]
    try:
        (actual,) = unpack(Model("\n".join(lines), cautious=True).run("@f", bytes([42])), 8, 1)
    except Undefined:
        actual = UNDEFINED
    assert actual == expected, (body, actual)
