"""Runs each command under each mishap. A limit on the size of files stands for the full disk."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

WEFT, INPUTS = sys.argv[1], Path(__file__).resolve().parent
OUT, SCRATCH, OLDER = Path("out"), Path("scratch"), b"older\n" * 200
ENVIRONMENT = {**os.environ, "TMPDIR": str(SCRATCH.absolute())}
ENVIRONMENT["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0:allocator_may_return_null=1"
MIXED, SHADER = INPUTS / "mixed.ll", INPUTS / "shader.hlsl"


def start(*arguments, limit=None, environment=None, **streams):
    def prepare():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    if limit:  # A build for `make coverage` would damage its counts. This folder cannot be made.
        environment = {"GCOV_PREFIX": "large.c/counts"}
    for name in "abc":
        (OUT / name).write_bytes(OLDER)
    return subprocess.Popen([WEFT, *arguments], env=ENVIRONMENT | (environment or {}), preexec_fn=prepare,
                            start_new_session=True, stderr=subprocess.PIPE, pipesize=65536, **streams)


def expect(child, status, message=""):
    text = child.communicate(timeout=120)[1].decode()
    assert child.returncode == status and message in text, (child.args, child.returncode, text)
    assert {path.name: path.read_bytes() for path in OUT.iterdir()} == dict.fromkeys("abc", OLDER), child.args
    assert not list(SCRATCH.iterdir()), child.args


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


def full_disk():
    for room, *arguments in [
        (600, MIXED, "-O0", "-pass-remarks-output=out/b", "-o", "out/a"),
        (600, MIXED, "-o", "out/new"),
        (600, "opt", MIXED, "-o", "out/a"),
        (600, "llc", MIXED, "-o", "out/a"),
        (6000, "dxc", "-T", "cs_6_0", SHADER, "-Fo", "out/a", "-Fc", "out/b", "-Fh", "out/c"),
        (100, "dxc", "-P", SHADER, "-Fi", "out/a"),
        (600, "run", SHADER, "--groups", "1", "--bind", "u0=out/a"),
        (10, "assembly.ll", "-o", "out/a"),
        (100000, "cc", "-c", "large.c", "-MD", "-MF", "out/b", "-o", "out/a"),
        (100000, "cc", "-c", "-xc", "large.c", "-MD", "-MF", "out/b", "-o", "out/a"),
    ]:
        expect(start(*arguments, limit=(resource.RLIMIT_FSIZE, room)), 1, "cannot write the output: File too large")
    # Here it is the assembler that runs out of room.
    for arguments in ["assembly.ll"], ["cc", "-c", "-fno-integrated-as", "large.c"]:
        expect(start(*arguments, "-o", "out/a", limit=(resource.RLIMIT_FSIZE, 100000)), 1, "error: ")
    child = start("opt", "-S", MIXED, limit=(resource.RLIMIT_FSIZE, len(OLDER) + 100),
                  stdout=os.open(OUT / "a", os.O_WRONLY | os.O_APPEND))
    expect(child, 1, "<stdout>: error: cannot write the output")


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    for arguments in ([MIXED, "-pass-remarks-output=out/b", "-o", "-"],
                      ["dxc", "-T", "cs_6_0", SHADER, "-Fo", "out/a", "-Fc", "-"],
                      ["cc", "-c", "large.c", "-MD", "-MF", "-", "-o", "out/a"]):
        expect(start(*arguments, stdout=writing), -signal.SIGPIPE)
    expect(start("dxc", "--help", stdout=writing, restore_signals=False), 1, "Broken pipe")


def slow_pipe():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    child = start("large.ll", "-o", "-", stdout=writing)
    os.close(writing)
    os.read(reading, 1)
    time.sleep(0.05)
    with open(reading, "rb") as pipe:
        assert len(pipe.read()) > 300000
    expect(child, 0)


def kills():
    stalls = script("stalls", "echo; exec sleep 100")
    for number in signal.SIGKILL, signal.SIGTERM:
        # The remarks have been written by the time that the object fills the pipe.
        for arguments in ["large.ll", "-pass-remarks-output=out/b", "-o", "-"], ["assembly.ll", "-o", "out/a"]:
            child = start(*arguments, environment={"WEFT_AS": stalls}, stdout=subprocess.PIPE)
            child.stdout.read(1)
            os.killpg(child.pid, number)
            expect(child, -number)


def crashes():
    child = start("llc", "long.ll", "-print-after=allocate", "-o", "out/a")
    child.stderr.read(1)
    child.send_signal(signal.SIGSEGV)
    expect(child, -signal.SIGSEGV, "weft: error: a fault in weft itself: in the pass 'allocate', on the function "
           "'long': crashed with SIGSEGV\nweft: note: please report this")
    child = start("assembly.ll", "-o", "out/a", environment={"WEFT_AS": script("crashes", "kill -SEGV $PPID")})
    expect(child, -signal.SIGSEGV, "crashed with SIGSEGV")
    child = start("lli", "crashing.ll")
    assert child.communicate()[1] == b"" and child.returncode == -signal.SIGSEGV, "a program's crash is its own"


def no_memory():
    if b"__asan_report_load" in Path(WEFT).read_bytes():  # It cannot start within a limit.
        options = ENVIRONMENT["ASAN_OPTIONS"] + ":max_allocation_size_mb=64"
        expect(start("huge.ll", "-o", "out/a", environment={"ASAN_OPTIONS": options}), 1, "error: out of memory")
        return
    for megabytes in 24, 40, 64:
        for arguments in ["huge.ll"], ["-j2", "huge.ll"], ["llc", "-filetype=obj", "huge.ll"]:
            child = start(*arguments, "-o", "out/a", limit=(resource.RLIMIT_AS, megabytes << 20))
            expect(child, 1, "huge.ll: error: out of memory")


OUT.mkdir()
SCRATCH.mkdir()
Path("large.c").write_text('__attribute__((section(".data"))) char large[300000];')
Path("large.ll").write_text('@large = global [300000 x i8] zeroinitializer, section ".data"')
Path("huge.ll").write_text('@huge = global [100000000 x i8] zeroinitializer, section ".data"')
Path("assembly.ll").write_text('module asm ".fill 300000, 1, 1"')
Path("long.ll").write_text("define void @long(ptr %p) {\n" + "store volatile i32 0, ptr %p\n" * 6000 + "ret void\n}")
Path("crashing.ll").write_text("declare i32 @raise(i32)\ndefine i32 @main() {\ncall i32 @raise(i32 11)\nret i32 0\n}")
for check in full_disk, closed_pipe, slow_pipe, kills, crashes, no_memory:
    check()
