"""Make the first cases for each reader out of the repository's tests, cut down to about one function each."""

import itertools
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
TESTS = HERE.parent.parent
LARGEST_SEED = 9000
LARGEST_C_FILE = 6000
ENTITY = re.compile(r'[@%$]"[^"\n]*"|[@%$][-\w.$]+|[!#]\d+')
TRIPLES = {"x86-64": "x86_64-linux-gnu", "aarch64": "aarch64-linux-gnu", "hexagon": "hexagon-unknown-linux-musl",
           "nvptx": "nvptx64-nvidia-cuda"}
MACHINE_SIGNS = {"hexagon": "hexagon", "nvptx": "nvptx|nvvm", "dxil": r"dxil|llvm\.dx",
                 "aarch64-sve2": "aarch64|vscale", "icelake": r"llvm\.x86", "x86-64": "x86_fp80| asm "}
ANY_MACHINE = ["x86-64", "aarch64", "x86-64-v3", "hexagon", "icelake", "nvptx", "aarch64-sve2"]
ROUTES = ["O=2 emit=object", "O=0 emit=object", "O=0 emit=bitcode", "O=2 emit=assembly", "O=1 emit=text"]


def dictionary(reader):
    names = [reader, *["machines"] * (reader != "hlsl"), "common"]
    text = "".join((HERE / f"words/{name}.txt").read_text() for name in names)
    families = {}
    if reader == "hlsl":
        rows = re.findall(r'^(\w+)\((\w+), +"(\w*)"', (TESTS.parent / "src/hlsl/intrinsics.def").read_text(), re.M)
        for kind, name, signature in rows:
            families.setdefault((kind, len(signature)), []).append(name)
    elif reader == "text":
        rows = re.findall(r'"(llvm[\w.]+)", +(\w+), +(\w+)', (TESTS.parent / "src/ir/ops.def").read_text())
        for name, count, typing in rows:
            families.setdefault((count, typing), []).append("@" + name)
    return text + "".join("  ".join(family) + "\n" for family in families.values())


def test_files(suffix):
    """Whole files, and the parts of those for split-file."""
    for path in sorted(TESTS.rglob("*")):
        if path.suffix not in (suffix, ".test") or HERE in path.parents:
            continue
        first, *parts = re.split(r"^(?://|;|#)?--- (\S+)\n", path.read_text(errors="replace"), flags=re.M)
        named = zip(parts[::2], parts[1::2]) if parts else [(path.name, first)]
        yield from (text for name, text in named if name.endswith(suffix))


def compile_tests():
    folders = ["debug", "assembly", "flags", "llvm", "lower", "object", "opt", "vector", "machine"]
    paths = [path for folder in folders for path in sorted((TESTS / folder).rglob("*.c*"))]
    for number, path in enumerate(paths):
        text = path.read_text()
        is_rare = path.parent.name in ("debug", "assembly")
        if path.stem.endswith("_test") or "intrin.h" in text or (len(text) > LARGEST_C_FILE and not is_rare):
            continue
        triple = TRIPLES["aarch64" if "aarch64" in path.name else "x86-64"]
        flags = ["-g", f"-O{number % 2}"] if path.parent.name == "debug" else ["-O1"]
        flags += ["-std=c++20"] * (path.suffix == ".cpp") + ["-ffp-model=strict"] * ("strict" in path.name)
        yield subprocess.run(["clang-22", f"--target={triple}", "-w", "-S", "-emit-llvm", "-fno-discard-value-names",
                              *flags, path, "-o", "-"], capture_output=True, text=True, errors="replace").stdout


