"""Fuzz each reader for so many seconds of CPU time, and minimize what is found. `make fuzz-readers` runs this."""

import argparse
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import seeds

READERS = ["text", "bitcode", "hlsl", "assembly"]
ENVIRONMENT = {
    **os.environ,
    # The harness looks for leaks itself, after each case. Memory that is refused here is reported as exhausted.
    "ASAN_OPTIONS": "halt_on_error=0:detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=600:"
                    "quarantine_size_mb=16:malloc_context_size=0:allow_user_segv_handler=1",
    "UBSAN_OPTIONS": "print_stacktrace=1:print_summary=1:report_error_type=1",
    "ASAN_SYMBOLIZER_PATH": "/usr/lib/llvm-22/bin/llvm-symbolizer",
}
FLAGS = ["-max_len=16000", "-len_control=0", "-rss_limit_mb=4000", "-malloc_limit_mb=1000000", "-detect_leaks=0",
         "-handle_segv=0", "-handle_bus=0", "-handle_fpe=0", "-handle_ill=0"]


def write_seeds(build):
    for number, (reader, settings, body) in enumerate(seeds.make_seeds()):
        folder = build / "corpus" / reader
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"seed-{number}").write_bytes(f";! reader={reader} {settings}\n".encode() + body)


def run_for(seconds, command, environment, log):
    """At the limit, the kernel sends the signal that the harness takes as a request to stop."""
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 60))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with log.open("w") as file:
        return subprocess.call(command, env={**ENVIRONMENT, **environment}, stderr=file, preexec_fn=limit)


def fuzz(build, reader, seconds, seed):
    findings, log = build / "findings" / reader, build / f"{reader}.log"
    findings.mkdir(parents=True, exist_ok=True)
    for old in findings.iterdir():  # They are tried again, and come back if they still fail.
        old.rename(build / "corpus" / reader / f"found-{old.stat().st_mtime_ns}")
    status = run_for(seconds, [build / "fuzz_readers", *FLAGS, f"-seed={seed}", "-mutate_depth=3", "-reload=0",
                               "-entropic_scale_per_exec_time=1", f"-artifact_prefix={findings}/",
                               build / "corpus" / reader],
                     {"WEFT_FINDINGS": str(findings), "WEFT_DICTIONARY": seeds.dictionary(reader)}, log)
    reports = re.findall(r"^(?:FINDING|OUTCOMES) (.*)", log.read_text(errors="replace"), re.M)
    print("\n".join(f"{reader}: {line}" for line in reports), flush=True)
    if status:
        print(f"{reader}: the fuzzer stopped early, with the status {status}; see {log}")
    return sorted(findings.iterdir()), status == 0


def minimize(build, finding, seconds):
    """libFuzzer writes each smaller case over the last."""
    smaller = build / "smaller"
    while seconds > 0:
        smaller.unlink(missing_ok=True)
        start = os.times()
        run_for(max(round(seconds), 1), [build / "fuzz_readers", *FLAGS, "-minimize_crash_internal_step=1", "-runs=300",
                                         "-mutate_depth=2", f"-exact_artifact_path={smaller}", finding],
                {"WEFT_SOUGHT": finding.name}, build / "minimize.log")
        if not smaller.exists():
            return
        smaller.replace(finding)
        seconds -= os.times().children_user - start.children_user


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=60, help="for each reader")
    parser.add_argument("--minimize", type=int, default=20, help="the seconds for each finding")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("readers", nargs="*", default=READERS)
    options = parser.parse_args()
    build = options.build.resolve()
    if not (build / "corpus").exists():
        write_seeds(build)
    is_clean = True
    for reader in options.readers:
        findings, has_finished = fuzz(build, reader, options.seconds, options.seed)
        is_clean &= has_finished and not findings
        for finding in findings:
            minimize(build, finding, options.minimize)
            print(f"FOUND {finding}")
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
