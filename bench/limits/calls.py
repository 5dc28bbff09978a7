"""Modules of 100,000 functions, and chains in which each function calls the last one twice."""

from functools import partial
from itertools import product

from catalog import Text, add_module, module

SIZE, RUN_SIZE = 100_000, 300


def run_calls(name: str) -> str:
    return f"define i32 @run(i32 %x) {{ | %r = call i32 @{name}(i32 %x) | ret i32 %r | }}"


@module(SIZE, RUN_SIZE)
def functions_apart(n: int) -> Text:
    for i in range(n):
        yield f"define i32 @f{i}(i32 %x) {{ | %a = mul i32 %x, {i} | %b = xor i32 %a, %x | ret i32 %b | }}"
    yield run_calls(f"f{n - 1}")


@module(SIZE, RUN_SIZE)
def functions_with_sections(n: int) -> Text:
    for i in range(n):
        yield (f"$f{i} = comdat any | @g{i} = internal global i32 {i} | "
               f"define weak_odr i32 @f{i}(i32 %x) comdat {{ | call void @touch(ptr @g{i}) | "
               f"%a = load i32, ptr @g{i} | ret i32 %a | }}")
    yield run_calls(f"f{n - 1}")


def chain(linkage: str, is_downward: bool, n: int) -> Text:
    yield f"define {linkage} i32 @f0(i32 %x) {{ | ret i32 %x | }}"
    for i in range(n - 1, 0, -1) if is_downward else range(1, n):
        yield (f"define {linkage} i32 @f{i}(i32 %x) {{ | %a = mul i32 %x, 3 | %b = call i32 @f{i - 1}(i32 %a) | "
               f"%c = xor i32 %b, {i} | ret i32 %c | }}")
    yield run_calls(f"f{n - 1}")


add_module("functions_in_a_chain", partial(chain, "", False), SIZE, RUN_SIZE)
add_module("functions_in_an_internal_chain", partial(chain, "internal", True), SIZE, RUN_SIZE)


@module(SIZE, RUN_SIZE)
def functions_in_a_cycle(n: int) -> Text:
    for i in range(n):
        yield (f"define internal i32 @f{i}(i32 %x) {{ | %c = icmp eq i32 %x, 0 | br i1 %c, label %done, label %more | "
               f"done: | ret i32 {i} | more: | %a = sub i32 %x, 1 | %b = call i32 @f{(i + 1) % n}(i32 %a) | "
               "%d = mul i32 %b, 3 | ret i32 %d | }")
    yield run_calls("f0")


def star(linkage: str, n: int) -> Text:
    for i in range(n):
        yield f"define {linkage} i32 @f{i}(i32 %x) {{ | %a = mul i32 %x, 5 | %b = xor i32 %a, {i} | ret i32 %b | }}"
    yield "define i32 @run(i32 %v0) {"
    yield from (f"%v{i + 1} = call i32 @f{i}(i32 %v{i})" for i in range(n))
    yield f"ret i32 %v{n} | }}"


add_module("functions_called_from_one", partial(star, ""), SIZE, RUN_SIZE)
add_module("functions_inlined_into_one", partial(star, "internal"), SIZE, RUN_SIZE)


@module(SIZE, RUN_SIZE)
def functions_that_call_one(n: int) -> Text:
    yield "define internal i32 @leaf(i32 %x, i32 %k) noinline { | %a = mul i32 %x, %k | ret i32 %a | }"
    for i in range(n):
        yield (f"define i32 @f{i}(i32 %x) {{ | %a = call i32 @leaf(i32 %x, i32 7) | %b = add i32 %a, {i} | "
               "ret i32 %b | }")
    yield run_calls(f"f{n - 1}")


LEAVES = {"pure": "%a = mul i32 %x, %x | %r = xor i32 %a, 5", "foldable": "%r = add i32 %x, 1",
          "effects": "call void @touch(ptr @table) | %r = call i32 @opaque(i32 %x)"}
KINDS = {"internal": ("internal", ""), "external": ("", ""), "alwaysinline": ("internal", "alwaysinline")}


def doubling(kind: str, leaf: str, n: int) -> Text:
    linkage, attribute = KINDS[kind]
    yield f"define {linkage} i32 @f0(i32 %x) {attribute} {{ | {LEAVES[leaf]} | ret i32 %r | }}"
    for i in range(1, n):
        yield (f"define {linkage} i32 @f{i}(i32 %x) {attribute} {{ | %a = call i32 @f{i - 1}(i32 %x) | "
               f"%b = call i32 @f{i - 1}(i32 %a) | %r = add i32 %a, %b | ret i32 %r | }}")
    yield run_calls(f"f{n - 1}")


for kind, leaf in product(KINDS, LEAVES):
    add_module(f"doubling_{kind}_{leaf}", partial(doubling, kind, leaf), 200, 18)
