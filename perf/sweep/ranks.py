"""Runs a sweep under MPI, once for each number of ranks, and joins the results."""

import os
import shutil
from pathlib import Path

from sweep import build, run
from sweep.errors import SweepError
from sweep.results import Results


def _find_launcher() -> str:
    name = os.environ.get("MPIEXEC") or "mpiexec"
    launcher = shutil.which(name)
    if launcher is None:
        raise SweepError(
            f"--ranks needs MPI, but there is no {name}. Name the launcher in MPIEXEC, or on Debian and Ubuntu install "
            "libopenmpi-dev and openmpi-bin"
        )
    return launcher


def measure(binary: Path | None, request: run.Request) -> Results:
    launcher = _find_launcher()
    binary = binary or build.build("kiln_mpi_perf")
    results: Results | None = None
    for ranks in request.ranks:
        try:
            latest = run.measure(binary, request, launcher=(launcher, "-n", str(ranks)))
        except SweepError as error:
            if results is None:
                raise
            latest = Results(results.setting, [], f"with {ranks} ranks, {error}")
        earlier = results.measurements if results else []
        results = Results(latest.setting, earlier + latest.measurements, latest.interruption)
        if results.interruption:
            break
    assert results is not None
    return results
