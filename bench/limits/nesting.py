"""Types, constants and metadata that are deep or huge. The first size is allowed; the second may be refused."""

from collections.abc import Callable
from functools import partial
from itertools import product

from catalog import Generator, Shape, Text, add, lines

DEEPEST, EXCESS = 990, 100_000


def extreme(name: str, generate: Generator, size: int = DEEPEST, excess: int = EXCESS) -> None:
    add(Shape(name, ".ll", lambda n: lines(generate(n)), size, excess))


def deep(generate: Generator) -> None:
    extreme(generate.__name__, generate)


def named(member: str, n: int) -> str:
    return "%t0 = type { i32 } | " + "".join(f"%t{i + 1} = type {member.format(f'%t{i}')} | " for i in range(n))


# Each gives definitions and a type. Then come the size that is allowed and the one that is not.
TYPES: dict[str, tuple[Callable[[int], tuple[str, str]], int, int]] = {
    "deep_array": (lambda n: ("", "[1 x " * n + "i32" + "]" * n), DEEPEST, EXCESS),
    "deep_struct": (lambda n: ("", "{" * n + "i32" + "}" * n), DEEPEST, EXCESS),
    "deep_named_struct": (lambda n: (named("{{ i8, {0} }}", n), f"%t{n}"), DEEPEST, EXCESS),
    "doubling_struct": (lambda n: (named("{{ {0}, {0} }}", n), f"%t{n}"), 10, 40),
    "doubling_empty_struct": (lambda n: (named("{{ {0}, {0} }}", n).replace("{ i32 }", "{}"), f"%t{n}"), 10, 900),
    "long_array": (lambda n: ("", f"[{n} x i8]"), 10_000, 1_000_000),
    "endless_array": (lambda n: ("", f"[{n} x [{n} x i32]]"), 30, 1_000_000),
    "wide_struct": (lambda n: ("", "{" + "i8, i32, " * (n // 2) + "i8}"), 10_000, EXCESS),
    "long_vector": (lambda n: ("", f"<{n} x i8>"), 8191, 65536),
}
USES = {
    "global": "@g = global T zeroinitializer",
    "copied": "define void @f(ptr %p, ptr %q) { | %v = load T, ptr %p | store T %v, ptr %q | ret void | }",
    "local": "define void @f(ptr %p, ptr %q) { | %a = alloca T | store T zeroinitializer, ptr %q | "
             "%v = load T, ptr %p | store T %v, ptr %a | %w = load T, ptr %a | store volatile T %w, ptr %p | "
             "ret void | }",
    "passed": "declare T @g(T) | define T @f(T %v) { | %w = call T @g(T %v) | ret T %w | }",
    "chosen": "define void @f(ptr %p, ptr %q, i1 %c) { | e: | %v = load T, ptr %p | br i1 %c, label %a, label %b | "
              "a: | %w = load volatile T, ptr %q | br label %b | b: | %r = phi T [%v, %e], [%w, %a] | "
              "%z = freeze T %r | %s = select i1 %c, T %z, T zeroinitializer | store T %s, ptr %q | ret void | }",
}


def typed(kind: str, use: str, n: int) -> Text:
    definitions, spelling = TYPES[kind][0](n)
    yield definitions + USES[use].replace("T", spelling)


for kind, use in product(TYPES, USES):
    extreme(f"{kind}_{use}", partial(typed, kind, use), *TYPES[kind][1:])

OPERATIONS = {
    "add": "%r = add T %a, %b", "mul": "%r = mul T %a, %b", "sdiv": "%r = sdiv T %a, %b", "shl": "%r = shl T %a, %b",
    "min": "%c = icmp slt T %a, %b | %r = select C %c, T %a, T %b", "ctpop": "%r = call T @llvm.ctpop(T %a)",
}
OPERANDS = {"bytes": ("<{} x i8>", 8191, 65536), "wide_lanes": ("<{} x i128>", 256, 8191),
            "integer": ("i{}", 16320, 8_000_000), "widest_lanes": ("<{} x i16320>", 2, 8191)}


def operation(name: str, operand: str, n: int) -> Text:
    spelling = OPERANDS[operand][0].format(n)
    code = ("define void @f(ptr %p, ptr %q) { | %a = load T, ptr %p | %b = load T, ptr %q | " + OPERATIONS[name] +
            " | store T %r, ptr %p | ret void | }" + (" | declare T @llvm.ctpop(T)" if name == "ctpop" else ""))
    yield code.replace("T", spelling).replace("C", "i1" if operand == "integer" else f"<{n} x i1>")


for name, operand in product(OPERATIONS, OPERANDS):
    extreme(f"{name}_of_{operand}", partial(operation, name, operand), *OPERANDS[operand][1:])


@deep
def deep_initializer(n: int) -> Text:
    yield named("{{ {0} }}", n)
    yield "@g = global " + "".join(f"%t{n - i} {{" for i in range(n + 1)) + "i32 7" + "}" * (n + 1)


@deep
def deep_address(n: int) -> Text:
    yield "@g = global i8 0 | @p = global ptr " + "getelementptr (i8, ptr " * n + "@g" + ", i64 1)" * n


@deep
def deep_constant_expression(n: int) -> Text:
    opening = "".join(("add (i64 ", "xor (i64 ")[i % 2] for i in range(n))
    yield "@g = global i8 0 | define i64 @f() {"
    yield "ret i64 " + opening + "ptrtoint (ptr @g to i64)" + ", i64 5)" * n + " | }"


@deep
def deep_function_type(n: int) -> Text:
    yield "@p = global " + "void (" * n + ")*" * n + " null"


@deep
def chain_of_aliases(n: int) -> Text:
    yield "@a0 = global i32 1"
    yield from (f"@a{i + 1} = alias i32, ptr @a{i}" for i in reversed(range(n)))
    yield f"define i32 @f() {{ | %v = load i32, ptr @a{n} | ret i32 %v | }}"


@deep
def chain_of_globals(n: int) -> Text:
    yield from (f"@g{i} = internal constant ptr @g{i + 1}" for i in range(n))
    yield f"@g{n} = internal constant ptr null | define ptr @f() {{ | ret ptr @g0 | }}"


@deep
def deep_inline_metadata(n: int) -> Text:
    yield "!named = !{!0} | !0 = " + "!{" * n + "}" * n


@deep
def chain_of_alias_types(n: int) -> Text:
    yield from (f'!{i} = !{{!"t{i}", !{i + 1}, i64 0}}' for i in range(1, n))
    yield f'!{n} = !{{!"root"}} | !0 = !{{!1, !1, i64 0}}'
    yield ("define i32 @f(ptr %p, ptr %q) { | store i32 1, ptr %p, !tbaa !0 | %v = load i32, ptr %q, !tbaa !0 | "
           "ret i32 %v | }")


def debugged(node: str, n: int) -> Text:
    """A chain of nodes from !10, each of which refers to the next."""
    is_scope, is_location = "Lexical" in node, "Location" in node
    scope, location = "!10" if is_scope else "!3", "!10" if is_location else "!6"
    yield (f"define i32 @f(i32 %x) !dbg !3 {{ | %p = alloca i32 | #dbg_declare(ptr %p, !5, !DIExpression(), !6) | "
           f"store volatile i32 %x, ptr %p, !dbg {location} | ret i32 %x, !dbg !6 | }} | "
           '!llvm.dbg.cu = !{!0} | !llvm.module.flags = !{!2} | !1 = !DIFile(filename: "a.c", directory: "/") | '
           "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug) | "
           '!2 = !{i32 2, !"Debug Info Version", i32 3} | !4 = !DISubroutineType(types: !{}) | '
           '!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0) | '
           f'!5 = !DILocalVariable(name: "v", scope: {scope}, type: {"!7" if is_scope or is_location else "!10"}) | '
           f'!6 = !DILocation(line: 1, scope: {scope}) | '
           '!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)')
    last = "!3" if is_scope else "!6" if is_location else "!7"
    yield from (f"!{10 + i} = " + node.replace("NEXT", f"!{11 + i}" if i + 1 < n else last) for i in range(n))


DEBUG_NODES = {
    "pointers": "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: NEXT, size: 64)",
    "members": "distinct !DICompositeType(tag: DW_TAG_structure_type, size: 32, elements: "
               '!{!DIDerivedType(tag: DW_TAG_member, name: "m", baseType: NEXT, size: 32)})',
    "owners": 'distinct !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 32, scope: NEXT)',
    "scopes": "distinct !DILexicalBlock(scope: NEXT, file: !1, line: 1)",
    "inlinings": "distinct !DILocation(line: 2, scope: !3, inlinedAt: NEXT)",
}
for kind in DEBUG_NODES:
    extreme(f"deep_debug_{kind}", partial(debugged, DEBUG_NODES[kind]))
