"""One function with 100,000 cases or blocks, or with deep loops."""

from collections.abc import Callable
from functools import partial
from itertools import product

from catalog import Text, add_body, body, cell

SIZE = 100_000
# A variable in memory, as a front end writes it.
START = "%y = alloca i32 | store i32 %x, ptr %y"
FINISH = "exit: | %result = load i32, ptr %y | ret i32 %result"


def update(name: object, operation: str, operand: object) -> str:
    return (f"%old{name} = load i32, ptr %y | %new{name} = {operation} i32 %old{name}, {operand} | "
            f"store i32 %new{name}, ptr %y")


def dispatch(n: int, key: Callable[[int], int], on: str = "%x", default: str = "exit") -> Text:
    yield f"switch i32 {on}, label %{default} ["
    yield from (f"i32 {key(i)}, label %b{i}" for i in range(n))
    yield "]"


def switch(key: Callable[[int], int], arm: Callable[[int], str], n: int) -> Text:
    """Each arm gives a value to one phi."""
    yield from dispatch(n, key)
    yield from (f"b{i}: | {arm(i)} | br label %exit" for i in range(n))
    yield "exit: | %r = phi i32 [0, %entry]"
    yield from (f", [%v{i}, %b{i}]" for i in range(n))
    yield "ret i32 %r"


