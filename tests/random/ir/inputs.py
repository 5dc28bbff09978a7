"""The numbers that random IR works on. Constants and inputs come from the same few, so that comparisons often tie."""

import math
import random

from ir.lanes import Arbitrary, format_of, ones
from ir.syntax import scalar

# `in` has a region of each of these types.
REGIONS = [scalar(name) for name in ("i8", "i16", "i32", "i64", "half", "bfloat", "float", "double")]
REGION_SIZE = 256
INPUT_SIZE = REGION_SIZE * len(REGIONS)
# Flags mostly hold on the first kinds of sample, and mostly fail on the last.
MOODS = ["tiny", "tiny", "small", "small", "signed", "signed", "mixed", "mixed", "edge", "edge", "any", "mixed"]


def some_integer(rng, width, mood):
    mood = rng.choice(["tiny", "small", "signed", "edge", "edge", "any"]) if mood == "mixed" else mood
    if mood == "edge":
        power = rng.choice([0, 7, 8, 15, 16, 31, 32, width - 1, width - 1, width - 2, rng.randrange(width)])
        value = rng.choice([1, 1, -1]) * (1 << max(power, 0)) + rng.choice([-2, -1, -1, -1, 0, 0, 0, 1])
    elif mood == "any":
        value = rng.getrandbits(width) >> rng.choice([0, 0, rng.randrange(width)])
    else:
        value = rng.randrange(*{"tiny": (0, 4), "small": (0, 20), "signed": (-9, 10)}[mood])
    return value & ones(width)


def some_float(rng, kind, mood):
    """Its bits. Never a signalling NaN."""
    form = format_of(kind.name)
    mood = rng.choice(["tiny", "small", "signed", "edge", "edge", "any"]) if mood == "mixed" else mood
    if mood == "edge":
        power = 2.0 ** rng.choice([7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, -1])
        size = rng.choice([0, 0, 0, form.infinity, form.quiet_nan, 1, 1 << form.fraction, form.infinity - 1,
                           form.encode(1.0), form.encode(power), form.encode(power) - 1, form.encode(power - 0.5)])
        return size | rng.choice([0, form.sign])
    if mood == "any":
        bits = form.encode(rng.uniform(-1, 1) * 2.0 ** rng.choice([0, 3, 9, 14, 33, -12]))
    else:
        bits = form.encode({"tiny": float(rng.randrange(4)), "small": rng.randrange(17) / 2,
                            "signed": math.copysign(rng.randrange(9) / 2, rng.random() - 0.5)}[mood])
    assert type(bits) is not Arbitrary
    return bits


def some_number(rng, kind, mood):
    return some_float(rng, kind, mood) if kind.is_float else some_integer(rng, kind.bits, mood)


def samples(seed):
    """The contents of `in` for each run."""
    rng = random.Random(seed)

    def region(kind, mood):
        numbers = [some_number(rng, kind, mood).to_bytes(kind.bits // 8, "little") for _ in range(24)]
        return b"".join(rng.choices(numbers, k=REGION_SIZE * 8 // kind.bits))
    return [b"".join(region(kind, mood) for kind in REGIONS) for mood in MOODS]
