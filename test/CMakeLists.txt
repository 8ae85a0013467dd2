set(folders sort segmented_sort miniball reverse sequence merge search scan reduce map runtime range language
    histogram segments set host differential manual support)
list(TRANSFORM folders APPEND /*.cpp)
file(GLOB test_sources CONFIGURE_DEPENDS main.cpp ${folders})
file(GLOB long_sources CONFIGURE_DEPENDS long/*.cpp)
add_executable(kiln_test ${test_sources})
target_include_directories(kiln_test PRIVATE . "${PROJECT_SOURCE_DIR}/perf")  # The hard keys are the benchmarks'.
target_link_libraries(kiln_test PRIVATE kiln_develop ${CMAKE_DL_LIBS})
target_precompile_headers(kiln_test PRIVATE <kiln/kiln.hpp> <boost/test/unit_test.hpp>)
set(optimised_sources support/stable_order.cpp support/ball_oracle.cpp ${long_sources})
set_property(SOURCE main.cpp ${optimised_sources} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE ${optimised_sources} PROPERTY COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)

# Adds the examples in the comments of the public headers to a target. Further arguments go to the script.
function(add_reference_examples target)
    file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/kiln/*.hpp" "${PROJECT_SOURCE_DIR}/include/kiln/algorithm/*.hpp")
    set(script "${PROJECT_SOURCE_DIR}/test/programs/reference_examples.cmake")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/reference_examples.cpp")
    add_custom_command(OUTPUT "${output}" DEPENDS "${script}" ${headers} VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${output}" ${ARGN} -P "${script}")
    target_sources(${target} PRIVATE "${output}")
endfunction()
add_reference_examples(kiln_test)

find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
    message(STATUS "Oclgrind is not installed: leaving out the race checks")
endif()

# add_suite(NAME FILTER... [SETUP words] [PORTABLE] [OCLGRIND options...]). test/support/device.hpp explains SETUP.
function(add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 suite "PORTABLE" "SETUP" "OCLGRIND")
    list(TRANSFORM suite_UNPARSED_ARGUMENTS PREPEND "--run_test=")
    set(environment "KILN_TEST_SETUP=${suite_SETUP}")
    if(suite_PORTABLE)
        list(APPEND environment KILN_PROFILE=portable)
    endif()
    set(launcher "")
    if(suite_OCLGRIND)
        if(NOT OCLGRIND)
            return()
        endif()
        set(launcher "${OCLGRIND}" --data-races --check-api ${suite_OCLGRIND})
    endif()
    add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:kiln_test> ${suite_UNPARSED_ARGUMENTS}
        --log_level=test_suite --color_output=no)  # This level names each case that is skipped, and why.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
    if(NOT (suite_SETUP OR suite_PORTABLE OR suite_OCLGRIND))  # tools/devices runs these on each implementation
        set_tests_properties(${name} PROPERTIES LABELS device)
    endif()
    if(suite_SETUP MATCHES "scans")
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
    if(suite_SETUP MATCHES "lanes")
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "rejects the sub-groups")
    endif()
    if(suite_OCLGRIND)  # it reports on stderr, and leaves the exit status alone
        set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: ;Oclgrind;OCLGRIND")
    endif()
endfunction()

foreach(suite codegen bad_input kernel_cache call reverse sequence sort sort_by_key sort_in_order sort_passes hard_keys
        cpu_paths segmented_sort miniball map reduce scan selection merge search launch lambdas structs ranges vector
        boost_compute manual)
    add_suite(${suite} ${suite})
endforeach()
foreach(suite statements kernel_values atomics lambda_limits random_kernels execution limit)
    add_suite(${suite} ${suite})
endforeach()
foreach(suite histogram segments sets ranks matches rearrange containers reference)
    add_suite(${suite} ${suite})
endforeach()
add_suite(portable.composed histogram,segments,sets,ranks,matches,rearrange PORTABLE)
add_suite(oclgrind.statements statements atomics/structs_* !@large OCLGRIND --max-wgsize 64)
foreach(suite call sort sort_by_key sort_in_order map reduce scan selection merge search)
    add_suite(portable.${suite} ${suite} !@large PORTABLE)
endforeach()
add_suite(portable.segmented_sort segmented_sort !@any_kernel PORTABLE)
add_suite(portable.limit limit PORTABLE)
add_suite(portable.atomics atomics PORTABLE)
add_suite(portable.sort_passes sort_passes PORTABLE)
add_suite(portable.hard_keys hard_keys PORTABLE)
add_suite(portable.miniball miniball !@any_kernel PORTABLE)

# The cases labelled "tiles" walk the edges of every tile and threshold. They run on every path.
add_suite(wide @tiles SETUP wide)
add_suite(portable.wide @tiles SETUP "split votes" PORTABLE)
add_suite(one_sweep sort,sort_by_key/*_threshold SETUP one_sweep PORTABLE)
add_suite(one_sweep.wide sort,sort_by_key/*_threshold SETUP "one_sweep wide votes" PORTABLE)
add_suite(one_sweep.passes sort_passes SETUP one_sweep PORTABLE)
add_suite(one_sweep.fallback hard_keys/*_falls_back,from_the_top SETUP one_sweep PORTABLE)
add_suite(single_pass scan,selection,reduce !@large SETUP scans PORTABLE)
add_suite(single_pass.composed sets ranks/nth_*,top_k_* SETUP scans PORTABLE)
add_suite(single_pass.limit limit/reductions,scans,runs,selections,radix_sorts SETUP scans PORTABLE)
add_suite(oclgrind.limit limit OCLGRIND --max-wgsize 64 --local-mem-size 16384)
add_suite(oclgrind.portable @tiles OCLGRIND --max-wgsize 64 --local-mem-size 16384)
add_suite(oclgrind.hard_keys hard_keys OCLGRIND --max-wgsize 64 --local-mem-size 16384)
add_suite(oclgrind.wide @tiles SETUP "wide votes" OCLGRIND --max-wgsize 16)
add_suite(oclgrind.one_sweep sort/*_threshold SETUP one_sweep OCLGRIND --local-mem-size 49152)
add_suite(oclgrind.one_sweep.pairs sort_by_key/*_threshold SETUP one_sweep OCLGRIND --max-wgsize 64 --local-mem-size 49152)
# Selecting in place is left out: Oclgrind does not see that flags order the groups, and takes that for a race.
add_suite(oclgrind.single_pass scan/*_edge,*_stalled_tiles reduce,sets/*_edge selection/copy_if* SETUP one_sweep
    OCLGRIND --max-wgsize 64)
add_suite(oclgrind.cpu.primitives map,reduce,scan,selection,merge,search,histogram,segments,sets/*_edge SETUP cpu OCLGRIND --max-wgsize 64)
add_suite(oclgrind.cpu sort,sort_by_key,sort_in_order,segmented_sort/*_threshold SETUP cpu OCLGRIND --max-wgsize 64)
add_suite(oclgrind.cpu.miniball miniball/bad_sets_* SETUP cpu OCLGRIND --max-wgsize 64)

# The longest suites start first, so that no core is left idle at the end.
foreach(suite sort oclgrind.portable portable.wide)
    if(TEST ${suite})
        set_property(TEST ${suite} PROPERTY COST 1)
    endif()
endforeach()

set(KILN_INTEL_RUNTIME "" CACHE PATH "Where conda-forge's intel-opencl-rt is installed, to test sub-groups on")
if(KILN_INTEL_RUNTIME)
    # With AVX-512, Kiln would build these kernels unoptimised.
    set(intel_environment CL_CONFIG_CPU_TARGET_ARCH=core-avx2
        "OCL_ICD_VENDORS=${KILN_INTEL_RUNTIME}/etc/OpenCL/vendors" "LD_LIBRARY_PATH=${KILN_INTEL_RUNTIME}/lib")
    foreach(setup "lanes=8" "lanes=16 votes" "lanes=32 wide" "lanes=64" "lanes=8 intel" "lanes=16 intel" "lanes=64 intel")
        string(MAKE_C_IDENTIFIER "${setup}" name)
        # Intel's CPU compiler is slow on wide sub-groups, where it takes many minutes over Miniball.
        set(cases @tiles hard_keys)
        if(setup MATCHES "lanes=64")
            set(cases sort/*_every_threshold reduce,scan,selection/*_edge)
        elseif(setup MATCHES "lanes=32")
            list(APPEND cases !miniball)
        endif()
        add_suite(sub_groups.${name} ${cases} SETUP "gpu ${setup}")
        set_property(TEST sub_groups.${name} APPEND PROPERTY ENVIRONMENT ${intel_environment})
    endforeach()
endif()

foreach(suite disk_cache little_memory threads host_ranges host_algorithms host_choice host_builds host_comparators host_transfers host_overlap results driver_limits options random_draws)
    add_suite(${suite} ${suite})
endforeach()
# One case measures the heap, and glibc counts the freed blocks in a thread's cache as still in use.
set_property(TEST options APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

option(KILN_LONG_TESTS "Add the tests that take minutes and 18 GB of device memory" OFF)
if(KILN_LONG_TESTS)
    target_sources(kiln_test PRIVATE ${long_sources})
    add_suite(long.huge huge)
    add_suite(long.primitives huge_primitives)
    add_suite(long.many_keys many_keys)
    add_suite(long.endurance endurance)
endif()

add_subdirectory(compile_fail)
if(UNIX)
    add_subdirectory(packaging)
endif()

set_property(SOURCE runtime/tuning_file.cpp PROPERTY COMPILE_DEFINITIONS "KILN_TEST_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
add_suite(tuning_file tuning_file)

foreach(program exit_while_sorting write_sources)
    add_executable(${program} programs/${program}.cpp)
    target_link_libraries(${program} PRIVATE kiln_header_only)
endforeach()

add_executable(first_calls programs/first_calls.cpp)
target_link_libraries(first_calls PRIVATE kiln_develop)
kiln_share_precompiled_header(first_calls)
add_test(NAME first_calls COMMAND first_calls)

if(UNIX)
    add_executable(process_life programs/process_life.cpp)
    target_link_libraries(process_life PRIVATE kiln_develop)
    kiln_share_precompiled_header(process_life)
    foreach(when fork exit exit_own_queue exit_unused building exit_in_thread)
        add_test(NAME process_life.${when} COMMAND process_life ${when})
        set_tests_properties(process_life.${when} PROPERTIES ENVIRONMENT "POCL_KERNEL_CACHE=0;CUDA_CACHE_DISABLE=1")
    endforeach()
endif()

# tools/platforms builds this, and runs it on Intel's GPU runtime.
add_executable(enqueue_every_kernel EXCLUDE_FROM_ALL programs/enqueue_every_kernel.cpp)
target_link_libraries(enqueue_every_kernel PRIVATE kiln_develop ${CMAKE_DL_LIBS})

# tools/resources builds this, and compiles what it writes.
add_executable(write_tuned_sources EXCLUDE_FROM_ALL programs/write_tuned_sources.cpp)
target_link_libraries(write_tuned_sources PRIVATE kiln_develop ${CMAKE_DL_LIBS})
kiln_share_precompiled_header(write_tuned_sources)

# tools/fuzz runs these. Here they are only compiled, and so linted.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_include_directories(fuzz_targets PRIVATE "${PROJECT_SOURCE_DIR}/example")
target_link_libraries(fuzz_targets PRIVATE kiln_develop)

add_test(NAME exit_while_sorting COMMAND exit_while_sorting)
set_tests_properties(exit_while_sorting PROPERTIES ENVIRONMENT "POCL_KERNEL_CACHE=0;CUDA_CACHE_DISABLE=1")

file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/no_vendors")
add_test(NAME no_device COMMAND exit_while_sorting)
set_tests_properties(no_device PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no_vendors;OCL_ICD_FILENAMES="
    PASS_REGULAR_EXPRESSION "no OpenCL device.*pocl-opencl-icd")

add_test(NAME log COMMAND exit_while_sorting)
set_tests_properties(log PROPERTIES ENVIRONMENT KILN_LOG=1
    PASS_REGULAR_EXPRESSION "kiln: sort_[a-z_]+ with 32-bit indices.*kiln: built sort_[a-z_]+ for .* ms")

# Where a small and a large host range are sorted, by the log.
function(add_place_test name small large)
    add_test(NAME place.${name} COMMAND kiln_test --run_test=host_ranges/a_small_and_a_large_sort)
    set_tests_properties(place.${name} PROPERTIES ENVIRONMENT "KILN_LOG=1;${ARGN}" PASS_REGULAR_EXPRESSION
        "sort of 10 host elements runs on the ${small}.*of 100000 host elements runs on the ${large}.*No errors")
endfunction()
add_place_test(automatic "host: it is too small" "device: it is large")
add_place_test(host "host: KILN_PLACE" "host: KILN_PLACE" KILN_PLACE=host)
add_place_test(device "device: KILN_PLACE" "device: KILN_PLACE" KILN_PLACE=device)
add_place_test(no_device host "host: .*no OpenCL device"
    "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/no_vendors" OCL_ICD_FILENAMES=)

foreach(script layers manual)
    add_test(NAME script.${script}
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/programs/${script}.cmake")
endforeach()
add_test(NAME kernel_headers_are_fresh
    COMMAND "${CMAKE_COMMAND}" -DCHECK=ON -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake")
add_test(NAME stale_header_is_noticed
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/stale"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/programs/stale_header_is_noticed.cmake")

if(TARGET kiln::mpi)
    add_subdirectory(mpi)
endif()

kiln_turn_off_disk_cache()
