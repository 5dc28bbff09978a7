"""Ten Dr.Jit programs. Each takes a number of lanes, and returns arrays that are still to be evaluated."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import drjit as dr
from drjit.llvm.ad import (PCG32, Array2f, Array3f, Array4f, Bool, Float, Float16, Float64, Int32, TensorXf, Texture2f,
                           UInt32, UInt64)

Array = Any
Program = Callable[[int], list[Array]]
PROGRAMS: dict[str, Program] = {}


def program(function: Program) -> Program:
    PROGRAMS[function.__name__] = function
    return function


def uniform(size: int, seed: int) -> Array:
    """Numbers in [0, 1), in memory."""
    numbers = PCG32(size, initstate=dr.opaque(UInt64, seed)).next_float32()
    dr.eval(numbers)
    return numbers


@program
def special_functions(size: int) -> list[Array]:
    """Long straight-line code, in three precisions."""
    x = uniform(size, 1)
    wide, narrow = Float64(x), Float16(x)
    return [dr.sin(x * 9) * dr.exp(-x) + dr.atan2(x, 1 - x) + dr.erf(x) + dr.cbrt(x) + dr.rsqrt(x + 1),
            dr.log(wide + 0.5) * dr.tanh(wide) + dr.acos(wide) + dr.power(wide, 2.5),
            narrow * narrow + 0.25]


@program
def blur(size: int) -> list[Array]:
    """Gathers, with clamped and masked indices."""
    width, image = 256, uniform(size, 2)
    index = dr.arange(Int32, size)
    x, y = index % width, index // width
    total = dr.zeros(Float, size)
    for dy in (-1, 0, 1):
        for dx in range(-2, 3):
            place = (y + dy) * width + dr.clip(x + dx, 0, width - 1)
            total += dr.gather(Float, image, place, (place >= 0) & (place < size)) / (1 + dx * dx + dy * dy)
    return [total]


@program
def histograms(size: int) -> list[Array]:
    """Scatters: plain, atomic, and reduced within a packet first."""
    x = uniform(size, 3)
    bins, index = UInt32(x * x * 500), dr.arange(UInt32, size)
    counts, weights, largest = dr.zeros(UInt32, 500), dr.zeros(Float64, 500), dr.zeros(Float, 500)
    dr.scatter_reduce(dr.ReduceOp.Add, counts, 1, bins, mode=dr.ReduceMode.Direct)
    dr.scatter_reduce(dr.ReduceOp.Add, weights, Float64(dr.floor(x * 64)), bins, x > 0.1, mode=dr.ReduceMode.Local)
    dr.scatter_reduce(dr.ReduceOp.Max, largest, x, bins, mode=dr.ReduceMode.Expand)
    backward = dr.zeros(Float, size)
    dr.scatter(backward, x, size - 1 - index, index % 3 != 0)
    return [counts, weights, largest, backward]


@program
def mandelbrot(size: int) -> list[Array]:
    """A symbolic loop whose lanes leave at different times."""
    index = dr.arange(UInt32, size)
    c = Array2f(Float(index % 512) / 200 - 2, Float(index // 512) * (1024 / size) - 1)
    z, steps = dr.while_loop(
        (dr.zeros(Array2f, size), dr.zeros(UInt32, size)),
        lambda z, steps: (dr.squared_norm(z) < 4) & (steps < 64),
        lambda z, steps: (Array2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c, steps + 1))
    return [z.x, steps]


@program
def sphere_tracing(size: int) -> list[Array]:
    """A loop, and then a symbolic conditional."""
    def distance(point: Array) -> Array:
        ring = Array2f(dr.norm(Array2f(point.x, point.y)) - 0.9, point.z)
        return dr.minimum(dr.norm(ring) - 0.2, dr.norm(point) - 0.5 + 0.03 * dr.sin(12 * point.x))

    def shade(point: Array) -> Array:
        steps = (Array3f(1e-3, 0, 0), Array3f(0, 1e-3, 0), Array3f(0, 0, 1e-3))
        normal = dr.normalize(Array3f([distance(point + step) - distance(point) for step in steps]))
        return dr.maximum(dr.dot(normal, dr.normalize(Array3f(1, 1, -1))), 0)

    index = dr.arange(UInt32, size)
    direction = dr.normalize(Array3f(Float(index % 512) / 256 - 1, Float(index // 512) * (1024 / size) - 1, 2))
    point, _ = dr.while_loop((dr.zeros(Array3f, size) + Array3f(0, 0, -3), dr.zeros(UInt32, size)),
                             lambda point, steps: steps < 12,
                             lambda point, steps: (dr.fma(direction, distance(point), point), steps + 1))
    return [dr.if_stmt((point,), distance(point) < 0.05, shade, lambda point: dr.zeros(Float, size))]


@program
def materials(size: int) -> list[Array]:
    """Indirect calls, of which one makes indirect calls itself."""
    x, y, table = uniform(size, 4), uniform(size, 5), uniform(64, 6)
    roughness = dr.opaque(Float, 0.3)

    def diffuse(x: Array, y: Array) -> tuple[Array, Array]:
        sine, cosine = dr.sincos(dr.two_pi * y)
        return Array3f(dr.sqrt(x) * cosine, dr.sqrt(x) * sine, dr.safe_sqrt(1 - x)), x > 0.01

    def glossy(x: Array, y: Array) -> tuple[Array, Array]:
        tangent = -dr.square(roughness) * dr.log(1 - x)
        return dr.normalize(Array3f(tangent, y, dr.rsqrt(1 + tangent))), y < 0.9

    def measured(x: Array, y: Array) -> tuple[Array, Array]:
        return Array3f(dr.gather(Float, table, UInt32(x * 64)), y, x * y), Bool(True)

    def blended(x: Array, y: Array) -> Any:
        return dr.switch(UInt32(y * 2), [diffuse, measured], y, x)

    direction, is_valid = dr.switch(UInt32(uniform(size, 7) * 4), [diffuse, glossy, measured, blended], x, y)
    return [*direction, is_valid]


@program
def monte_carlo(size: int) -> list[Array]:
    """64-bit integers in a loop: random paths of a share's price."""
    def step(generator: Any, price: Array, peak: Array, day: Array) -> tuple[Any, Array, Array, Array]:
        normal = dr.sqrt(-2 * dr.log(1 - generator.next_float32())) * dr.cos(dr.two_pi * generator.next_float32())
        price = price * dr.exp(0.0002 + 0.02 * normal)
        return generator, price, dr.maximum(peak, price), day + 1

    generator, price, peak, _ = dr.while_loop(
        (PCG32(size), dr.full(Float, 100, size), dr.zeros(Float, size), dr.zeros(UInt32, size)),
        lambda generator, price, peak, day: (day < 8) & (price > 95), step)
    return [price, peak, generator.state]


