# Shared by the scripts beside it: moves to the project's root, and installs what is missing.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
jobs=$(getconf _NPROCESSORS_ONLN)
new_boost=${new_boost:-}
missing=()

# want PACKAGE CHECK...: asks for the Debian package unless the check succeeds.
want() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

has_header() { echo "#include <$1>" | "${CXX:-c++}" -E -x c++ -; }
has_opencl_loader() { echo "int main() {}" | "${CXX:-c++}" -x c++ - -lOpenCL -o /dev/null; }
has_opencl_device() { clinfo --list | grep -q Device; }

# Any MPI that is installed will do.
want_mpi() {
    want libopenmpi-dev mpicxx -E -x c++ -include mpi.h /dev/null
    want openmpi-bin command -v mpiexec
}

install_missing() {
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Install your system's equivalents of these Debian packages, then run this again: ${missing[*]}" >&2
        exit 1
    fi
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    missing=()
}

# What any program that uses Kiln needs. Packages that were wanted before this call are installed along with them.
install_toolchain() {
    want g++ command -v "${CXX:-c++}"
    want cmake command -v cmake
    want make command -v make
    want libboost-dev has_header boost/compute/version.hpp
    want opencl-headers has_header CL/opencl.h
    want ocl-icd-opencl-dev has_opencl_loader
    want clinfo command -v clinfo
    install_missing
    want pocl-opencl-icd has_opencl_device
    install_missing
}

# The linters, at fixed versions, and whichever matplotlib suits this Python, in build/venv.
install_python_tools() {
    cmp -s tools/requirements.txt build/venv/requirements.txt && return
    want python3-venv python3 -c "import ensurepip"
    install_missing
    echo "Installing with pip into build/venv: $(xargs <tools/requirements.txt)"
    python3 -m venv build/venv
    build/venv/bin/pip install --quiet --disable-pip-version-check -r tools/requirements.txt
    cp tools/requirements.txt build/venv/
}

# Unless new_boost names a folder already, this fetches the newest Boost's headers from conda-forge, if it can.
find_new_boost() {
    [[ -z $new_boost ]] && command -v micromamba >/dev/null || return 0
    [[ -d build/new_boost/include/boost ]] ||
        micromamba create --yes --quiet --prefix "$PWD/build/new_boost" --channel conda-forge libboost-headers
    new_boost=$PWD/build/new_boost/include
}

# build_tests TARGET: builds that in build/test. Unless CXX names a compiler, Clang does so, since it keeps instantiated
# templates in a precompiled header and so takes a third of GCC's time.
build_tests() {
    for tool in oclgrind git pkg-config; do want "$tool" command -v "$tool"; done
    want clang command -v "${CXX:-clang++}"
    want ninja-build command -v ninja
    want libopen3d-dev has_header open3d/Open3DConfig.h
    want libassimp-dev has_header assimp/version.h
    want_mpi
    want zlib1g-dev has_header zlib.h  # Assimp's CMake target links it.
    install_toolchain
    install_python_tools
    # Unoptimised, since the tests spend their time in the compiler and on the device.
    CXX=${CXX:-clang++} CMAKE_GENERATOR=Ninja cmake -S . -B build/test -DCMAKE_BUILD_TYPE=None -DKILN_BUILD_PERF=ON \
        -DKILN_WARNINGS_AS_ERRORS=ON -DPython3_EXECUTABLE="$PWD/build/venv/bin/python"
    cmake --build build/test --parallel "$jobs" --target "$1"
}
