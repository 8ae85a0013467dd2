"""Lists what --tune measures. The fields in include/kiln/detail/runtime/tuning_fields.hpp name these."""

from dataclasses import dataclass

from sweep.tuning_table import Field


@dataclass(frozen=True)
class Benchmark:
    algorithm: str
    cpu_sizes: str
    gpu_sizes: str


BENCHMARKS = {
    "sort": Benchmark("sort", "2^20,2^24", "2^21,2^26"),
    "small sort": Benchmark("sort", "2^15..2^18", "2^10..2^16"),
    "sort_by_key": Benchmark("sort_by_key", "2^20,2^23", "2^21,2^25"),
    "sort_by_comparator": Benchmark("sort_by_comparator", "2^16,2^20", "2^18,2^24"),
    "segmented_sort": Benchmark("segmented_sort", "2^22", "2^24"),
    "reverse": Benchmark("reverse", "2^18,2^24", "2^22,2^26"),
    "sequence": Benchmark("sequence", "2^18,2^24", "2^22,2^26"),
    "transform": Benchmark("transform", "2^18,2^24", "2^22,2^26"),
    "reduce": Benchmark("reduce", "2^18,2^24", "2^22,2^26"),
    "scan": Benchmark("scan", "2^18,2^24", "2^22,2^26"),
    "miniball": Benchmark("miniball", "2^16", "2^19"),
}


def benchmark_of(field: Field, kernels: str) -> Benchmark | None:
    """Returns None if the field is not searched on a device that has these kernels."""
    return BENCHMARKS.get(field.searched_on.removeprefix(f"{kernels} "))
