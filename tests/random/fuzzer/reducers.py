"""Runs llvm-reduce or C-Vise, with a function of this process as their test."""

import os
import select
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

# None changes a signature, which the callers depend on.
LLVM_PASSES = ("functions,global-variables,simplify-conditionals-true,simplify-conditionals-false,basic-blocks,"
               "simplify-cfg,instructions,operands-skip,operands-zero,operands-one,instruction-flags,attributes")
COMMANDS = {"llvm-reduce": ["llvm-reduce-22", f"--delta-passes={LLVM_PASSES}", "--test=./test", "--in-place"],
            "cvise": ["cvise", "--n=1", "--tidy", "--timeout=3600", "./test"]}


def cpu_seconds():
    return sum(os.times()[:4])


def reduce_text(reducer, text, suffix, is_interesting, seconds):
    """Ends when the reducer does, or the test has had its CPU time. The test keeps what it accepts."""
    if seconds <= 0:
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        candidate, script, questions, answers = (folder / name for name in (f"case{suffix}", "test", "asks", "answers"))
        candidate.write_text(text)
        # A script that asks through a pipe spares each try the start of Python. C-Vise names no file.
        script.write_text(f'#!/bin/sh\nrealpath "${{1:-{candidate.name}}}" > {shlex.quote(str(questions))}\n'
                          f'read status < {shlex.quote(str(answers))}\nexit "$status"\n')
        script.chmod(0o755)
        for path in (questions, answers):
            os.mkfifo(path)
        with open(questions, "r+b", 0) as asked, open(answers, "r+b", 0) as answered, open(folder / "log", "w") as log:
            child = subprocess.Popen([*COMMANDS[reducer], candidate.name], cwd=folder, stdin=subprocess.DEVNULL,
                                     stdout=log,
                                     stderr=log, start_new_session=True, env={**os.environ, "TMPDIR": scratch})
            cpu_limit, deadline = cpu_seconds() + seconds, time.monotonic() + 10 * seconds
            try:
                while child.poll() is None and cpu_seconds() < cpu_limit and time.monotonic() < deadline:
                    if select.select([asked], [], [], 0.2)[0]:
                        path = Path(os.fsdecode(asked.readline().rstrip(b"\n")))
                        answered.write(b"0\n" if is_interesting(path.read_text()) else b"1\n")
                if child.poll():
                    print(f"{reducer} failed: {(folder / 'log').read_text()[-1000:]}", flush=True)
            finally:
                if child.poll() is None:
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
