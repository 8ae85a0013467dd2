option(KILN_PERF_CUDA "Measure Thrust and CUB too, which needs the CUDA toolkit" OFF)
set(KILN_PERF_CCCL "" CACHE PATH "A folder with cub/ and thrust/, to use instead of the toolkit's")

add_library(kiln_perf_harness STATIC
    harness/measure.cpp harness/parallel.cpp harness/problem.cpp problems/segments.cpp
    problems/elementwise.cpp problems/miniball.cpp problems/primitives.cpp problems/problems.cpp
    problems/composed.cpp problems/programs.cpp problems/reference_ball.cpp problems/sort.cpp)
target_include_directories(kiln_perf_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/example")
target_link_libraries(kiln_perf_harness PUBLIC kiln_develop)

# The two peers that the demo needs too.
add_library(kiln_perf_opencl_peers STATIC peers/boost_compute.cpp peers/kiln.cpp)
target_link_libraries(kiln_perf_opencl_peers PUBLIC kiln_perf_harness)

add_executable(kiln_demo demo.cpp)
target_link_libraries(kiln_demo PRIVATE kiln_perf_opencl_peers)

if(UNIX)
    add_executable(kiln_runtime_perf runtime.cpp)
    target_link_libraries(kiln_runtime_perf PRIVATE kiln_perf_opencl_peers)
    kiln_share_precompiled_header(kiln_runtime_perf)
endif()

# Boost.Compute's algorithms are slow to compile, so this is built only on request.
add_executable(kiln_boost_perf EXCLUDE_FROM_ALL boost_algorithms.cpp)
target_link_libraries(kiln_boost_perf PRIVATE kiln_perf_harness)

# The two whole examples, with the text of their hand-written twins.
foreach(twin dialect bvh step_loop)
    file(READ twins/${twin}.cl twin_${twin})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS twins/${twin}.cl)
endforeach()
configure_file(twins/twin_texts.hpp.in generated/twin_texts.hpp @ONLY)
add_library(kiln_perf_programs STATIC peers/kiln_programs.cpp)
target_include_directories(kiln_perf_programs PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(kiln_perf_programs PUBLIC kiln_perf_harness)
add_executable(kiln_kernel_perf kernels.cpp)
target_link_libraries(kiln_kernel_perf PRIVATE kiln_perf_programs)
kiln_share_precompiled_header(kiln_perf_programs kiln_kernel_perf)

add_library(kiln_perf_main OBJECT program/main.cpp program/options.cpp)
target_link_libraries(kiln_perf_main PUBLIC kiln_perf_harness)
add_executable(kiln_perf peers/device_copy.cpp peers/peers.cpp peers/primitives.cpp peers/composed.cpp
    peers/standard_library.cpp)
target_link_libraries(kiln_perf PRIVATE kiln_perf_main kiln_perf_opencl_peers kiln_perf_programs)
set_property(SOURCE program/main.cpp PROPERTY COMPILE_DEFINITIONS
    "KILN_PERF_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} $<CONFIG>\"")

kiln_share_precompiled_header(kiln_perf_harness kiln_perf_opencl_peers kiln_demo kiln_perf_main kiln_perf)

# It is the same program with other peers, so that kiln_perf itself needs no MPI.
if(TARGET kiln::mpi)
    add_executable(kiln_mpi_perf peers/mpi.cpp)
    target_link_libraries(kiln_mpi_perf PRIVATE kiln_perf_main kiln::mpi)
    kiln_share_precompiled_header(kiln_mpi_perf)
endif()

# Each optional peer is a library of its own, so that its compiler flags reach no other contender.
function(kiln_add_peer name)
    cmake_parse_arguments(PARSE_ARGV 1 peer "" "" "SOURCES;LINK")
    add_library(kiln_perf_${name} STATIC ${peer_SOURCES})
    target_link_libraries(kiln_perf_${name} PRIVATE kiln_perf_harness ${peer_LINK})
    target_link_libraries(kiln_perf PRIVATE kiln_perf_${name})
    string(TOUPPER "${name}" upper_name)
    set_property(SOURCE peers/peers.cpp APPEND PROPERTY COMPILE_DEFINITIONS KILN_PERF_HAS_${upper_name})
endfunction()

find_package(TBB 2021 QUIET CONFIG)
if(TBB_FOUND)
    kiln_add_peer(tbb SOURCES peers/tbb.cpp LINK TBB::tbb)
endif()

find_package(hwy QUIET CONFIG)
if(TARGET hwy::hwy_contrib)
    kiln_add_peer(vqsort SOURCES peers/vqsort.cpp LINK hwy::hwy_contrib hwy::hwy)
    target_compile_definitions(kiln_perf_vqsort PRIVATE "KILN_PERF_HIGHWAY_VERSION=\"${hwy_VERSION}\"")
endif()

find_path(KILN_PERF_IPS4O ips4o.hpp DOC "The folder with IPS4o's header")
if(KILN_PERF_IPS4O)
    find_package(OpenMP QUIET COMPONENTS CXX)
endif()
if(KILN_PERF_IPS4O AND TARGET OpenMP::OpenMP_CXX)
    kiln_add_peer(ips4o SOURCES peers/ips4o.cpp LINK OpenMP::OpenMP_CXX atomic)
    target_include_directories(kiln_perf_ips4o SYSTEM PRIVATE "${KILN_PERF_IPS4O}")
endif()

set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE TRUE)
set(CGAL_DATA_DIR "${CMAKE_CURRENT_BINARY_DIR}")  # no data is read, but CGAL warns if this is unset
find_package(CGAL QUIET CONFIG)
if(CGAL_FOUND)
    kiln_add_peer(cgal SOURCES peers/cgal.cpp LINK CGAL::CGAL)
