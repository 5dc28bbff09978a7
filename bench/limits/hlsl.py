"""Shaders that are long or deep."""

from collections.abc import Callable

from catalog import Shape, add


def shader(name: str, size: int, excess: int, statements: Callable[[int], str],
           before: Callable[[int], str] = lambda n: "") -> None:
    add(Shape(f"hlsl_{name}", ".hlsl", lambda n: iter([
        "RWStructuredBuffer<uint> data;\n", before(n),
        "\n[numthreads(8, 1, 1)] void main(uint x : SV_DispatchThreadID) {\nuint y = data[x];\n", statements(n),
        "\ndata[x] = y;\n}\n"]), size, excess))


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(count))


shader("statements", 100_000, 0, lambda n: each(n, lambda i: f"y = y * {2 * i + 3} ^ x;"))
shader("long_expression", 100_000, 0, lambda n: "y = y" + each(n, lambda i: f" {'+^'[i % 2]} x * {i}") + ";")
shader("variables", 100_000, 0, lambda n: each(n, lambda i: f"uint v{i} = y + x; y ^= v{i} * 3;"))
shader("branches", 10_000, 0, lambda n: each(n, lambda i: f"if (y & {1 << i % 9}) y += data[{i}];"))
shader("else_ifs", 10_000, 0, lambda n: each(n, lambda i: f"if (y < {i}) data[{i}] = x; else") + "y++;")
shader("cases", 10_000, 0, lambda n: "switch (y) {" + each(n, lambda i: f"case {i}: y = data[{i}]; break;") + "}")
shader("loops", 3000, 0, lambda n: each(n, lambda i: f"for (uint i{i} = 0; i{i} < x; i{i}++) y += data[i{i}];"))
shader("nested_loops", 100, 0,
       lambda n: each(n, lambda i: f"for (uint i{i} = 0; i{i} < x; i{i}++) {{ y += i{i};") + "}" * n)
shader("functions", 100_000, 0, lambda n: "y = f0(y);",
       lambda n: each(n, lambda i: f"uint f{i}(uint a) {{ return a + {i}; }}"))

shader("deep_loops", 300, 100_000, lambda n: each(n, lambda i: f"while (data[{i}] > y++)") + ";")
shader("deep_brackets", 1000, 100_000, lambda n: "y = " + "(" * n + "x" + ")" * n + ";")
shader("deep_operators", 1000, 100_000, lambda n: "y = " + "~-" * (n // 2) + "x;")
shader("deep_choices", 1000, 100_000, lambda n: "y = " + each(n, lambda i: f"x == {i} ? y + {i} :") + "0;")
shader("deep_assignments", 1000, 100_000, lambda n: "y += " * n + "x;")
shader("deep_subscripts", 300, 100_000, lambda n: "y = " + "data[" * n + "x" + "]" * n + ";")
shader("deep_swizzles", 300, 100_000, lambda n: "y = x" + ".x" * n + ";")
shader("deep_blocks", 1000, 100_000, lambda n: "{" * n + "y++;" + "}" * n)
shader("deep_conditions", 300, 100_000, lambda n: each(n, lambda i: f"if (data[{i}] > y)") + "y++;")
shader("deep_initializer", 1000, 100_000, lambda n: "uint a[1] = " + "{" * n + "x" + "}" * n + "; y = a[0];")
shader("deep_arrays", 250, 100_000, lambda n: "uint a" + "[1]" * n + ";")
shader("deep_structs", 250, 100_000, lambda n: f"S{n} s = (S{n})x; y = (uint)s;",
       lambda n: "struct S0 { uint m; };" + each(n, lambda i: f"struct S{i + 1} {{ S{i} m; }};"))
shader("deep_namespaces", 250, 100_000, lambda n: "", lambda n: "namespace n {" * n + "}" * n)
shader("deep_templates", 100, 100_000, lambda n: "Box<" * n + "uint" + " >" * n + " box;",
       lambda n: "template <typename T> struct Box { T m; };")
shader("deep_calls", 250, 100_000, lambda n: f"y = f{n}(y);", lambda n: "uint f0(uint a) { return a; }" +
       each(n, lambda i: f"uint f{i + 1}(uint a) {{ return f{i}(a) * 3; }}"))
shader("deep_macro_arguments", 1000, 100_000, lambda n: "y = " + "M(" * n + "x" + ")" * n + ";",
       lambda n: "#define M(a) a")
shader("deep_directives", 1000, 100_000, lambda n: "#if 1\n" * n + "#endif\n" * n)
shader("deep_directive_brackets", 1000, 100_000, lambda n: "#if " + "(" * n + "1" + ")" * n + "\n#endif")
shader("chain_of_macros", 1000, 100_000, lambda n: f"y = M{n};",
       lambda n: "#define M0 x\n" + each(n, lambda i: f"#define M{i + 1} M{i}"))
shader("doubling_macro", 14, 40, lambda n: f"y = M{n};",
       lambda n: "#define M0 x\n" + each(n, lambda i: f"#define M{i + 1} M{i} + M{i}"))
shader("doubling_empty_macro", 14, 40, lambda n: f"M{n}",
       lambda n: "#define M0\n" + each(n, lambda i: f"#define M{i + 1} M{i} M{i}"))
shader("doubling_macro_argument", 14, 40, lambda n: "y = " + "M(" * n + "x" + ")" * n + ";",
       lambda n: "#define M(a) a + a")
shader("doubling_name", 10, 40, lambda n: "uint " + "M(" * n + "v" + ")" * n + ";",
       lambda n: "#define JOIN(a) a##a\n#define M(a) JOIN(a)")
shader("doubling_string", 10, 40, lambda n: "DROP(" + "M(" * n + "v" + ")" * n + ")",
       lambda n: "#define QUOTE(a) #a\n#define M(a) QUOTE(a a)\n#define NONE(a)\n#define DROP(a) NONE(a)")
shader("doubling_structs", 10, 40, lambda n: f"S{n} s = (S{n})x;",
       lambda n: "struct S0 { uint m; };" + each(n, lambda i: f"struct S{i + 1} {{ S{i} a, b; }};"))
shader("doubling_empty_structs", 10, 200, lambda n: f"S{n} s, t; s = t;",
       lambda n: "struct S0 {};" + each(n, lambda i: f"struct S{i + 1} {{ S{i} a, b; }};"))
shader("doubling_calls", 12, 200, lambda n: f"y = f{n}(y);", lambda n: "uint f0(uint a) { return a * a + 1; }" +
       each(n, lambda i: f"uint f{i + 1}(uint a) {{ return f{i}(f{i}(a)); }}"))
shader("doubling_empty_calls", 12, 200, lambda n: f"f{n}();",
       lambda n: "void f0() {}" + each(n, lambda i: f"void f{i + 1}() {{ f{i}(); f{i}(); }}"))
shader("doubling_unrolling", 8, 40,
       lambda n: each(n, lambda i: f"[unroll] for (uint i{i} = 0; i{i} < 2; i{i}++)") + "y = data[y];")
