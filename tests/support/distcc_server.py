"""distcc_server.py WEFT COMMAND...: runs the command with a distccd of its own on 127.0.0.1, which serves only WEFT."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ADDRESS = "127.0.0.1"


@dataclass
class Server:
    environment: dict  # For clients. They may not fall back on compiling locally.
    log: Path

    def compiled_count(self):
        return self.log.read_text().count("COMPILE_OK")


def free_port():
    with socket.socket() as probe:
        probe.bind((ADDRESS, 0))
        return probe.getsockname()[1]


def wait_until_listening(daemon, log):
    deadline = time.monotonic() + 60
    while "listening on" not in log.read_text():
        if daemon.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"distccd did not start:\n{log.read_text()}")
        time.sleep(0.02)


@contextmanager
def distcc_server(weft, jobs=2):
    """distccd does not stay root, so it gets a copy of weft that anyone can run."""
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        compilers = [folder / each for each in ("weft", "weft-cc", "weft-c++")]
        shutil.copyfile(weft, compilers[0])
        for link in compilers[1:]:
            link.symlink_to("weft")
        commands, log = folder / "commands", folder / "log"
        commands.write_text("".join(f"{each}\n" for each in compilers))
        for path in (folder, compilers[0], commands):
            path.chmod(0o755)
        with log.open("w") as output:
            daemon = subprocess.Popen(
                ["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level=info", f"--jobs={jobs}",
                 f"--listen={ADDRESS}", f"--allow={ADDRESS}/32", f"--port={port}",
                 *(["--user=nobody"] if os.geteuid() == 0 else [])],
                env={**os.environ, "DISTCC_CMDLIST": str(commands), "TMPDIR": "/tmp"}, stdout=output, stderr=output,
                start_new_session=True)
        try:
            wait_until_listening(daemon, log)
            yield Server({"DISTCC_HOSTS": f"{ADDRESS}:{port}/{jobs}", "DISTCC_FALLBACK": "0",
                          "DISTCC_DIR": str(folder)}, log)
        finally:
            daemon.terminate()
            daemon.wait()


def main():
    with distcc_server(sys.argv[1]) as server:
        status = subprocess.run(sys.argv[2:], env={**os.environ, **server.environment}).returncode
        time.sleep(0.2)  # It logs a job after answering.
        print(server.log.read_text() if status else f"distccd compiled {server.compiled_count()} files")
    return status


if __name__ == "__main__":
    sys.exit(main())