def cut_module(text):
    """Each function and each variable, with all that it refers to. The second function on is only declared."""
    text = re.sub(r'^\s*;.*\n|; preds =.*| "(target-cpu|tune-cpu|target-features|min-legal-vector-width)"="[^"]*"', "",
                  text, flags=re.M)
    entities, lists = {}, []
    for entity in re.findall(r"^define [^\n]*\}$|^define .*?^\}$|^[^\s][^\n]*", text, re.M | re.S):
        name = re.search(r'@"[^"]*"|@[-\w.$]+', entity) if entity.startswith("de") else ENTITY.search(entity[:200])
        if re.match(r"![a-z]", entity):
            lists += [entity] * ("ident" not in entity)
        elif name and not entity.startswith(("target", "source")):
            entities[name[0]] = entity
    for root in (name for name in entities if name[0] == "@" and not entities[name].startswith("declare")):
        kept, pending, size = {}, [root], 0
        while pending and size < LARGEST_SEED:
            name = pending.pop()
            if name in kept or name not in entities:
                continue
            entity = entities[name]
            if name != root and entity.startswith("define") and size + len(entity) > LARGEST_SEED / 4:
                head = entity.split("\n")[0]
                head = re.sub(r" (internal|private|linkonce\w*|weak\w*|available_externally)\b", "", head)
                entity = "declare" + re.sub(r" (comdat|personality|section|align \d+ \{|!dbg).*| \{$", "", head[6:])
            pending += ENTITY.findall("".join(lists)) * ("DICompileUnit" in entity)
            kept[name] = entity
            size += len(entity)
            pending += ENTITY.findall(entity) + ["$" + name[1:]] * (" comdat" in entity)
        present = [line for line in lists if all(name in kept for name in ENTITY.findall(line))]
        if not pending:
            yield "\n".join([*(kept[name] for name in entities if name in kept), *present]) + "\n"


def novel(texts, least):
    """Smallest first, those that have so many pairs of words that no earlier one has."""
    seen = set()
    for text in sorted(set(texts), key=lambda text: (len(text), text)):
        words = re.findall(r"@llvm[.a-z_]*|[A-Za-z_]\w*", re.sub(r'[%@](?!llvm)[\w.]+|c?"[^"]*"', "", text))
        pairs = set(zip(words, words[1:]))
        if len(pairs - seen) >= least and len(text) < LARGEST_SEED:
            seen |= pairs
            yield text


def machine_for(text, number):
    return next((name for name, sign in MACHINE_SIGNS.items() if re.search(sign, text)),
                ANY_MACHINE[number % len(ANY_MACHINE)])


def describe_statements(module):
    """In the form that wrap_assembly.c reads."""
    pattern = r'(?:call|callbr|invoke) ([^"\n]*?) asm ([a-z ]*)"([^"]*)", "([^"]*)"\((.*)\)'
    for results, keywords, text, constraints, arguments in re.findall(pattern, module):
        outputs = iter(results.strip("{ }").split(", "))
        inputs = iter(re.split(r", (?![^(]*\))", re.sub(r"\b(nonnull|noundef) ", "", arguments)))
        lines = ["with " + word for word in keywords.split()]
        for constraint in constraints.split(","):
            operand = ""
            if "*" in constraint:
                operand = "".join(re.findall(r"elementtype\((.*?)\)", next(inputs, "")))
            elif constraint.startswith("="):
                operand = next(outputs, "")
            elif constraint and constraint[0] not in "~!":
                kind, _, value = next(inputs, "").rpartition(" ")
                operand = kind if value.startswith("%") else f"{kind} : {'@g' if value.startswith('@') else value}"
            lines += [f"{constraint} {operand}"] * (constraint not in ("~{dirflag}", "~{fpsr}", "~{flags}"))
        yield "\n".join(lines + ['"' + line for line in text.replace("\\09", " ").split("\\0A")]) + "\n"


def cut_shader(text):
    """The statements of a long function are dealt out over several cases."""
    frame = (TESTS / "shaders/cases/results.hlsli").read_text().replace("THREADS = 36", "THREADS = 4")
    text = re.sub(r"\s*//.*", "", re.sub(r'#include ".*results.hlsli"', lambda _: frame, text))
    lines = text.split("\n")
    calls = [i for i, line in enumerate(lines) if re.match(r" {4}put\w*\(.*;$", line)]
    for start in range(0, max(len(calls), 1), 5):
        dropped = set(calls) - set(calls[start:start + 5])
        yield "\n".join(line for i, line in enumerate(lines) if i not in dropped) + "\n"


