"""Configures lit: which files are tests, the tools they call and the features of the host."""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

config, lit_config = globals()["config"], globals()["lit_config"]
TESTS = Path(__file__).resolve().parent
LLVM_BIN = Path("/usr/lib/llvm-22/bin")
TOOLS_BIN = TESTS.parent / "build/tools/bin"
sys.path.append(str(TESTS / "support"))

weft = Path(lit_config.params.get("weft") or os.environ.get("WEFT") or TESTS.parent / "build/weft").absolute()
if not shutil.which(weft):
    lit_config.fatal(f"no weft at {weft}: build it, or pass -Dweft=PATH")

config.name = "weft"
lit_format, machines = importlib.import_module("lit_format"), importlib.import_module("machines")
config.test_format = lit_format.WeftTest(execute_external=True)
config.suffixes = [".ll", ".c", ".cpp", ".cu", ".rs", ".test"]
config.excludes = ["Inputs", "support", "programs", "scaling", "random", "fuzz", "ptx", "cuda", "shaders", "adoption",
                   "selection", *(path.name for path in TESTS.rglob("*_test.c"))]
config.test_source_root = str(TESTS)
config.test_exec_root = str(weft.parent / "lit")
config.available_features |= {"target-x86-64", *(f"host-{name}" for name in machines.host_features())}
config.available_features |= {f"runs-{cpu}" for cpu in machines.AVX512_CPUS if machines.X86(cpu).can_run()}

config.environment["PATH"] = os.pathsep.join([str(LLVM_BIN), str(TOOLS_BIN), os.environ["PATH"]])
for name in ("HOME", "RUSTUP_HOME", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "WITH_AVX512", "BOCHS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

check_run, check_ptx = (shlex.join([sys.executable, str(TESTS / "support" / name), f"--weft={weft}"])
                        + " --scratch=%t.d" for name in ("check_run.py", "check_ptx.py"))
# Without libdevice, only the tests that need it fail.
libdevice = subprocess.run([TESTS.parent / "scripts/find-libdevice"], stdout=subprocess.PIPE, text=True,
                           env={**os.environ, "PATH": config.environment["PATH"]}).stdout.strip()
# A program that links the library needs the build's own compiler and flags, which may ask for sanitizers.
cache = weft.parent / "CMakeCache.txt"
settings = dict(re.findall(r"^(\w+):\w+=(.*)", cache.read_text() if cache.exists() else "", re.MULTILINE))
host_cc = [settings.get("CMAKE_C_COMPILER", "cc"), *settings.get("CMAKE_C_COMPILER_ARG1", "").split(),
           *shlex.split(settings.get("CMAKE_C_FLAGS", "")), f"-I{TESTS.parent}/include"]
config.substitutions += [
    ("%host_cc", shlex.join(host_cc)),
    *lit_format.substitutions(machines.X86()),
    ("%check_ptx", check_ptx),
    ("%libdevice", shlex.quote(libdevice or "libdevice.10.bc")),
    ("%check", check_run),
    ("%weft", shlex.quote(str(weft))),
    ("%build", shlex.quote(str(weft.parent))),
    ("%root", shlex.quote(str(TESTS.parent))),
    ("%python", shlex.quote(sys.executable)),
]
config.recursiveExpansionLimit = 3