@program
def texture(size: int) -> list[Array]:
    """Packet gathers, for linear and cubic filters."""
    image = Texture2f(TensorXf(uniform(64 * 64 * 4, 8), (64, 64, 4)), wrap_mode=dr.WrapMode.Repeat)
    place = Array2f(uniform(size, 9), uniform(size, 10)) * 3 - 1
    return [*(Array4f(image.eval(place)) - Array4f(image.eval_cubic(place)))]


@program
def forward_derivatives(size: int) -> list[Array]:
    """Forward-mode differentiation, through a loop and a gather."""
    speed, wind = uniform(size, 11) + 1, uniform(32, 12)
    dr.enable_grad(speed)

    def step(place: Array, velocity: Array, count: Array) -> tuple[Array, Array, Array]:
        gust = dr.gather(Float, wind, UInt32(dr.abs(place.y) * 8) % 32)
        drag = velocity * (0.3 * dr.norm(velocity))
        return place + 0.05 * velocity, velocity + 0.05 * (Array2f(gust, -9.8) - drag), count + 1

    place, _, _ = dr.while_loop((dr.zeros(Array2f, size), Array2f(dr.cos(speed), dr.sin(speed)) * speed, UInt32(0)),
                                lambda place, velocity, count: count < 10, step)
    dr.forward_from(speed)
    return [*dr.detach(place), *dr.grad(place)]


@program
def reverse_derivatives(size: int) -> list[Array]:
    """Reverse-mode differentiation of a small network, whose gathers become scatters."""
    inputs, weights = [uniform(size, 13 + i) for i in range(3)], uniform(24, 16)
    dr.enable_grad(inputs, weights)
    hidden = [dr.tanh(sum(x * dr.gather(Float, weights, dr.full(UInt32, 3 * row + column, size))
                          for column, x in enumerate(inputs))) for row in range(4)]
    output = sum(x * dr.gather(Float, weights, dr.full(UInt32, 12 + row, size)) for row, x in enumerate(hidden))
    dr.backward(dr.square(dr.log(1 + dr.exp(output)) - inputs[0]))
    return [*dr.grad(inputs), dr.grad(weights)]
