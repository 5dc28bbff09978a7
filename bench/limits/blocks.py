"""One block of a million instructions."""

from catalog import Text, body, cell

SIZE = 1_000_000


@body(SIZE)
def block_of_dependent_arithmetic(n: int) -> Text:
    yield "%v0 = add i32 %x, 1 | %v1 = mul i32 %x, %x"
    for i in range(2, n):
        yield f"%v{i} = {('add', 'xor', 'mul', 'sub')[i % 4]} i32 %v{i - 1}, %v{max(i - 2 - i % 3, 0)}"
    yield f"ret i32 %v{n - 1}"


@body(SIZE)
def block_with_constants(n: int) -> Text:
    yield "%v0 = add i32 %x, 1"
    for i in range(1, n):
        yield f"%v{i} = {('add', 'xor', 'mul')[i % 3]} i32 %v{i - 1}, {2 * i + 1}"
    yield f"ret i32 %v{n - 1}"


@body(SIZE)
def block_of_one_operation(n: int) -> Text:
    yield "%v0 = mul i32 %x, %x"
    for i in range(1, n):
        yield f"%v{i} = add i32 %v{i - 1}, {'%x' if i % 2 else '%v0'}"
    yield f"ret i32 %v{n - 1}"


@body(SIZE)
def block_of_independent_terms(n: int) -> Text:
    yield "%s0 = add i32 %x, 1"
    for i in range(n // 2):
        yield f"%v{i} = xor i32 %x, {i} | %s{i + 1} = add i32 %s{i}, %v{i}"
    yield f"ret i32 %s{n // 2}"


@body(SIZE)
def block_of_live_values(n: int) -> Text:
    for i in range(n // 2):
        yield f"%v{i} = load volatile i32, {cell(i)}"
    yield "%s0 = add i32 %x, 1"
    for i in range(n // 2):
        yield f"%s{i + 1} = {('xor', 'sub')[i % 2]} i32 %s{i}, %v{n // 2 - 1 - i}"
    yield f"ret i32 %s{n // 2}"


@body(SIZE)
def block_of_loads_and_stores(n: int) -> Text:
    yield "%p = getelementptr i32, ptr @table, i32 %x | %s0 = add i32 %x, 1"
    for i in range(n // 4):
        yield (f"%p{i} = getelementptr i32, ptr %p, i32 {i} | %v{i} = load i32, ptr %p{i} | "
               f"%s{i + 1} = add i32 %s{i}, %v{i} | store i32 %s{i + 1}, ptr %p{i}")
    yield f"ret i32 %s{n // 4}"


@body(SIZE)
def block_of_adjacent_updates(n: int) -> Text:
    yield "%p = getelementptr i32, ptr @table, i32 %x"
    for i in range(n // 4):
        yield (f"%p{i} = getelementptr i32, ptr %p, i32 {i} | %v{i} = load i32, ptr %p{i} | "
               f"%s{i} = mul i32 %v{i}, %x | store i32 %s{i}, ptr %p{i}")
    yield "ret i32 %x"


@body(SIZE)
def block_of_stores(n: int) -> Text:
    for i in range(n):
        yield f"store i32 {i if i % 3 else '%x'}, {cell(i * 7)}"
    yield "ret i32 %x"


@body(SIZE)
def block_of_locals(n: int) -> Text:
    yield "%v0 = add i32 %x, 1"
    for i in range(n // 4):
        yield (f"%p{i} = alloca i32 | store i32 %v{i}, ptr %p{i} | %w{i} = load i32, ptr %p{i // 2} | "
               f"%v{i + 1} = {('add', 'xor')[i % 2]} i32 %w{i}, %v{i}")
    yield f"ret i32 %v{n // 4}"


@body(SIZE)
def block_of_calls(n: int) -> Text:
    yield "%v0 = add i32 %x, 1"
    for i in range(n):
        yield f"%v{i + 1} = call i32 @opaque(i32 %v{max(i - i % 3, 0)})"
    yield f"ret i32 %v{n}"


@body(SIZE)
def block_of_selects(n: int) -> Text:
    yield "%v0 = mul i32 %x, %x"
    for i in range(n // 3):
        yield (f"%c{i} = icmp ult i32 %v{i}, {i * 77} | %w{i} = xor i32 %v{i}, %x | "
               f"%v{i + 1} = select i1 %c{i}, i32 {i}, i32 %w{i}")
    yield f"ret i32 %v{n // 3}"


@body(SIZE)
def block_of_floats(n: int) -> Text:
    yield "%v0 = uitofp i32 %x to float"
    for i in range(n // 2):
        yield f"%w{i} = fmul float %v{i}, 0.5 | %v{i + 1} = fadd float %w{i}, {i}.0"
    yield f"%r = bitcast float %v{n // 2} to i32 | ret i32 %r"


@body(SIZE)
def block_of_vectors(n: int) -> Text:
    vector = "<4 x i32>"
    yield f"%v0 = load {vector}, ptr @table, align 4"
    for i in range(n // 3):
        yield (f"%t{i} = shufflevector {vector} %v{i}, {vector} %v0, {vector} <i32 1, i32 2, i32 3, i32 {i % 8}> | "
               f"%u{i} = xor {vector} %t{i}, %v0 | %v{i + 1} = add {vector} %u{i}, %v{i}")
    yield f"%r = extractelement {vector} %v{n // 3}, i32 1 | ret i32 %r"
