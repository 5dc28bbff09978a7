#!/usr/bin/python3
"""Build weft as part of other projects. Arguments name some of the checks.

FetchContent clones the checkout, so it sees only what has been committed."""

import platform
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from adopters import HOST_PROJECT, ROOT, check_examples, cmake, run, run_checks  # noqa: E402

EMPTY_FUNCTION = "define void @f() { ret void }"


def fetch_content(scratch):
    revision = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    check_examples(ROOT / "examples", scratch / "fetched", f"-DWEFT_REPOSITORY={ROOT.as_uri()}",
                   f"-DWEFT_REVISION={revision}")


def awkward_parent(scratch):
    """C++ only, with clang, LTO, ASan, -ffast-math, -Werror, no build type and one back end."""
    build, flags = scratch / "a parent", "-flto -fsanitize=address -ffast-math"
    cmake(HOST_PROJECT, build, f"-DWEFT_SOURCE={ROOT}", "-DWEFT_BACKENDS=host", "-DCMAKE_C_COMPILER=clang-22",
          "-DCMAKE_CXX_COMPILER=clang++-22", f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags}",
          "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-22", "-DCMAKE_SHARED_LINKER_FLAGS=-fuse-ld=lld-22")
    assert run(build / "host_static") == run(build / "host_shared") == "42 1 0\n"
    assert "Total Tests: 0" in run("ctest", "-N", cwd=build)
    assert not (build / "CPackConfig.cmake").exists()
    run("cmake", "--install", build, "--prefix", scratch / "installed")
    assert [path.name for path in (scratch / "installed").rglob("*")] == ["bin", "host_static"]

    only = "this weft was built with only: " + {"x86_64": "x86", "aarch64": "aarch64"}[platform.machine()]
    for triple in "hexagon-unknown-linux-musl", "nvptx64-nvidia-cuda", "dxil-ms-dx":
        assert only in run(build / "weft/weft", f"-mtriple={triple}", "-S", "-", input=EMPTY_FUNCTION, status=1)


def unknown_backend(scratch):
    assert "no back end 'vax'" in run("cmake", "-S", ROOT, "-B", scratch / "vax", "-DWEFT_BACKENDS=X86;vax", status=1)


def main():
    checks = {check.__name__: check for check in (unknown_backend, fetch_content, awkward_parent)}
    with tempfile.TemporaryDirectory(prefix="weft-embedding-") as scratch:
        return run_checks([checks[name] for name in sys.argv[1:] or checks], Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
