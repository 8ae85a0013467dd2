# Settings for Kiln's own tests, examples and benchmarks. None of them reaches a consumer.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# ctest reads this before it runs anything.
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_SOURCE_DIR}/cmake/no_tuning_file.cmake")

# The kernel headers are committed, and only this target writes them. The test kernel_headers_are_fresh tells when it is due.
add_custom_target(embed_kernels COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake")

# Keeps the tests of the calling folder, as added so far, away from the user's disk cache.
function(kiln_turn_off_disk_cache)
    get_property(tests DIRECTORY PROPERTY TESTS)
    set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT KILN_CACHE=off)
endfunction()

# Link kiln_develop, or kiln_header_only where a program must be built that way.
add_library(kiln_header_only INTERFACE)
target_link_libraries(kiln_header_only INTERFACE kiln::kiln)
target_compile_definitions(kiln_header_only INTERFACE CL_TARGET_OPENCL_VERSION=300)
add_library(kiln_develop INTERFACE)
target_link_libraries(kiln_develop INTERFACE kiln_header_only kiln::compiled)
target_link_libraries(kiln_compiled PRIVATE kiln_header_only)
set_target_properties(kiln_compiled PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
    if(KILN_WARNINGS_AS_ERRORS)
        list(APPEND warnings -Werror)
    endif()
    target_compile_options(kiln_header_only INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
endif()

# In a build with tests, most of the time would go to parsing Boost.Compute again for each file. So the targets that are
# named here share one precompiled kiln.hpp.
function(kiln_share_precompiled_header)
    if(NOT KILN_BUILD_TESTS)
        return()
    endif()
    if(NOT TARGET kiln_precompiled)
        file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp" CONTENT "")
        add_library(kiln_precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/precompiled.cpp")
        target_link_libraries(kiln_precompiled PRIVATE kiln_develop)
        target_precompile_headers(kiln_precompiled PRIVATE <kiln/kiln.hpp> <boost/compute/container/vector.hpp>)
    endif()
    foreach(target IN LISTS ARGN)
        target_precompile_headers(${target} REUSE_FROM kiln_precompiled)
    endforeach()
endfunction()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out the C++ bindings, which MPI 3 has dropped")
find_package(MPI 3.1 QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
    message(STATUS "MPI is not installed: leaving out the tests, example and benchmark of kiln/mpi.hpp")
endif()

# With these, Open MPI runs all ranks on this machine, also as root or with fewer cores than ranks. The last keeps
# MPICH 4.0 off TCP, over which its MPI_Finalize can hang.
set(kiln_mpi_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader UCX_TLS=self,sm)

# kiln_add_mpi_test(NAME RANKS command...)
function(kiln_add_mpi_test name ranks)
    add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${kiln_mpi_environment}" TIMEOUT 900)
endfunction()