endif()

if(KILN_PERF_CUDA)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        if(CMAKE_VERSION VERSION_LESS 3.24)
            set(CMAKE_CUDA_ARCHITECTURES OFF)  # this CMake does not know "native", though nvcc does
            set(native_flag -arch=native)
        else()
            set(CMAKE_CUDA_ARCHITECTURES native)
        endif()
    endif()
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    kiln_add_peer(cuda SOURCES harness/cuda_workspace.cpp peers/cub.cu peers/cub_primitives.cu peers/thrust.cu
        peers/cub_programs.cu peers/cuda_composed.cu LINK CUDA::cudart_static)
    target_compile_options(kiln_perf_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${native_flag}>")
    target_include_directories(kiln_perf_cuda BEFORE PRIVATE ${KILN_PERF_CCCL})
endif()

if(KILN_BUILD_TESTS)
    add_executable(kiln_perf_checks test/checks.cpp)
    target_link_libraries(kiln_perf_checks PRIVATE kiln_perf_harness)
    add_test(NAME perf_checks COMMAND kiln_perf_checks)

    find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
    if(Python3_FOUND)
        add_test(NAME perf_script WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            COMMAND Python3::Interpreter -B -m unittest discover --start-directory test)
        set_property(TEST perf_script PROPERTY ENVIRONMENT "KILN_PERF_BINARY=$<TARGET_FILE:kiln_perf>")
        set_property(TEST perf_script PROPERTY COST 1)  # it is long, so it must not start last
        if(TARGET kiln_mpi_perf)
            add_test(NAME mpi.perf_script COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/perf.py" sort
                --ranks 1,3 --sizes 301 --offset 3 --trials 1 --binary $<TARGET_FILE:kiln_mpi_perf>)
            set_tests_properties(mpi.perf_script PROPERTIES TIMEOUT 900
                ENVIRONMENT "${kiln_mpi_environment};MPIEXEC=${MPIEXEC_EXECUTABLE}"
                PASS_REGULAR_EXPRESSION "with Kiln ===.*on 1 rank ===.*on 3 ranks ===" FAIL_REGULAR_EXPRESSION "perf.py: ")
        endif()
    else()
        message(WARNING "Found no Python 3.10 or later, so perf.py is not tested")
    endif()
endif()
