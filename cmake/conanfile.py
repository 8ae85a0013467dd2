"""Kiln's recipe for Conan 2. `conan create cmake`, in the project's root, makes the package."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy


class KilnRecipe(ConanFile):
    name = "kiln"
    description = "Fast, portable GPU algorithms through generated OpenCL C"
    license = "BSL-1.0"
    topics = ("opencl", "gpu", "sort", "scan", "header-only")
    package_type = "header-library"
    settings = ("os", "arch", "compiler", "build_type")
    requires = ("boost/[>=1.74]", "opencl-icd-loader/[>=2022]")
    generators = ("CMakeDeps", "CMakeToolchain")

    def _project_root(self) -> Path:
        return Path(self.recipe_folder).parent

    def set_version(self) -> None:
        header = (self._project_root() / "include" / "kiln" / "version.hpp").read_text(encoding="utf-8")
        self.version = ".".join(re.findall(r"^#define KILN_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header, re.MULTILINE))

    def export_sources(self) -> None:
        root, exported = self._project_root(), Path(self.export_sources_folder)
        for name in ("CMakeLists.txt", "LICENSE"):
            copy(self, name, root, exported)
        for folder in ("cmake", "include"):
            copy(self, "*", root / folder, exported / folder, excludes="*.py*")

    def layout(self) -> None:
        cmake_layout(self)

    def package_id(self) -> None:
        self.info.clear()

    def build(self) -> None:
        CMake(self).configure({"KILN_BUILD_TESTS": "OFF", "KILN_BUILD_EXAMPLES": "OFF"})

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        if self.settings.get_safe("os") in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["pthread"]
        # A consumer gets Kiln's own CMake package, since one that Conan wrote would lack kiln::compiled and kiln::mpi.
        # Its targets raise the standard to C++17, so any profile will do, even Clang 15's default of C++14.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/kiln"]