def operations(kind):
    """A module for each, with `kind` as its type."""
    for line in (HERE / "words/operations.txt").read_text().split("\n")[2:-1]:
        result, instruction = re.sub(r"\bT\b", kind, line).replace(" ` ", "\n").split("  ")
        vectors = f"<4 x {kind}> %v, <4 x {kind}> %w, <4 x i1> %m, " * bool(re.search(r"%[vwm]\b", instruction))
        body = f"{instruction}\nret void" if result == "void" else f"%r = {instruction}\nret {result} %r"
        if "landingpad" in instruction:
            body = f"invoke void %p() to label %end unwind label %pad\nend:\nunreachable\npad:\n{body}"
        personality = "personality ptr @f " * ("landingpad" in body)
        yield f"define {result} @f({kind} %a, {kind} %b, {vectors}i32 %i, i1 %c, ptr %p) {personality}{{\n{body}\n}}\n"


def dense_modules():
    return [text + "\n" for text in (HERE / "words/modules.txt").read_text().split("\n\n")[1:]]


def assemble(text, number):
    for command in (["llvm-as-14", "-opaque-pointers"], ["llvm-as-22"])[number % 3 > 0:]:
        result = subprocess.run([*command, "-o", "-"], input=text.encode(), capture_output=True)
        if not result.returncode:
            return result.stdout
    return b""


def make_seeds():
    """Yields the reader, the settings and the input of each."""
    modules = [*test_files(".ll"), *compile_tests()]
    pieces = [piece for module in modules for piece in cut_module(module)]
    for number, text in enumerate(novel([*pieces, *(module for module in modules if len(module) < 1500)], 3)):
        settings = f"machine={machine_for(text, number)} {ROUTES[number % len(ROUTES)]}"
        yield "text", settings, text.encode()
        if (number % 3 == 0 or "!DI" in text) and (bitcode := assemble(text, number // 3)):
            yield "bitcode", settings, bitcode
    for number, text in enumerate([*operations("i32"), *operations("float"), *operations("ptr")]):
        yield "text", f"machine={machine_for(text, number)} {ROUTES[number % len(ROUTES)]}", text.encode()
    for text, (number, route) in itertools.product(dense_modules(), enumerate(ROUTES)):
        yield "text", f"machine={ANY_MACHINE[number]} {route}", text.encode()
        if bitcode := assemble(text, 1):
            yield "bitcode", f"machine={ANY_MACHINE[number]} {route}", bitcode
    old = subprocess.run(["clang-14", "-g", "-O1", "-c", "-emit-llvm", TESTS / "debug/moved.c", "-o", "-"],
                         capture_output=True, check=True)
    yield "bitcode", ROUTES[0], old.stdout  # With typed pointers.

    statements = {(machine_for(module, 0), text) for module in modules for text in describe_statements(module)}
    for number, (machine, text) in enumerate(sorted(statements)):
        if len(text) < 400:
            yield "assembly", f"machine={machine} {ROUTES[number % len(ROUTES)]}", text.encode()
    for machine, constraint in itertools.product(TRIPLES, "rlfv"):
        yield "assembly", f"machine={machine} O=0", f'={constraint} i32\n0 i32\nr i64\n"op $0, $2\n'.encode()

    for number, text in enumerate(novel((piece for text in test_files(".hlsl") for piece in cut_shader(text)), 4)):
        machine = ["dxil", "nvptx", "dxil", "host"][0 if "Texture" in text else number % 4]
        yield "hlsl", f"machine={machine} profile=cs_6_6 enable-16bit-types={int('16_t' in text)}", text.encode()
