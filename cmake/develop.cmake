# Settings for Kiln's own tests, examples and benchmarks. None of them reaches a consumer.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# ctest reads this before it runs anything.
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_SOURCE_DIR}/cmake/no_tuning_file.cmake")

# An edited kernel reruns CMake, which refreshes its header before the build looks at what is out of date.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.cl")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
execute_process(COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake")

# Keeps the tests of the calling folder, as added so far, away from the user's disk cache.
function(kiln_turn_off_disk_cache)
    get_property(tests DIRECTORY PROPERTY TESTS)
    set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT KILN_CACHE=off)
endfunction()

# Link this instead of kiln::kiln.
add_library(kiln_develop INTERFACE)
target_link_libraries(kiln_develop INTERFACE kiln::kiln)
target_compile_definitions(kiln_develop INTERFACE CL_TARGET_OPENCL_VERSION=300)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
    if(KILN_WARNINGS_AS_ERRORS)
        list(APPEND warnings -Werror)
    endif()
    target_compile_options(kiln_develop INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
endif()
