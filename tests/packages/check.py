"""Pack a finished build, unpack it outside the checkout, and use it as its users would."""

import argparse
import re
import shlex
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from adopters import HOST_PROJECT, ROOT, check_examples, check_filter, check_tiny, cmake, run, run_checks  # noqa: E402

SIZE_LIMIT = 5_000_000
DEBUGGER_SYMBOLS = {"__jit_debug_register_code", "__jit_debug_descriptor"}


class Packages:
    def __init__(self, build, scratch):
        self.build, self.scratch = build, scratch
        run("cpack", "-B", scratch / "packages", cwd=build)
        [self.deb], [self.tarball] = scratch.glob("packages/*.deb"), scratch.glob("packages/*.tar.gz")
        run("dpkg-deb", "-x", self.deb, scratch / "deb")
        self.prefix = scratch / "deb/usr"
        [self.shared] = self.prefix.rglob("libweft.so")
        self.libraries = self.shared.parent
        self.examples = self.prefix / "share/doc/weft/examples"


def symbols(path, *options):
    return set(re.findall(r"^\w+ \w (\S+)$", run("nm", "--defined-only", *options, path), re.MULTILINE))


def dynamic_entries(path, tag):
    return set(re.findall(rf"\({tag}\).*\[(.*)\]", run("readelf", "-d", path)))


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def exports_are_the_header(packages):
    header = run("cc", "-E", packages.prefix / "include/weft/weft.h")
    declared = set(re.findall(r"\b(weft_\w+)\(", header))
    assert "weft_jit_lookup" in declared
    for found in symbols(packages.shared, "-D"), symbols(packages.libraries / "libweft.a", "-g"):
        assert found == declared, found ^ declared
    llvm_names = symbols(packages.libraries / "libweft-llvm-c.so", "-D")
    assert llvm_names and all(name.startswith("LLVM") for name in llvm_names), llvm_names


def needs_only_the_c_library(packages):
    assert dynamic_entries(packages.shared, "SONAME") == {"libweft.so.0"}
    for path in packages.shared, packages.libraries / "libweft-llvm-c.so", packages.prefix / "bin/weft":
        needed = dynamic_entries(path, "NEEDED")
        assert needed and all(re.match(r"lib(c|m|dl|pthread)\.|ld-linux", name) for name in needed), needed
        assert not dynamic_entries(path, "RUNPATH")
        assert symbols(path) == DEBUGGER_SYMBOLS, f"{path} is not stripped down to what a debugger needs"
        assert "__jit_debug_descriptor" in symbols(path, "-g"), "gdb 15 would not find it"


def library_is_small(packages):
    size = packages.shared.stat().st_size
    print(f"libweft.so has {size:,} bytes")
    assert size < SIZE_LIMIT, "is this not a Release build?"


def deb_describes_itself(packages):
    def field(name):
        return run("dpkg-deb", "--field", packages.deb, name).strip()

    assert field("Package") == "weft" and field("Version") in run(packages.prefix / "bin/weft", "--version").split()
    assert re.fullmatch(r"libc6 \(>= [\d.]+\)", field("Depends")), field("Depends")
    assert "clang" in field("Recommends")
    assert all(" root/root " in line for line in run("dpkg-deb", "-c", packages.deb).splitlines())
    assert not [path for path in packages.prefix.rglob("*") if not path.exists()], "a link leads nowhere"


def commands_have_their_names(packages):
    prefix, folder = packages.prefix, packages.scratch
    assert files_under(prefix / "bin") == {"weft", "weft-cc", "weft-c++"}
    primes = packages.examples / "primes.ll"
    run(prefix / "libexec/weft/opt", "-O2", primes, "-o", folder / "primes.bc")
    run(prefix / "libexec/weft/llc", "-relocation-model=pic", "-filetype=obj", "primes.bc", cwd=folder)
    run(prefix / "bin/weft-cc", "primes.o", "-o", "primes", cwd=folder)
    for command in [folder / "primes"], [prefix / "libexec/weft/lli", primes]:
        assert run(*command, cwd=folder) == "78498 primes below a million.\n"


def examples_build_with_cmake(packages):
    check_examples(packages.examples, packages.scratch / "examples", f"-DCMAKE_PREFIX_PATH={packages.prefix}")
    assert "libweft.so.0" in dynamic_entries(packages.scratch / "examples/build/tiny/tiny", "NEEDED")


def gdb_sees_code_through_the_stripped_library(packages):
    tiny = packages.scratch / "examples/build/tiny/tiny"
    output = run("gdb", "-batch", "-nx", "-ex", "set breakpoint pending on", "-ex", "break program", "-ex", "run",
                 "--args", tiny, packages.examples / "tiny/numbers.tiny")
    assert re.search(r"^Breakpoint 1, .*\bprogram\b", output, re.MULTILINE), output


def examples_build_with_pkg_config(packages):
    def build(name, pkg_config_options, cc_options):
        flags = run("pkg-config", "--cflags", "--libs", *pkg_config_options, "weft",
                    PKG_CONFIG_LIBDIR=packages.libraries / "pkgconfig")
        program = packages.scratch / name
        run("cc", *cc_options, packages.examples / name / f"{name}.c", *shlex.split(flags), "-o", program)
        return program

    check_filter(build("filter", [], []), LD_LIBRARY_PATH=packages.libraries)
    check_tiny(build("tiny", ["--static"], ["-static"]))


def tarball_serves_a_host_with_clashing_names(packages):
    prefix, build = packages.scratch / "a prefix", packages.scratch / "host"
    prefix.mkdir()
    run("tar", "-xf", packages.tarball, "-C", prefix, "--strip-components=1")
    cmake(HOST_PROJECT, build, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run(build / "host_static") == run(build / "host_shared") == "42 1 0\n"


def install_obeys_destdir_and_holds_no_paths(packages):
    staged = packages.scratch / "staged"
    # With a component it leaves the manifest of a real installation alone.
    run("cmake", "--install", packages.build, "--prefix", "/opt/weft", "--component", "Unspecified", DESTDIR=staged)
    packed = {line.partition("/")[2] for line in run("tar", "-tf", packages.tarball).splitlines() if line[-1] != "/"}
    assert files_under(staged) == {f"opt/weft/{name}" for name in packed}
    descriptions = [*staged.rglob("*.pc"), *staged.rglob("*.cmake")]
    assert len(descriptions) >= 4
    for path in descriptions:
        assert not any(str(place) in path.read_text() for place in (ROOT, packages.build, "/opt/weft", "/usr/local"))


CHECKS = [exports_are_the_header, needs_only_the_c_library, library_is_small, deb_describes_itself,
          commands_have_their_names, examples_build_with_cmake, gdb_sees_code_through_the_stripped_library,
          examples_build_with_pkg_config, tarball_serves_a_host_with_clashing_names,
          install_obeys_destdir_and_holds_no_paths]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=ROOT / "build/weft", help="in a Release build with all back ends")
    build = parser.parse_args().weft.resolve().parent
    with tempfile.TemporaryDirectory(prefix="weft-packages-") as scratch:
        return run_checks(CHECKS, Packages(build, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
