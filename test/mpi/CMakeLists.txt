# kiln_test has these files too, and they are linted there.
add_library(kiln_mpi_test_support OBJECT
    ../main.cpp ../support/ball_oracle.cpp ../support/driver.cpp ../support/guarded.cpp ../support/point_families.cpp)
target_include_directories(kiln_mpi_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/perf")
target_link_libraries(kiln_mpi_test_support PUBLIC kiln_develop ${CMAKE_DL_LIBS})
set_target_properties(kiln_mpi_test_support PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(kiln_mpi_test world.cpp sort.cpp calls.cpp failures.cpp)
target_link_libraries(kiln_mpi_test PRIVATE kiln_mpi_test_support kiln::mpi)
add_reference_examples(kiln_mpi_test -DMPI=ON)
kiln_share_precompiled_header(kiln_mpi_test)

# The ranks of the first run start together on an empty cache folder. The later runs find its programs there.
set(cache "${CMAKE_CURRENT_BINARY_DIR}/cache")
add_test(NAME mpi.empty_cache COMMAND "${CMAKE_COMMAND}" -E remove_directory "${cache}")
set_tests_properties(mpi.empty_cache PROPERTIES FIXTURES_SETUP mpi_cache)

# add_mpi_suite(NAME RANKS FILTER [variables...])
function(add_mpi_suite name ranks filter)
    kiln_add_mpi_test(mpi.${name} ${ranks} $<TARGET_FILE:kiln_mpi_test> --run_test=${filter} --color_output=no)
    set_property(TEST mpi.${name} APPEND PROPERTY ENVIRONMENT KILN_CACHE=on "KILN_CACHE_DIR=${cache}" ${ARGN})
    set_tests_properties(mpi.${name} PROPERTIES FIXTURES_REQUIRED mpi_cache RESOURCE_LOCK mpi_cache)
endfunction()

add_mpi_suite(ranks_2 2 *)
add_mpi_suite(ranks_3 3 *)
add_mpi_suite(ranks_1 1 *)
add_mpi_suite(ranks_8 8 !@each_allocation)
set_tests_properties(mpi.ranks_1 mpi.ranks_3 mpi.ranks_8 PROPERTIES DEPENDS mpi.ranks_2)
add_mpi_suite(two_devices 4 devices "POCL_DEVICES=pthread pthread")
