"""Runs a case as DXIL, on the CPU's lanes and as PTX, and compares each result with its model."""

import re
import shutil
import struct
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "support"))
import harness  # noqa: E402
import machines  # noqa: E402
from case import WARP_SIZE  # noqa: E402
from harness import Failure, run  # noqa: E402
from nvptx import Gpu  # noqa: E402

WAYS = ("dxil", "cpu", "ptx")
TIMEOUT = 60


def bitcode_of(container):
    (count,) = struct.unpack_from("<I", container, 28)
    for part in struct.unpack_from(f"<{count}I", container, 32):
        if container[part:part + 4] == b"DXIL":
            offset, size = struct.unpack_from("<II", container, part + 24)
            return container[part + 16 + offset:][:size]
    raise Failure("the container has no DXIL part")


def cpu_settings():
    """The flags of each run on the CPU, and the wave size that it prefers. The first takes every default."""
    features = machines.host_features()
    levels = [level for level in machines.X86_CPUS if level in features] or ["generic"]
    return [(["-j2"], None), ([f"-mcpu={levels[0]}", "-j1"], 4), ([f"-mcpu={levels[len(levels) // 2]}", "-j2"], 32),
            (["-O0", "-j1"], 16)]


class Runner:
    """Works in `folder`. The runtime and the interpreter lie beside weft."""

    def __init__(self, weft, case, folder):
        self.weft, self.case, self.folder = weft, case, folder
        options = [word for pair in case.options.items() for word in pair if word is not None]
        self.source_flags = ["-T", case.profile, "-E", case.entry, *options, case.source]
        self.known_bindings = {}

    def choose_wave_size(self, preferred):
        sizes = self.case.wave_sizes
        return preferred if not sizes or preferred in sizes else sizes[0]

    def write_files(self, wave_size):
        """Returns each binding with its file."""
        key = wave_size if self.case.wave_sizes else None
        if key not in self.known_bindings:
            self.known_bindings[key] = self.case.bindings(key)
        files = [(binding, self.folder / f"{re.sub('[,:]', '_', binding.description)}.bin")
                 for binding in self.known_bindings[key]]
        for binding, path in files:
            if binding.before is not None:
                path.write_bytes(binding.before)
        return files

    @staticmethod
    def compare(files, command):
        problems = [f"{binding.description} {mismatch}" for binding, path in files
                    if binding.before is not None and (mismatch := binding.mismatch(path.read_bytes()))]
        if problems:
            raise Failure("\n    ".join([" ".join(map(str, command)), *problems]))

    def dispatch(self, program, preferred_wave_size):
        wave_size = self.choose_wave_size(preferred_wave_size)
        files = self.write_files(wave_size)
        command = [*program, "--groups", ",".join(map(str, self.case.groups)),
                   *(["--wave-size", wave_size] if wave_size else [])]
        for binding, path in files:
            command += ["--bind", binding.description + ("" if binding.before is None else f"={path.name}")]
        run(*command, cwd=self.folder, timeout=TIMEOUT)
        self.compare(files, command)

    def dxil(self, compiler=None, output_flag="-Fo"):
        container, bitcode, text = (self.folder / f"shader.{suffix}" for suffix in ("dxil", "bc", "ll"))
        run(*(compiler or [self.weft, "dxc"]), *self.source_flags, output_flag, container, timeout=TIMEOUT)
        if not compiler and shutil.which("dxv"):
            run("dxv", container)
        bitcode.write_bytes(bitcode_of(container.read_bytes()))
        run("llvm-dis-14", bitcode, "-o", text)
        runtime = Path(self.weft).with_name("dxil_runtime")
        self.dispatch([runtime, text], WARP_SIZE)
        self.dispatch([runtime, text, "--reverse"], 4)

    def cpu(self):
        for flags, wave_size in cpu_settings():
            self.dispatch([self.weft, "run", *harness.VERIFY, *flags, *self.source_flags], wave_size)

    def launch_text(self, ptx, files):
        """The kernel lists its parameters in comments. An element of an array that is not bound is empty."""
        buffers = {re.sub(r",[rb]\d.*", "", binding.description): (path, len(binding.before))
                   for binding, path in files}
        arguments = []
        for what, description in re.findall(r"// parameter \d+: (address|size) of (\S+)", ptx):
            path, size = buffers.get(description, (None, 0))
            arguments.append(f"u32:{size}" if what == "size" else f"@{path.stem}" if path else "u64:0")
        block = re.search(r"\.reqntid ([\d, ]+)", ptx)[1].replace(" ", "")
        grid = ",".join(map(str, self.case.groups))
        return "".join([*(f"buffer {path.stem} file {path.name}\n" for _, path in files),
                        f"launch {self.case.entry} grid {grid} block {block} args {' '.join(arguments)}\n",
                        *(f"save {path.stem} {path.name}\n" for _, path in files)])

    def compile_to_ptx(self, gpu, level="-O2"):
        ptx = self.folder / "shader.ptx"
        run(self.weft, "-verify-each", level, *gpu.llvm_flags, *self.source_flags, "-o", ptx, timeout=TIMEOUT)
        return ptx

    def launch(self, program, ptx):
        """The program is the interpreter, or the runner for a GPU."""
        files, launch = self.write_files(WARP_SIZE), self.folder / "shader.launch"
        launch.write_text(self.launch_text(ptx.read_text(), files))
        command = [*program, "--output-dir", self.folder, ptx, launch]
        run(*command, timeout=TIMEOUT)
        self.compare(files, command)

    def ptx(self):
        """The oldest architecture has no redux, so it gets other code for a wave's totals."""
        if not self.case.suits_ptx():
            return
        gpu = Gpu(self.weft)
        ptx = self.compile_to_ptx(gpu)
        gpu.assemble(ptx)
        self.launch([gpu.interpreter], ptx)
        self.launch([gpu.interpreter, "--reverse"], self.compile_to_ptx(Gpu(self.weft, "sm_75")))


def parse_ways(text):
    if not set(text.split(",")) <= set(WAYS):
        raise ValueError(text)
    return text.split(",")


def add_options(parser):
    parser.add_argument("--ways", type=parse_ways, default=WAYS, metavar="WAY,...", help=f"some of {', '.join(WAYS)}")
    parser.add_argument("--dxc", metavar="PATH",
                        help="test the models and the runtime instead: execute the DXIL of this other compiler")


def check(options, case, folder):
    runner, problems = Runner(options.weft, case, folder), []
    if options.dxc:
        return runner.dxil([options.dxc])
    for way in options.ways:
        try:
            getattr(runner, way)()
        except Failure as failure:
            problems.append(f"\n  {way}: {failure}")
    if problems:
        raise Failure("".join(problems))
