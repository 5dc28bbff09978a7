"""Run a file's programs in Dr.Jit's own Python, and pickle their results and times for `compare`."""

from __future__ import annotations

import argparse
import ctypes
import pickle
import runpy
from pathlib import Path
from typing import Any

import drjit as dr

# Python has no bindings for choosing the width, or for reading an array without NumPy.
CORE = ctypes.CDLL(str(Path(dr.__file__).parent / "libdrjit-core.so"))
STRUCT_LETTERS = {"Bool": "B", "Int32": "i", "UInt32": "I", "Int64": "q", "UInt64": "Q", "Float16": "e", "Float32": "f",
                  "Float64": "d"}


def set_width(width: int) -> None:
    cpu, features = CORE["_Z19jit_llvm_target_cpuv"], CORE["_Z24jit_llvm_target_featuresv"]
    cpu.restype = features.restype = ctypes.c_char_p
    CORE["_Z19jit_llvm_set_targetPKcS0_j"](cpu(), features(), width)


def run(program: Any, size: int) -> tuple[list[Any], list[dict[str, Any]]]:
    arrays = program(size)
    dr.eval(arrays)
    dr.sync_thread()
    return arrays, dr.kernel_history([dr.KernelType.JIT])


def contents(array: Any) -> tuple[str, bytes]:
    """The struct module's letter for the elements, and their bytes."""
    if isinstance(array, str):
        return "B", array.encode()
    address = ctypes.c_void_p()
    reference = CORE["_Z12jit_var_datajPPv"](array.index, ctypes.byref(address))
    dr.sync_thread()
    data = ctypes.string_at(address, len(array) * dr.itemsize_v(array))
    CORE["_Z20jit_var_dec_ref_implj"](reference)
    return STRUCT_LETTERS[dr.type_v(array).name], data


def measure(program: Any, size: int, runs: int) -> dict[str, Any]:
    arrays, kernels = run(program, size)
    compiled = [kernel for kernel in kernels if not kernel["cache_hit"]]
    results = [contents(array) for array in arrays]
    dr.kernel_history_clear()
    histories = [kernels, *(run(program, size)[1] for _ in range(runs - 1))]
    return {"results": results, "tolerance": getattr(program, "tolerance", 0),
            "ir": [kernel["ir"].getvalue() for kernel in compiled],
            "compile": [kernel["backend_time"] for kernel in compiled],
            "run": min(sum(kernel["execution_time"] for kernel in history) for history in histories)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs")
    parser.add_argument("output", type=Path)
    parser.add_argument("names", nargs="*")
    for name in ("size", "runs", "threads", "width"):
        parser.add_argument(f"--{name}", type=int, required=True)
    options = parser.parse_args()
    if not dr.has_backend(dr.JitBackend.LLVM):
        raise SystemExit("Dr.Jit could not use the library")
    if options.width:
        set_width(options.width)
    dr.set_thread_count(options.threads)
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    programs = runpy.run_path(options.programs)["PROGRAMS"]
    options.output.write_bytes(pickle.dumps(
        {name: measure(programs[name], options.size, options.runs) for name in options.names or programs}))


if __name__ == "__main__":
    main()