KEYS: dict[str, Callable[[int], int]] = {"dense": lambda i: i, "sparse": lambda i: i * 9 * 2654435761 % (1 << 31),
                                         "clustered": lambda i: i + i // 5 * 1000}
ARMS: dict[str, Callable[[int], str]] = {"constants": lambda i: f"%v{i} = add i32 {i * i % 99991}, 0",
                                         "arithmetic": lambda i: f"%v{i} = mul i32 %x, {i}",
                                         "calls": lambda i: f"%v{i} = call i32 @opaque(i32 {i})"}
for density, work in product(KEYS, ARMS):
    add_body(f"switch_{density}_{work}", partial(switch, KEYS[density], ARMS[work]), SIZE)


@body(SIZE)
def switch_of_returns(n: int) -> Text:
    yield from dispatch(n, lambda i: i * 3)
    yield from (f"b{i}: | ret i32 {i * 7 % 1001}" for i in range(n))
    yield "exit: | ret i32 -1"


@body(SIZE)
def switch_of_stores(n: int) -> Text:
    yield from dispatch(n, lambda i: i)
    yield from (f"b{i}: | store volatile i32 {i}, ptr @table | br label %exit" for i in range(n))
    yield "exit: | ret i32 %x"


@body(SIZE)
def switch_to_few_blocks(n: int) -> Text:
    yield "switch i32 %x, label %exit ["
    yield from (f"i32 {i * 3}, label %{('a', 'b', 'exit')[i % 3]}" for i in range(n))
    yield "] | a: | call void @touch(ptr @table) | br label %exit | b: | br label %exit"
    yield "exit: | %r = phi i32 [1, %a], [2, %b]" + ", [%x, %entry]" * (n // 3 + 1) + " | ret i32 %r"


@body(SIZE)
def switch_that_falls_through(n: int) -> Text:
    yield START
    yield from dispatch(n, lambda i: i)
    yield from (f"b{i}: | {update(i, ('mul', 'xor')[i % 2], 2 * i + 1)} | br label %b{i + 1}" for i in range(n))
    yield f"b{n}: | br label %exit | {FINISH}"


@body(SIZE)
def switch_in_a_loop(n: int) -> Text:
    yield f"{START} | %counter = alloca i32 | store i32 0, ptr %counter | br label %loop"
    yield ("loop: | %i = load i32, ptr %counter | %next = add i32 %i, 1 | store i32 %next, ptr %counter | "
           "%more = icmp ult i32 %i, %x | br i1 %more, label %step, label %exit | "
           "step: | %key = call i32 @opaque(i32 %i) | %low = lshr i32 %key, 8")
    yield from dispatch(n, lambda i: i, "%low", "loop")
    yield from (f"b{i}: | {update(i, ('add', 'xor')[i % 2], i)} | br label %loop" for i in range(n))
    yield FINISH


@body(SIZE)
def chain_of_jumps(n: int) -> Text:
    yield f"{START} | br label %b0"
    yield from (f"b{i}: | {update(i, ('mul', 'xor')[i % 2], 2 * i + 1)} | br label %b{i + 1}" for i in range(n))
    yield f"b{n}: | br label %exit | {FINISH}"


@body(SIZE)
def chain_written_backward(n: int) -> Text:
    yield f"br label %b{n} | b0: | ret i32 %v1"
    for i in range(1, n):
        yield f"b{i}: | %v{i} = phi i32 [%v{i + 1}, %b{i + 1}] | br label %b{i - 1}"
    yield f"b{n}: | %v{n} = add i32 %x, 1 | br label %b{n - 1}"


def exits(test: Callable[[int], str], n: int) -> Text:
    """Each block may leave, with its own value."""
    yield "%v0 = add i32 %x, 1 | br label %b0"
    for i in range(n):
        yield (f"b{i}: | %v{i + 1} = {('mul', 'xor')[i % 2]} i32 %v{i}, {2 * i + 3} | %c{i} = {test(i)} | "
               f"br i1 %c{i}, label %exit, label %b{i + 1}")
    yield f"b{n}: | br label %exit | exit: | %r = phi i32 [0, %b{n}]"
    yield from (f", [%v{i + 1}, %b{i}]" for i in range(n))
    yield "ret i32 %r"


add_body("exits_on_results", partial(exits, lambda i: f"icmp eq i32 %v{i + 1}, %x"), SIZE)
add_body("exits_on_equality", partial(exits, lambda i: f"icmp eq i32 %x, {i * 3}"), SIZE)
add_body("exits_on_order", partial(exits, lambda i: f"icmp slt i32 %x, {i * 3}"), SIZE)


def diamonds(arm: str, n: int) -> Text:
    yield "%v0 = add i32 %x, 1 | br label %b0 | b0:"
    for i in range(n // 3):
        yield (f"%m{i} = and i32 %v{i}, {1 << i % 13} | %c{i} = icmp eq i32 %m{i}, 0 | "
               f"br i1 %c{i}, label %l{i}, label %r{i} | l{i}: | %p{i} = {arm.format(f'%v{i}')} | br label %b{i + 1} | "
               f"r{i}: | %q{i} = add i32 %v{i}, {i} | br label %b{i + 1} | "
               f"b{i + 1}: | %v{i + 1} = phi i32 [%p{i}, %l{i}], [%q{i}, %r{i}]")
    yield f"ret i32 %v{n // 3}"


add_body("diamonds_of_arithmetic", partial(diamonds, "xor i32 {}, %x"), SIZE)
add_body("diamonds_of_calls", partial(diamonds, "call i32 @opaque(i32 {})"), SIZE)


@body(SIZE)
def triangles_on_one_condition(n: int) -> Text:
    yield "%c = icmp ugt i32 %x, 9 | br label %b0"
    for i in range(n // 2):
        yield (f"b{i}: | br i1 %c, label %t{i}, label %b{i + 1} | "
               f"t{i}: | store volatile i32 {i}, {cell(i)} | br label %b{i + 1}")
    yield f"b{n // 2}: | ret i32 %x"


def graph(other: Callable[[int, int], int], n: int) -> Text:
    """Each block goes to the next or to another. Fuel makes it end."""
    yield f"{START} | %fuel = alloca i32 | store i32 %x, ptr %fuel | br label %b0"
    for i in range(n):
        yield (f"b{i}: | {update(i, ('mul', 'add')[i % 2], 2 * i + 3)} | %f{i} = load i32, ptr %fuel | "
               f"%g{i} = lshr i32 %f{i}, 1 | store i32 %g{i}, ptr %fuel | %m{i} = and i32 %f{i}, %new{i} | "
               f"%c{i} = icmp ne i32 %m{i}, 0 | br i1 %c{i}, label %b{min(other(i, n), n)}, label %b{i + 1}")
    yield f"b{n}: | br label %exit | {FINISH}"


GRAPHS: dict[str, Callable[[int, int], int]] = {
    "ladder": lambda i, n: i + 2, "ladder_backward": lambda i, n: max(i - 1, 0), "tangle": lambda i, n: i * 7919 % n,
    "forward_tangle": lambda i, n: i + 1 + i * 7919 % (n - i), "many_latches": lambda i, n: 0,
    "self_loops": lambda i, n: i, "binary_tree": lambda i, n: 2 * i + 2}
for kind in GRAPHS:
    add_body(kind, partial(graph, GRAPHS[kind]), SIZE)


@body(SIZE)
def nested_conditions(n: int) -> Text:
    yield f"{START} | br label %b0"
    for i in range(n // 2):
        yield (f"b{i}: | %v{i} = load volatile i32, {cell(i)} | %c{i} = icmp ne i32 %v{i}, %x | "
               f"br i1 %c{i}, label %b{i + 1}, label %e{i}")
    yield f"b{n // 2}: | br label %e{n // 2 - 1}"
    for i in reversed(range(n // 2)):
        yield f"e{i}: | {update(i, ('mul', 'add')[i % 2], 2 * i + 3)} | br label %{f'e{i - 1}' if i else 'exit'}"
    yield FINISH


def triangles(n: int, work: Callable[[int], str]) -> Text:
    """From `b0` to `b{n}`, which is left open."""
    yield "br label %b0"
    for i in range(n):
        yield (f"b{i}: | %v{i} = load volatile i32, {cell(i)} | %c{i} = icmp ugt i32 %v{i}, %x | "
               f"br i1 %c{i}, label %t{i}, label %b{i + 1} | t{i}: | {work(i)} | br label %b{i + 1}")
    yield f"b{n}:"


def sum_of(name: str, n: int) -> Text:
    yield "%s0 = add i32 %x, 1"
    yield from (f"%s{i + 1} = {('add', 'xor')[i % 2]} i32 %s{i}, %{name}{i}" for i in range(n))
    yield f"ret i32 %s{n}"


@body(SIZE)
def blocks_with_all_values_live(n: int) -> Text:
    yield from triangles(n // 2, lambda i: "call void @touch(ptr @table)")
    yield from sum_of("v", n // 2)


def variables(count: Callable[[int], int], n: int) -> Text:
    """Each is set at the start, changed in some blocks, and read at the end."""
    many = count(n)
    yield from (f"%p{i} = alloca i32 | store i32 {i}, ptr %p{i}" for i in range(many))
    yield from triangles(n // 2, lambda i: f"call void @touch(ptr @table) | store i32 %v{i}, ptr %p{i % many}")
    yield from (f"%w{i} = load i32, ptr %p{i}" for i in range(many))
    yield from sum_of("w", many)


add_body("blocks_with_100_variables", partial(variables, lambda n: 100), SIZE)
add_body("blocks_with_a_variable_each", partial(variables, lambda n: n // 2), SIZE)


@body(SIZE)
def blocks_in_one_loop(n: int) -> Text:
    yield f"{START} | br label %loop | loop: | %i = phi i32 [0, %entry], [%next, %b{n // 2}]"
    yield from triangles(n // 2, lambda i: (
        f"%k{i} = add i32 %i, {i} | %p{i} = getelementptr i32, ptr @table, i32 %k{i} | "
        f"%w{i} = load i32, ptr %p{i} | {update(i, 'xor', f'%w{i}')}"))
    yield f"%next = add i32 %i, 1 | %more = icmp ult i32 %i, %x | br i1 %more, label %loop, label %exit | {FINISH}"


def nest(name: str, depth: int, bound: str, work: str, is_rotated: bool) -> Text:
    """Counted loops after the open block `{name}from`. The last block is left open."""
    for d in range(depth):
        loop, outer = f"{name}_{d}", f"{name}_{d - 1}"
        yield (f"br label %head{loop} | head{loop}: | "
               f"%i{loop} = phi i32 [0, %{f'body{outer}' if d else f'{name}from'}], [%next{loop}, %latch{loop}]")
        yield (f"br label %body{loop}" if is_rotated else
               f"%c{loop} = icmp slt i32 %i{loop}, {bound} | br i1 %c{loop}, label %body{loop}, label %done{loop}")
        yield f"body{loop}:"
        if work == "sums" or (work == "innermost" and d == depth - 1):
            yield update(loop, "add", f"%i{loop}")
        if work == "stores" or (work == "innermost" and d == depth - 1):
            yield (f"%k{loop} = add i32 %i{loop}, {f'%i{outer}' if d else '%x'} | "
                   f"%p{loop} = getelementptr i32, ptr @table, i32 %k{loop} | %t{loop} = load i32, ptr %p{loop} | "
                   f"%u{loop} = add i32 %t{loop}, {d + 1} | store i32 %u{loop}, ptr %p{loop}")
        if work == "calls":
            yield "call void @touch(ptr @table)"
    for d in reversed(range(depth)):
        loop = f"{name}_{d}"
        yield f"br label %latch{loop} | latch{loop}: | %next{loop} = add nsw i32 %i{loop}, 1"
        yield (f"%c{loop} = icmp slt i32 %next{loop}, {bound} | br i1 %c{loop}, label %head{loop}, label %done{loop}"
               if is_rotated else f"br label %head{loop}")
        yield f"done{loop}:"


def nests(count: int, depth: int, bound: str, work: str, is_rotated: bool) -> Text:
    yield f"{START} | %n = urem i32 %x, 4"
    for i in range(count):
        yield f"br label %n{i}from | n{i}from:"
        yield from nest(f"n{i}", depth, bound, work, is_rotated)
    yield f"br label %exit | {FINISH}"


def deep_nest(bound: str, work: str, is_rotated: bool, n: int) -> Text:
    return nests(1, n, bound, work, is_rotated)


def many_nests(depth: int, bound: str, work: str, n: int) -> Text:
    return nests(n // (4 * depth + 1), depth, bound, work, False)


BOUNDS = {"constant": "2", "unknown": "%n"}
for bound, work, form in product(BOUNDS, ("nothing", "innermost", "sums", "stores", "calls"), ("for", "do")):
    add_body(f"nest_{form}_{bound}_{work}", partial(deep_nest, BOUNDS[bound], work, form == "do"), 100, 9)
for bound, work in product(BOUNDS, ("sums", "stores")):
    add_body(f"loops_{bound}_{work}", partial(many_nests, 1, BOUNDS[bound], work), SIZE)
    add_body(f"nests_{bound}_{work}", partial(many_nests, 3, BOUNDS[bound], work), SIZE)


@body(SIZE)
def loops_of_one_block(n: int) -> Text:
    yield "%n = zext i32 %x to i64 | br label %b0"
    for i in range(n):
        yield (f"b{i}: | %i{i} = phi i64 [0, %{f'b{i - 1}' if i else 'entry'}], [%j{i}, %b{i}] | "
               f"%p{i} = getelementptr inbounds i32, ptr @table, i64 %i{i} | %v{i} = load i32, ptr %p{i} | "
               f"%w{i} = {('add', 'xor')[i % 2]} i32 %v{i}, {i} | store i32 %w{i}, ptr %p{i} | "
               f"%j{i} = add nuw nsw i64 %i{i}, 1 | %c{i} = icmp ult i64 %j{i}, %n | "
               f"br i1 %c{i}, label %b{i}, label %b{i + 1}")
    yield f"b{n}: | ret i32 %x"
