"""The list of shapes, and what their generators share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

Text = Iterator[str]
Generator = Callable[[int], Text]


@dataclass(frozen=True)
class Shape:
    name: str
    suffix: str
    generate: Generator
    size: int            # It must compile at this size, and at a tenth of it.
    excess: int = 0      # If given, it must compile or be refused at this size, and growth is not judged.
    run_size: int = 0    # If given, it defines `run`, whose results are checked at this size.


SHAPES: dict[str, Shape] = {}

# What tests/scaling/Inputs/main.c defines.
DECLARATIONS = """declare i32 @opaque(i32)
declare void @touch(ptr)
@table = external global [65536 x i32]
"""


def add(shape: Shape) -> None:
    assert shape.name not in SHAPES
    SHAPES[shape.name] = shape


def lines(text: Text) -> Text:
    """Generators write ' | ' for a line's end."""
    return (each.replace(" | ", "\n") + "\n" for each in text)


def add_module(name: str, generate: Generator, size: int, run_size: int = 0, excess: int = 0) -> None:
    def whole(n: int) -> Text:
        yield DECLARATIONS
        yield from lines(generate(n))
    add(Shape(name, ".ll", whole, size, excess, run_size))


def add_body(name: str, generate: Generator, size: int, run_size: int = 0) -> None:
    """The generator gives the body of `i32 run(i32 %x)`, which starts in the block `entry`."""
    def function(n: int) -> Text:
        yield "define i32 @run(i32 %x) { | entry:"
        yield from generate(n)
        yield "}"
    add_module(name, function, size, run_size or min(size, 600))


def body(size: int) -> Callable[[Generator], None]:
    return lambda generate: add_body(generate.__name__, generate, size)


def module(size: int, run_size: int = 0, excess: int = 0) -> Callable[[Generator], None]:
    return lambda generate: add_module(generate.__name__, generate, size, run_size, excess)


def cell(index: int) -> str:
    return f"ptr getelementptr (i32, ptr @table, i32 {index % 65000})"
