"""Small Dr.Jit programs that together write every kind of IR that it has. No result depends on the vector width."""

import io
import threading

import drjit as dr
from drjit.llvm import ad as types
from drjit.llvm.ad import (PCG32, Array3f, Array4f, ArrayXf, Bool, Complex2f, Float, Float16, Float64, Int32, Int64,
                           Matrix4f, Quaternion4f, TensorXf, UInt32, UInt64)

PROGRAMS = {}
INTEGERS = [Int32, UInt32, Int64, UInt64]
FLOATS = [Float16, Float, Float64]
INFINITY = float("inf")


def program(*kinds, tolerance=0):
    """With kinds, it is one program for each."""
    def register(function):
        for kind in kinds or [None]:
            def run(size, kind=kind):
                return function(kind, size) if kind else function(size)
            run.tolerance = tolerance
            PROGRAMS[function.__name__ + (f"-{kind.__name__}" if kind else "")] = run
    return register


def scrambled(size, seed):
    return [(i + 1000 * seed + 1) ** 7 * 0x9E3779B97F4A7C15 // 8191 % 2**64 for i in range(size)]


def numbers(kind, size, seed):
    """Edge cases, which meet each other when the seeds are 0 and 1, and then all magnitudes."""
    if kind is Bool:
        return Bool([bool(x >> 20 & 1) for x in scrambled(size, seed)])
    if dr.is_float_v(kind):
        edges = [0.0, 1.0, -1.0, 0.5, -2.5, 1e-7, 65504.0, INFINITY, -INFINITY, float("nan")]
        rest = [(x % 2001 - 1000) / 2 ** (x >> 32 & 15) for x in scrambled(size, seed)]
    else:
        bits = 8 * dr.itemsize_v(kind)
        least = -2 ** (bits - 1) if dr.is_signed_v(kind) else 0
        edges = [0, 1, 2, 7, 255, 2 ** (bits - 1) - 1, 2 ** (bits - 1), 2 ** bits - 1, 2 ** bits - 2, 2 ** (bits // 2)]
        edges = [(x - least) % 2 ** bits + least for x in edges]
        rest = [(x % 2 ** bits + least) >> (x >> 8) % bits for x in scrambled(size, seed)]
    return kind([edges[i // 10 if seed & 1 else i % 10] if i < 100 else rest[i] for i in range(size)])


def below(limit, size, seed, kind=UInt32):
    return kind([(x >> 12) % limit for x in scrambled(size, seed)])


def permutation(size):
    return UInt32(sorted(range(size), key=scrambled(size, 9).__getitem__))


def comparisons(x, y):
    return [x == y, x != y, x < y, x <= y, x > y, x >= y]


@program(*INTEGERS)
def integer_arithmetic(kind, size):
    x, y = numbers(kind, size, 0), numbers(kind, size, 1)
    shift, divisor = y & (8 * dr.itemsize_v(kind) - 1), (y & 0xfff0) | 3
    return [x + y, x - y, x * y, x // divisor, x % divisor, x // 7, x % 1000, ~x, -x, x & y, x | y, x ^ y, x << shift,
            x >> shift, x >> 5, dr.minimum(x, y), dr.maximum(x, y), dr.abs(x | 1), dr.fma(x, y, x),
            dr.popcnt(x), dr.lzcnt(x), dr.tzcnt(x), dr.brev(x), dr.select(x < y, x, 3), x & (x > y), x | (x > y),
            *comparisons(x, y), *([dr.mul_hi(x, y), dr.mul_wide(x, y)] if dr.itemsize_v(kind) == 4 else [])]


@program(*FLOATS)
def float_arithmetic(kind, size):
    x, y = numbers(kind, size, 0), numbers(kind, size, 1)
    results = [x + y, x - y, x * y, x / y, -x, dr.abs(x), dr.minimum(x, y), dr.maximum(x, y), dr.ceil(x), dr.floor(x),
               dr.round(x), dr.trunc(x), dr.rcp(x), dr.copysign(x + 1, dr.select(y < 0, kind(-1), 1)), dr.isnan(x),
               dr.isinf(x), dr.isfinite(x), x & (x > y), dr.select(x < y, x, 3), dr.sqrt(x), *comparisons(x, y)]
    return results if kind is Float16 else [*results, dr.fma(x, y, x)]  # LLVM 22 calls a library for that.


@program(Float, Float64)
def elementary_functions(kind, size):
    x = numbers(kind, size, 0)
    x = dr.select(dr.abs(x) > 1e5, 3, x)  # Beyond that, a conversion to an integer overflows.
    x = dr.select(dr.isnan(x), 4, x)
    small = x / 1024
    dr.eval(x, small)
    return [dr.sin(x), dr.tan(x), dr.exp2(small), dr.log2(x), dr.asin(small), dr.atan(x), dr.sinh(small), dr.asinh(x),
            dr.atanh(small), dr.erf(x), dr.erfinv(small), dr.cbrt(x)]


@program(tolerance=1e-6)
def approximations(size):
    return [dr.rsqrt(dr.abs(numbers(Float, size, 0)))]


@program(Bool, *INTEGERS, *FLOATS)
def conversions(kind, size):
    x = numbers(kind, size, 0)
    if not dr.is_float_v(kind):
        return [other(x) for other in [Bool, *INTEGERS, *FLOATS] if other is not kind]
    fits = dr.select(dr.abs(x) < 60000, x, 0)
    return [*(other(x) for other in [Bool, *FLOATS] if other is not kind), Int32(fits), Int64(fits),
            UInt32(dr.abs(fits)), UInt64(dr.abs(fits)),
            *([] if kind is Float16 else [UInt32(dr.abs(fits) * 70000), UInt64(dr.abs(fits) * 3e14)])]


@program()
def masks(size):
    x, y, z = (numbers(Bool, size, seed) for seed in range(3))
    wide, narrow = numbers(Float64, size, 0) > 0, numbers(Float16, size, 1) < 1
    return [x & y, x | y, x ^ y, ~x, x == y, dr.select(x, y, z), wide & narrow, dr.select(wide ^ x, Float16(1), 2),
            dr.select(narrow | y, UInt64(5), 6), dr.compress(x & wide), dr.count(y ^ narrow)]


@program(Bool, Int32, UInt64, *FLOATS)
def gathers_and_scatters(kind, size):
    source, active, target = numbers(kind, size, 0), numbers(Bool, size, 1), numbers(kind, size, 2)
    index = below(size, size, 3)
    dr.scatter(target, source, permutation(size), active)
    return [target, dr.gather(kind, source, index), dr.gather(kind, source, dr.select(active, index, 1 << 30), active),
            dr.gather(kind, source, dr.opaque(UInt32, 5)), dr.gather(kind, source, Int32(index) // 2)]


@program(UInt32, Int64, *FLOATS)
def packets(kind, size):
    results, active = [], numbers(Bool, size, 1)
    record = getattr(types, {UInt32: "ArrayXu", Int64: "ArrayXi64", Float16: "ArrayXf16", Float: "ArrayXf",
                             Float64: "ArrayXf64"}[kind])
    for length in (2, 4, 16):
        source, target = below(100, size * length, 0, kind), dr.zeros(kind, size * length)
        value = dr.gather(record, source, below(size, size, 2), active, shape=(length, size))
        dr.scatter(target, value, permutation(size), ~active | (value[0] > 50))
        results += [value[0] + value[length - 1], target]
        if length == 4 and kind is not Float16:
            dr.scatter_add(source, value, below(size, size, 3), active, mode=dr.ReduceMode.Expand)
            results.append(source)
    return results


@program(Int32, UInt64, Float, Float64)
def scatter_reductions(kind, size):
    values, index, active = below(100, size, 0, kind), below(5, size, 1), numbers(Bool, size, 2)
    operations = [dr.ReduceOp.Add, dr.ReduceOp.Min, dr.ReduceOp.Max]
    operations += [] if dr.is_float_v(kind) else [dr.ReduceOp.And, dr.ReduceOp.Or]
    results = []
    for operation in operations:
        for mode in (dr.ReduceMode.Direct, dr.ReduceMode.Local, dr.ReduceMode.Expand):
            results.append(kind([77] * 5))
            dr.scatter_reduce(operation, results[-1], values + 60, index, active, mode=mode)
    return results


@program()
def half_sums(size):
    results = [dr.zeros(Float16, 6) for _ in range(3)]
    for target, mode in zip(results, (dr.ReduceMode.Direct, dr.ReduceMode.Local, dr.ReduceMode.Expand)):
        dr.scatter_add(target, below(4, size, 0, Float16), below(6, size, 1), mode=mode)
    return results


@program()
def counters(size):
    counts, index, active = dr.zeros(UInt32, 3), below(3, size, 0), numbers(Bool, size, 1)
    places, sums, errors = dr.zeros(UInt32, 3 * size), dr.zeros(Float, 3), dr.zeros(Float, 3)
    dr.scatter(places, 1, dr.scatter_inc(counts, index, active) * 3 + index, active)
    dr.scatter_add_kahan(sums, errors, below(1000, size, 2, Float) * 4096 + 0.25, index)
    return [counts, places, Float64(sums) + Float64(errors)]


@program(UInt32, Float16, Float64)
def local_arrays(kind, size):
    x, y, place = numbers(kind, size, 0), numbers(kind, size, 1), below(40, size, 2)
    local = dr.alloc_local(kind, 40, value=kind(0))
    local[3] = x
    local.write(y, place, numbers(Bool, size, 3))
    local[dr.opaque(UInt32, 7)] = y
    dr.eval(local)
    local.write(x, (place + 1) % 40)
    return [local[3], local[place], local[dr.opaque(UInt32, 7)], local.read(39 - place, place > 3)]


@program()
def sorting_in_local_memory(size):
    @dr.syntax
    def sort(generator):
        local, i = dr.alloc_local(Float, 12), UInt32(0)
        while i < 12:
            value, j = generator.next_float32(), UInt32(i)
            while j > 0:
                before = local[j - 1]
                local[j] = dr.maximum(before, value)
                value = dr.minimum(before, value)
                j -= 1
            local[j] = value
            i += 1
        return [local[0], local[5], local[11]]
    return sort(PCG32(size))


@program(Int32, UInt64, Float16, Float64)
def nested_control_flow(kind, size):
    @dr.syntax
    def walk(number, total, was_large):
        while number > 1:
            if number % 2 == 0:
                number //= 2
                was_large |= number > 500
            else:
                count = number % 4
                while count > 0:
                    total = dr.select(total > 100, 0, total + 3)
                    count -= 1
                number = 3 * number + 1
        return [total, was_large]
    return walk(below(200, size, 0), below(50, size, 1, kind), dr.zeros(Bool, size))


@program(Bool, UInt32, Int64, Float16, Float64)
def calls(kind, size):
    table, target, captured = numbers(kind, 64, 2), dr.zeros(UInt32, 4), dr.opaque(kind, 1)

    def look_up(x, index):
        return dr.gather(kind, table, index), index * 2

    def count(x, index):
        dr.scatter_add(target, index, index % 4)
        return dr.select(index > 9, x, captured), index

    def repeat(x, index):
        return x, dr.while_loop((index,), lambda i: i < 1000, lambda i: (3 * i + 1,))[0]

    def call_again(x, index):
        return dr.switch(index % 3, [look_up, count, repeat], x, index)

    results = dr.switch(below(4, size, 0), [look_up, count, repeat, call_again], numbers(kind, size, 0),
                        below(64, size, 1))
    return [*results, target]


@program(tolerance=1e-4)
def derivatives_of_control_flow(size):
    x, table = below(1000, size, 0, Float) / 500, below(100, 8, 1, Float) / 100
    dr.enable_grad(x, table)
    y = dr.switch(below(2, size, 2), [lambda x: x * dr.gather(Float, table, UInt32(x * 4)), dr.cos], x)
    y = dr.if_stmt((y,), y > 0.5, dr.sqrt, dr.square)
    total, _, _ = dr.while_loop((dr.zeros(Float, size), y, dr.zeros(UInt32, size)), lambda total, y, i: i < 3,
                                lambda total, y, i: (total + y * y, y, i + 1), max_iterations=-1)
    dr.backward(dr.sum(dr.prefix_sum(total)) / size)
    return [dr.grad(x), dr.grad(table)]


@program(tolerance=1e-4)
def linear_algebra(size):
    x, y, z = (below(1000, size, seed, Float) / 1000 for seed in range(3))
    rotation = dr.quat_to_matrix(dr.normalize(Quaternion4f(x, y, z, 1)))
    inverse = dr.rcp(rotation + Matrix4f(3))
    return [*(inverse @ Array4f(x, y, z, 1)), *dr.exp(Complex2f(x, y)), *dr.sh_eval(dr.normalize(Array3f(x, y, 1)), 2)]


@program(types.Texture1f16, types.Texture2f64, types.Texture3f)
def textures(kind, size):
    dimensions, suffix = int(kind.__name__[7]), kind.__name__[8:]
    tensor = getattr(types, f"TensorX{suffix}")
    texels = tensor(below(64, 5 ** dimensions * 3, 0, dr.array_t(tensor)), (5,) * dimensions + (3,))
    place = getattr(types, f"Array{dimensions}f")([below(999, size, i, Float) / 300 - 1 for i in range(dimensions)])
    return [*kind(texels, wrap_mode=dr.WrapMode.Mirror).eval(place),
            *kind(texels, filter_mode=dr.FilterMode.Nearest).eval(place)]


@program()
def tensors_and_reductions(size):
    tensor = TensorXf(below(16, 24 * size, 0, Float), (size, 4, 6))
    x = below(1000, size, 1)
    return [dr.sum(tensor, axis=1).array, dr.max(tensor[::-1, 1:, ::2], axis=(1, 2)).array, dr.prefix_sum(x * 2),
            dr.block_sum(x, 7, mode="symbolic"), dr.reduce(dr.ReduceOp.Min, x + 5, mode="symbolic"),
            dr.binary_search(0, size - 1, lambda i: dr.gather(UInt32, dr.cumsum(x), i) < x * 50),
            dr.ravel(ArrayXf(Float(x), 2, Float(x) * 3)), dr.repeat(x, 3), dr.tile(x, 2)]


@program()
def random_numbers(size):
    generator = PCG32(size)
    results = [generator.next_uint32(), generator.next_uint64(), generator.next_float64(),
               generator.next_uint32_bounded(1000), dr.rng(3).random(Float, size)]
    return [*results, (generator + below(1000, size, 0, Int64)).next_float32()]


@program()
def printing(size):
    text, x = io.StringIO(), dr.arange(UInt32, size)
    dr.print("{} {}", x * 3, Float(x) / 4, active=x == 77, mode="symbolic", file=text)
    dr.eval()
    dr.sync_thread()
    return [text.getvalue()]


@program()
def debug_mode(size):
    """Accesses are checked, and those out of bounds are left out."""
    with dr.scoped_set_flag(dr.JitFlag.Debug):
        level = dr.log_level()
        dr.set_log_level(dr.LogLevel.Error)
        source, target, index = below(100, 50, 0), dr.zeros(UInt32, 50), permutation(size)
        dr.scatter(target, index, index)
        results = [target, dr.switch(index % 2, [lambda i: dr.gather(UInt32, source, i), lambda i: i], index)]
        dr.eval(results)
        dr.set_log_level(level)
    return results


@program()
def frozen_functions(size):
    @dr.freeze
    def step(x, index):
        return dr.gather(Float, x, index) * 2 + 1 + x
    inputs = [(below(50, size, seed, Float), below(size, size, seed + 1)) for seed in range(3)]
    results = [step(*each) for each in inputs]
    dr.sync_thread()
    return results


@program()
def threads(size):
    results = [None] * 4

    def work(number):
        results[number] = (dr.arange(UInt32, size) * (number + 3)) ^ 0x5555
        dr.eval(results[number])
        dr.sync_thread()

    workers = [threading.Thread(target=work, args=(number,)) for number in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    return results
