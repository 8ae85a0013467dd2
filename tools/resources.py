"""Asks AMD's and Intel's compilers what each kernel needs. tools/resources installs them, and runs this."""

import argparse
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

import yaml
from elftools.elf.elffile import ELFFile

BUILD = Path(__file__).resolve().parents[1] / "build"
MUST_NOT_SPILL = ("sort", "scan", "reduce", "miniball")


@dataclass(frozen=True)
class Usage:
    kernel: str
    registers: int
    spilled_bytes: int  # This includes private arrays that did not fit the registers.
    local_bytes: int
    occupancy: float  # This is the share of a unit's hardware threads that the kernel can keep busy.


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")


@dataclass(frozen=True)
class AmdChip:
    most_waves: int  # A SIMD unit holds this many.
    library_version: str  # Debian's device libraries are older than some chips, which get those of the nearest.

    def measure(self, name: str, source: Path, options: str) -> list[Usage]:
        libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
        wave64 = "on" if name.startswith("gfx9") else "off"
        switches = (
            "correctly_rounded_sqrt_off",
            "daz_opt_off",
            "finite_only_off",
            "unsafe_math_off",
            "abi_version_500",
        )
        controls = (*switches, f"wavefrontsize64_{wave64}", f"isa_version_{self.library_version}")
        command = ["clang-19", "-x", "cl", "-O3", "-target", "amdgcn-amd-amdhsa", f"-mcpu={name}", "-nogpulib"]
        for library in ("opencl", "ocml", "ockl", *(f"oclc_{control}" for control in controls)):
            command += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(libraries / f"{library}.bc")]
        run(*command, *options.split(), "-S", "-o", source.with_suffix(".s"), source)

        assembly = source.with_suffix(".s").read_text()
        metadata = assembly.partition(".amdgpu_metadata")[2].partition("\t.end_amdgpu_metadata")[0]
        waves = re.findall(r"^; Occupancy: (\d+)", assembly, re.MULTILINE)
        return [
            Usage(
                kernel[".name"],
                kernel[".vgpr_count"],
                kernel[".private_segment_fixed_size"],
                kernel[".group_segment_fixed_size"],
                int(resident) / self.most_waves,
            )
            for kernel, resident in zip(yaml.safe_load(metadata)["amdhsa.kernels"], waves, strict=True)
        ]


@dataclass(frozen=True)
class IntelChip:
    threads: int  # A sub-slice holds this many, and they share this much local memory.
    local_bytes: int

    def measure(self, name: str, source: Path, options: str) -> list[Usage]:
        command = ("ocloc", "compile", "--format", "zebin", "-device", name, "-options", options, "-file", source)
        run(*command, "-out_dir", source.parent, "-output", source.stem, "-output_no_suffix")
        with source.with_suffix("").open("rb") as binary:
            (facts,) = (section for section in ELFFile(binary).iter_sections() if section.name == ".ze_info")
            kernels = yaml.safe_load(facts.data())["kernels"]

        usages = []
        for kernel in kernels:
            needs = kernel["execution_env"]
            if "required_work_group_size" not in needs:  # The compiler adds a kernel of its own.
                continue
            local_bytes = needs.get("slm_size", 0)
            group_threads = -(-needs["required_work_group_size"][0] // needs["simd_size"])
            groups = min(self.threads // group_threads, self.local_bytes // max(local_bytes, 1))
            spilled = sum(buffer["size"] for buffer in kernel.get("per_thread_memory_buffers", []))
            occupancy = groups * group_threads / self.threads
            usages.append(Usage(kernel["name"], needs["grf_count"], spilled, local_bytes, occupancy))
        return usages


CHIPS: dict[str, AmdChip | IntelChip] = {
    "gfx90a": AmdChip(8, "90a"),
    "gfx942": AmdChip(8, "940"),
    "gfx1030": AmdChip(16, "1030"),
    "gfx1100": AmdChip(16, "1030"),
    "gfx1200": AmdChip(16, "1030"),
    "skl": IntelChip(56, 64 << 10),
    "tgllp": IntelChip(112, 128 << 10),
    "acm-g10": IntelChip(128, 128 << 10),
}


def write_sources(chip: str) -> list[Path]:
    folder = BUILD / "resources" / chip
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run(BUILD / "test" / "test" / "write_tuned_sources", chip, folder)
    return sorted(folder.glob("*.cl"))


def measure(source: Path) -> list[Usage]:
    chip = source.parent.name
    options = source.read_text().partition("\n")[0].removeprefix("// ")
    return CHIPS[chip].measure(chip, source, options)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/resources", description="Prints what each kernel needs on a GPU.")
    parser.add_argument("chips", nargs="*", metavar="CHIP", help=", ".join(CHIPS))
    parser.add_argument("--only", default="", metavar="TEXT", help="compile just the programs with this in their name")
    flags = parser.parse_args()
    if unknown := set(flags.chips) - set(CHIPS):
        parser.error(f"there is no chip named {', '.join(sorted(unknown))}. Choose from {', '.join(CHIPS)}")
    sources = [each for chip in flags.chips or CHIPS for each in write_sources(chip) if flags.only in each.stem]
    if not sources:
        parser.error(f"no program has '{flags.only}' in its name")

    row = "{:8} {:28} {:24} {:>9} {:>13} {:>11} {:>9}".format
    print(row("chip", "program", "kernel", "registers", "spilled bytes", "local bytes", "occupancy"))
    spills = []
    with ThreadPoolExecutor(cpu_count()) as pool:
        for source, usages in zip(sources, pool.map(measure, sources), strict=True):
            for each in usages:
                names = (source.parent.name, source.stem, each.kernel)
                numbers = (each.registers, each.spilled_bytes, each.local_bytes, f"{each.occupancy:.0%}")
                print(row(*names, *numbers), flush=True)
                if each.spilled_bytes and source.stem.startswith(MUST_NOT_SPILL):
                    spills.append(" ".join(names))
    for names_of_spill in spills:
        print(f"This must not spill: {names_of_spill}", file=sys.stderr)
    return 1 if spills else 0


if __name__ == "__main__":
    sys.exit(main())
