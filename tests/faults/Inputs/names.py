"""Gives awkward names to everything that has one, and sees what other tools make of them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))
import hexagon_tools  # noqa: E402
import machines  # noqa: E402

WEFT = sys.argv[1]
# These can be global in assembly text.
SPELLABLE = [b"a%sb" % bytes([byte]) for byte in b" \t!#$%&'()*+-./:<=>?[]^`{|}~\x7f\xff"] + [
    b"a/*b", b"a//b", b" a", b"$", b"$1", b"1", b"1f", b".1", b"..", b"(a", b"*a", b"-a", b"#a", b"{a", b":lo12:a",
    b"a%s%n", b"caf\xc3\xa9", b"\xc3", b".byte", b"rax", b"RIP", b"offset", b"byte", b"x0", b"W1", b"sp", b"lr",
    b"xzr", b"v0.4s", b"z0", b"p0", b"za", b"nzcv", b"lsl", b"r0", b"r1:0", b"p0.new", b"if", b"debug_info", b"null"]
# So can these, unless x86-64 needs a suffix such as @GOTPCREL.
WITHOUT_SUFFIX = [b"a,b", b"a; .error", b"a@b"]
# These can only be local there.
UNSPELLABLE = [b'a"b', b'a"\n.error\n"', b"a\n.error", b"a\r\nb", b"a\\", b"%r1", b"%rax", b".", b".text", b".data",
               b"a@PLT", b".sizeof.a", b"L0\1", b".Lblock0_0", b".L.a", b"weft.escaped.a$22b"]
ALL = SPELLABLE + WITHOUT_SUFFIX + UNSPELLABLE


def run(*command, status=0):
    result = subprocess.run(command, capture_output=True, timeout=120)
    assert result.returncode == status, (command, result.returncode, result.stderr[:2000])
    return result.stderr if status else result.stdout


def quoted(name):
    return '"' + "".join(f"\\{byte:02X}" for byte in name) + '"'


def write(path, lines):
    Path(path).write_text("\n".join(lines) + "\n")
    return path


def program(role, names, has_threads=False):
    """Each name holds its number, which `main` reaches directly and by its address. It returns 0 if they agree."""
    lines, body = [], ["%sum0 = add i32 0, 0"]
    for i, (name, linkage) in enumerate(names):
        symbol, get = f"@{quoted(name)}", "call i32 {}()" if role == "function" else "load volatile i32, ptr {}"
        place = ""
        if name in SPELLABLE and linkage == "weak_odr":
            lines.append(f"${quoted(name)} = comdat any")
            place = f"section {quoted(b'in' + name)}{',' * (role != 'function')} comdat"
        if role == "function":
            lines.append(f"define {linkage} i32 {symbol}() {place} !dbg !{10 + i} {{ ret i32 {i}, "
                         f"!dbg !DILocation(line: 1, scope: !{10 + i}) }}")
        else:
            kind = "thread_local" if has_threads and linkage != "hidden" and i % 3 == 0 else ""
            lines.append(f"{symbol} = {linkage} {kind} global i32 {i}{', ' * bool(place)}{place}")
        lines.append(f"!{10 + i} = distinct !DISubprogram(name: {quoted(name)}, linkageName: {quoted(name)}, file: "
                     f"!DIFile(filename: {quoted(name)}, directory: {quoted(b'/' + name)}), line: 1, type: !2, "
                     "unit: !0, spFlags: DISPFlagDefinition)")
        body += [f"store volatile ptr {symbol}, ptr @slot", f"%address{i} = load volatile ptr, ptr @slot",
                 f"%a{i} = {get.format(symbol)}", f"%b{i} = {get.format(f'%address{i}')}",
                 f"%c{i} = add i32 %a{i}, %b{i}", f"%d{i} = xor i32 %c{i}, {2 * i}",
                 f"%sum{i + 1} = or i32 %sum{i}, %d{i}"]
    return write("program.ll", [
        f"source_filename = {quoted(b''.join(ALL))}", *lines, "@slot = global ptr null", "define i32 @main() {", *body,
        f"%wrong = icmp ne i32 %sum{len(names)}, 0", "%status = zext i1 %wrong to i32", "ret i32 %status", "}",
        "!llvm.dbg.cu = !{!0}", "!llvm.module.flags = !{!1}", '!1 = !{i32 2, !"Debug Info Version", i32 3}',
        f"!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !DIFile(filename: {quoted(UNSPELLABLE[1])}, "
        'directory: "/"), emissionKind: FullDebug)', "!2 = !DISubroutineType(types: !{null})"])


def global_symbols(path):
    return run("llvm-nm-22", "-g", "--defined-only", "-j", path)


def assembly_runs(machine, assemblers, flags=()):
    is_hexagon = isinstance(machine, machines.Hexagon)
    for role in "function", "variable":
        names = [(name, "private" if name == b"debug_info" else "weak_odr") for name in SPELLABLE]
        names += [(name, "hidden") for name in WITHOUT_SUFFIX if b"@" not in name] + [(b"a@b", "internal")]
        names += [(name, ("internal", "private")[(i + len(role)) % 3 == 0]) for i, name in enumerate(UNSPELLABLE)]
        compile_it = [WEFT, "-O0", *machine.llvm_flags, *flags, program(role, names, not is_hexagon and not flags)]
        run(*compile_it, "-function-sections", "-data-sections", "-S", "-o", "program.s")
        run(*compile_it, "-o", "direct.o")
        expected = global_symbols("direct.o")
        for i, assembler in enumerate(assemblers):
            run(*assembler, "program.s", "-o", f"{i}.o")
            assert global_symbols(f"{i}.o") == expected, assembler
        if not isinstance(machine, machines.X86) or machine.can_run():
            machine.link("0.o", "-o", "program")
            machine.run(Path("program").absolute())


def refused(text, cause, *flags):
    write("refused.ll", ["", text])
    error = run(WEFT, "-O0", "-mtriple=x86_64-linux", "-S", "refused.ll", "-o", "refused.s", *flags, status=1)
    assert re.match(rb"refused.ll:2:\d+: error: " + cause + rb"[^\n]*\n[^\n]*\n *\^\n$", error), (text, error)


def refusals():
    cause = b"assembly text cannot hold"
    for name in [*UNSPELLABLE, b".Lmine", b".note.GNU-stack"]:
        refused(f"@{quoted(name)} = global i32 1", cause)
    for name in [*WITHOUT_SUFFIX, b".Lmine", b".text"]:
        refused(f"@{quoted(name)} = external global i32  define ptr @f() {{ ret ptr @{quoted(name)} }}", cause)
    refused('@a = global i32 1, section "a\\0A.error"', cause)
    refused('@a = global i32 1, section "a"', cause)
    refused('$"a\\22" = comdat any  @a = global i32 1, comdat($"a\\22")', cause)
    for name in b"%r1", b"a\n.error", b"WARP_SZ":
        refused(f"@{quoted(name)} = global i32 1", b"PTX cannot spell", "-mtriple=nvptx64")


def ptx():
    for role in "function", "variable":
        source = program(role, [(name, "internal") for name in ALL])
        run(WEFT, "-O0", "-mtriple=nvptx64", "-mcpu=sm_90", source, "-o", "program.ptx")
        run("ptxas", "-arch=sm_90", "-O0", "-c", "program.ptx", "-o", "program.cubin")
        assert len(set(re.findall(rb"^\.(?:func|global) .*", Path("program.ptx").read_bytes(), re.M))) >= len(ALL)


def llvm_formats_and_remarks():
    source = program("function", [(name, "weak_odr") for name in ALL])
    run("llvm-as-22", source, "-o", "theirs.bc")
    run(WEFT, "opt", "-S", "theirs.bc", "-o", "ours.ll")
    run("llvm-as-22", "ours.ll", "-o", "printed.bc")
    run(WEFT, "opt", source, "-o", "ours.bc")
    assert global_symbols("theirs.bc") == global_symbols("printed.bc") == global_symbols("ours.bc")

    loop = "br label %loop  loop: %c = load volatile i1, ptr %p  br i1 %c, label %loop, label %end  end: ret void"
    write("remarks.ll", [f"define void @{quoted(name)}(ptr %p) {{ {loop} }}" for name in ALL])
    lines = subprocess.run([WEFT, "remarks.ll", "-pass-remarks-missed=.", "-pass-remarks-output=remarks.yaml"],
                           capture_output=True, check=True).stderr.split(b"\n")[:-1]
    assert len(lines) == len(ALL) and all(line.startswith(b"remarks.ll: remark: ") for line in lines), lines
    yaml.SafeLoader.add_multi_constructor("!", lambda loader, tag, node: loader.construct_mapping(node, deep=True))
    found = [remark["Function"] for remark in yaml.safe_load_all(Path("remarks.yaml").read_bytes())]
    # A byte that is not UTF-8 comes back as the character of that number.
    expected = [re.sub("[\udc80-\udcff]", lambda odd: chr(ord(odd[0]) - 0xdc00), os.fsdecode(name)) for name in ALL]
    assert set(found) == set(expected), ascii(found)


def files():
    name = os.fsdecode(b"a \"b\" 'c' %s%% $HOME $(touch ran) `touch ran`; \\ \xff\r\nd")
    Path(name + ".c").write_text("int main(void) { return 0; }")
    run(WEFT, "cc", "-c", "-g", "-MD", name + ".c")
    run(WEFT, "cc", "-g", "-MD", "-fno-integrated-as", name + ".c", "-o", name + ".out")
    run(f"./{name}.out")
    assert {path.name for path in Path().glob("a *")} == {name + end for end in (".c", ".o", ".d", ".out")}
    # clang's driver warns that this one is unused, on lines like those of its jobs.
    unused = 'x\n "touch" "ran"\n.o'
    Path(unused).touch()
    run(WEFT, "cc", "-c", name + ".c", unused, status=1)
    assert not Path("ran").exists()
    Path(name + ".ll").write_text("nonsense")
    assert run(WEFT, name + ".ll", status=1).split(b"\n")[0].count(b"d.ll:1:1: error: ") == 1


def dxil_listing():
    name = quoted(UNSPELLABLE[1])
    write("shader.ll", ['target triple = "dxil-pc-shadermodel6.0-compute"', f"define void @{name}() #0 {{ ret void }}",
                        'attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }'])
    listing = run(WEFT, "-S", "shader.ll", "-o", "-")
    assert b".error" in listing and not re.search(rb"^\.error", listing, re.M), listing


def llvm_mc(machine):
    return ["llvm-mc-22", f"-triple={machine.triple}", "-filetype=obj"]


for cpu in machines.X86(), machines.AArch64():
    assembly_runs(cpu, [[cpu.assembler], llvm_mc(cpu)])
assembly_runs(machines.X86(), [[machines.X86().assembler], llvm_mc(machines.X86())], ["-x86-asm-syntax=intel"])
assembly_runs(machines.Hexagon(), [hexagon_tools.ASSEMBLER], ["-relocation-model=static"])
for check in refusals, ptx, llvm_formats_and_remarks, files, dxil_listing:
    check()
