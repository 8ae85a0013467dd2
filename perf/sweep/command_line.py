"""Parses perf.py's flags. Scripts rely on them, so they may be added to but not changed."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from sweep.errors import SweepError
from sweep.run import Request
from sweep.sizes import parse_size, parse_sizes

TYPES = ("uint32", "uint8", "int32", "uint64", "float", "double")
DISTRIBUTIONS = (
    *("uniform", "sorted", "reversed", "equal", "distinct16", "low-entropy", "zipf", "morton"),
    *("unit", "normal", "sphere", "edges", "zipf-hashes"),
    *("one-bucket", "outlier", "nested", "heavy", "periodic"),
)
PRIMITIVES = (
    *("transform", "fill", "reduce", "min_element", "count_if", "scan", "inclusive_scan"),
    *("copy_if", "unique", "reduce_by_key", "scan_by_key", "merge"),
)


@dataclass(frozen=True)
class Algorithm:
    types: tuple[str, ...] = TYPES  # The first is the default.
    data_flags: tuple[str, ...] = ()
    sizes: str = "2..2^25"
    takes_points: bool = False
    takes_ranks: bool = False


ALGORITHMS = {
    "reverse": Algorithm(),
    "sequence": Algorithm(),
    "sort": Algorithm(data_flags=("distribution",), takes_ranks=True),
    "sort_by_key": Algorithm(data_flags=("distribution",)),
    "sort_by_comparator": Algorithm(data_flags=("distribution",)),
    "segmented_sort": Algorithm(data_flags=("distribution", "segments")),
    "segmented_sort_by_key": Algorithm(data_flags=("distribution", "segments")),
    "sort_host": Algorithm(types=("uint32",), sizes="2..2^26", data_flags=("distribution",)),
    "sort_host_by_comparator": Algorithm(types=("uint32",), sizes="2..2^24", data_flags=("distribution",)),
    "transform_host": Algorithm(types=("uint32",), sizes="2^10..2^26"),
    "pipeline": Algorithm(types=("uint32", "uint64"), sizes="2^16,2^20"),
    "miniball": Algorithm(types=("float", "double"), sizes="2..2^20", takes_points=True),
    **dict.fromkeys(PRIMITIVES, Algorithm(types=("uint32", "uint64"))),
    "histogram": Algorithm(types=("uint32",), data_flags=("distribution", "bins")),
    "segmented_reduce": Algorithm(types=("uint32",), data_flags=("segments",)),
    **dict.fromkeys(("run_length_encode", "set_intersection"), Algorithm(types=("uint32",))),
    **dict.fromkeys(("argsort", "top_k", "nth_element"), Algorithm(types=("uint32",), data_flags=("distribution",))),
    **dict.fromkeys(("bvh", "step_loop"), Algorithm(types=("float",), sizes="2^10,2^16,2^22")),
}

_MEASURING_FLAGS = ("sizes", "trials", "device", "type", "offset", "points", "dimension", "only", "skip", "binary")

_DATA_FLAGS = ("distribution", "segments", "bins")

_TUNING_FLAGS = ("tune", "algorithm", "sizes", "trials", "device", "binary")

_EPILOG = """examples:
  ./perf.py reverse
  ./perf.py sort --sizes 2^16..2^28 --only kiln,cub --json sort.json
  ./perf.py --load sort.json --plot sort.png
  ./perf.py --tune

