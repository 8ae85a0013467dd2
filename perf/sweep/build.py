"""Builds kiln_perf, with every peer that is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from sweep.errors import SweepError

ROOT = Path(__file__).resolve().parents[2]
BUILD_DIRECTORY = ROOT / "build" / "perf"

_CCCL = "nvidia-cuda-cccl==13.3.5.0.6"  # NVIDIA's package of CUB and Thrust 3.5
_JOBS = min(4, os.cpu_count() or 1)  # Each compiler may take a gigabyte, so there are few.
_REMEDY = (
    "It needs CMake, a C++17 compiler, Boost and OpenCL's headers and loader. On Debian and Ubuntu, "
    f"{ROOT / 'tools' / 'demo'} installs them"
)


def _find_usable_nvcc() -> str | None:
    """Returns the CUDA compiler, if there is also a GPU for its code to run on."""
    nvcc = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    if nvcc is None or shutil.which("nvidia-smi") is None:
        return None
    cards = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, check=False)
    return nvcc if cards.returncode == 0 and cards.stdout.startswith(b"GPU") else None


def _fetch_cccl() -> str:
    """Returns the folder with CUB's and Thrust's headers, or "" if the toolkit's older ones must do."""
    packages = BUILD_DIRECTORY / "cccl"
    headers = packages / "nvidia" / "cu13" / "include" / "cccl"
    if not headers.is_dir():
        print(f"Installing with pip into {packages}: {_CCCL}", file=sys.stderr)
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--retries=1", f"--target={packages}", _CCCL]
        subprocess.run(install, stdout=sys.stderr, check=False)
    if headers.is_dir():
        return str(headers)
    print("Using the CUB and Thrust of the CUDA toolkit instead.", file=sys.stderr)
    return ""


def _try_build(target: str, nvcc: str | None) -> bool:
    definitions = {
        "CMAKE_BUILD_TYPE": "Release",
        "KILN_BUILD_PERF": "ON",
        "KILN_BUILD_TESTS": "OFF",
        "KILN_BUILD_EXAMPLES": "OFF",
        "KILN_PERF_CUDA": "ON" if nvcc else "OFF",
    }
    if nvcc:
        definitions |= {"CMAKE_CUDA_COMPILER": nvcc, "KILN_PERF_CCCL": _fetch_cccl()}
    # Configuring every time finds a peer that was installed since the last run.
    configure = ["cmake", "-S", str(ROOT), "-B", str(BUILD_DIRECTORY), "--log-level=WARNING"]
    configure += [f"-D{name}={value}" for name, value in definitions.items()]
    compile_all = ["cmake", "--build", str(BUILD_DIRECTORY), "--target", target, "--parallel", str(_JOBS)]
    return all(
        subprocess.run(step, stdout=sys.stderr, check=False).returncode == 0 for step in (configure, compile_all)
    )


def build(target: str = "kiln_perf") -> Path:
    """Returns the path of the program."""
    if shutil.which("cmake") is None:
        raise SweepError(f"cannot build {target}, as there is no cmake. {_REMEDY}")
    print(f"Building {target} in {BUILD_DIRECTORY}. The first time takes a few minutes.", file=sys.stderr)
    nvcc = _find_usable_nvcc()
    built = _try_build(target, nvcc)
    if not built and nvcc:
        print("The build failed. Trying again without Thrust and CUB.", file=sys.stderr)
        built = _try_build(target, None)
    if not built:
        raise SweepError(f"building {target} failed. {_REMEDY}")
    return BUILD_DIRECTORY / "perf" / target
