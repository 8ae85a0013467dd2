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