exit status: 1 if Kiln was wrong or failed, or the sweep ended early; 2 for any other error"""


@dataclass(frozen=True)
class Tuning:
    algorithm: str | None  # None stands for all of them.
    sizes: list[int]  # If this is empty, each benchmark uses its own.
    trials: int
    device: str
    binary: Path | None


@dataclass(frozen=True)
class Command:
    source: Request | Path  # This is what to measure, or the file to load.
    binary: Path | None
    csv: Path | None
    json: Path | None
    plot: Path | None


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="perf.py",
        description="Times Kiln beside its peers on the same data, checks every result, and reports medians.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # An abbreviation would break when a flag is added.
    )
    parser.add_argument("algorithm", nargs="?", choices=ALGORITHMS, metavar="ALGORITHM", help=", ".join(ALGORITHMS))

    flag = parser.add_argument_group("measuring").add_argument
    flag(
        "--sizes",
        action="append",
        metavar="LIST",
        help="elements or balls, such as 1000,2^20,2^28-1 or 2^4..2^28, which doubles at each step "
        "(default: 2..2^25, or 2..2^20 for miniball)",
    )
    flag("--trials", metavar="N", help="timed runs at each size (default: 5)")
    flag("--device", help="an index, gpu, cpu or part of a name (default: the first GPU, or else the first device)")
    flag("--type", choices=TYPES, help="of elements, keys or coordinates (default: uint32, or float for miniball)")
    flag("--distribution", choices=DISTRIBUTIONS, help="of the keys (default: uniform)")
    flag("--segments", metavar="N", help="elements in each segment, or skewed (default: skewed)")
    flag("--bins", metavar="N", help="of a histogram (default: 256)")
    flag("--offset", metavar="N", help="start each range N elements into its buffer (default: 0)")
    flag("--points", metavar="N", help="points in each ball, for miniball (default: 6)")
    flag("--dimension", type=int, choices=(2, 3), help="of those points (default: 3)")
    flag("--ranks", metavar="LIST", help="sort across these numbers of MPI ranks, such as 1..16, beside kiln::sort")
    flag("--only", action="append", metavar="NAMES", help="measure just these contenders, such as kiln,boost.compute")
    flag("--skip", action="append", metavar="NAMES", help="leave out these contenders, such as standard-library")
    flag("--binary", type=Path, metavar="PATH", help="run this kiln_perf, and build nothing")

    flag = parser.add_argument_group("saved results").add_argument
    flag("--csv", type=Path, metavar="FILE", help="save the medians, for a spreadsheet")
    flag("--json", type=Path, metavar="FILE", help="save every trial, for --load")
    flag("--plot", type=Path, metavar="FILE", help="save a log-log plot as .png, .svg or .pdf (needs matplotlib)")
    flag("--load", type=Path, metavar="FILE", help="read what --json saved, instead of measuring")

    parser.add_argument_group("tuning").add_argument(
        "--tune",
        action="store_true",
        help="search Kiln's constants on the device, for one algorithm or for all, and save the gains in the tuning "
        "file. It takes up to about four minutes; small --sizes make it quick",
    )
    return parser


def _count(flag: str, text: str | None, default: int, least: int) -> int:
    try:
        return default if text is None else parse_size(text, least)
    except SweepError as error:
        raise SweepError(f"{flag}: {error}") from error


def _names(lists: list[str] | None) -> list[str]:
    return ",".join(lists).split(",") if lists else []


def _data(flags: argparse.Namespace) -> dict[str, str]:
    data = {name: getattr(flags, name) for name in _DATA_FLAGS if getattr(flags, name) is not None}
    for name in data:
        if name not in ALGORITHMS[flags.algorithm].data_flags:
            raise SweepError(f"{flags.algorithm} does not take --{name}")
    if flags.segments not in (None, "skewed"):
        data["segments"] = str(_count("--segments takes skewed or a length", flags.segments, default=1, least=1))
    if flags.bins is not None:
        data["bins"] = str(_count("--bins takes a number", flags.bins, default=256, least=1))
    return data


def _ranks(flags: argparse.Namespace) -> list[int]:
    if flags.ranks is None:
        return []
    if not ALGORITHMS[flags.algorithm].takes_ranks:
        raise SweepError(f"{flags.algorithm} does not take --ranks")
    if flags.only or flags.skip:
        raise SweepError("--only and --skip do not go with --ranks, which measures only Kiln")
    try:
        return parse_sizes(flags.ranks)
    except SweepError as error:
        raise SweepError(f"--ranks: {error}") from error


def _make_request(flags: argparse.Namespace) -> Request:
    algorithm = ALGORITHMS[flags.algorithm]
    if flags.type is not None and flags.type not in algorithm.types:
        raise SweepError(f"{flags.algorithm} takes --type {' or '.join(algorithm.types)}")
    for name in ("points", "dimension"):
        if getattr(flags, name) is not None and not algorithm.takes_points:
            raise SweepError(f"{flags.algorithm} does not take --{name}")
    return Request(
        algorithm=flags.algorithm,
        type=flags.type or algorithm.types[0],
        sizes=parse_sizes(",".join(flags.sizes or [algorithm.sizes])),
        trials=_count("--trials", flags.trials, default=5, least=1),
        device=flags.device or "",
        offset=_count("--offset", flags.offset, default=0, least=0),
        points=_count("--points", flags.points, default=6, least=1),
        dimension=flags.dimension,
        only=_names(flags.only),
        skip=_names(flags.skip),
        data=_data(flags),
        ranks=_ranks(flags),
    )


def _make_tuning(flags: argparse.Namespace) -> Tuning:
    for name, value in vars(flags).items():
        if value is not None and name not in _TUNING_FLAGS:
            raise SweepError(f"--{name} does not go with --tune")
    sizes = parse_sizes(",".join(flags.sizes)) if flags.sizes else []
    trials = _count("--trials", flags.trials, default=5, least=1)
    return Tuning(flags.algorithm, sizes, trials, flags.device or "", flags.binary)


def parse(arguments: list[str]) -> Command | Tuning:
    parser = _make_parser()
    flags = parser.parse_args(arguments)
    if flags.tune:
        return _make_tuning(flags)
    if (flags.algorithm is None) == (flags.load is None):
        parser.error(f"give either an algorithm ({', '.join(ALGORITHMS)}), --load or --tune")
    for name in (*_MEASURING_FLAGS, *_DATA_FLAGS, "ranks"):
        if flags.load is not None and getattr(flags, name) is not None:
            parser.error(f"--{name} does not go with --load, which measures nothing")
    return Command(flags.load or _make_request(flags), flags.binary, flags.csv, flags.json, flags.plot)
