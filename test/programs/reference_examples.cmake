# Writes the examples in the comments of the public headers to OUTPUT, as the Boost.Test suite `reference`. With
# MPI=ON it writes those of kiln/mpi.hpp, which are for two ranks, and otherwise all the others.
#
# An example is a run of `///` lines that are indented by four more spaces. It must end with an assert, and each assert
# becomes a check. Its lines that begin with `struct` or `KILN_` go to global scope.
cmake_minimum_required(VERSION 3.16)

file(GLOB headers "${ROOT}/include/kiln/*.hpp" "${ROOT}/include/kiln/algorithm/*.hpp")
if(MPI)
    list(FILTER headers INCLUDE REGEX "/mpi.hpp$")
    set(globals "#include \"mpi/world.hpp\"\n")
    set(suite "BOOST_FIXTURE_TEST_SUITE(reference, world::own_rank, *boost::unit_test::precondition(world::has_two_ranks))")
else()
    list(FILTER headers EXCLUDE REGEX "/mpi.hpp$")
    set(globals "")
    set(suite "BOOST_AUTO_TEST_SUITE(reference)")
endif()
set(cases "")
foreach(header IN LISTS headers)
    get_filename_component(name "${header}" NAME_WE)
    file(READ "${header}" rest)
    set(line 0)
    while(rest MATCHES "(\n *///     [^\n]*)+")
        set(example "${CMAKE_MATCH_0}")
        string(FIND "${rest}" "${example}" start)
        string(LENGTH "${example}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)

        string(REGEX REPLACE "[^\n]" "" line_ends "${before}")
        string(LENGTH "${line_ends}" count)
        math(EXPR first_line "${line} + ${count} + 2")
        string(REGEX REPLACE "[^\n]" "" line_ends "${example}")
        string(LENGTH "${line_ends}" count)
        math(EXPR line "${first_line} + ${count} - 2")

        string(REGEX REPLACE "\n *///     " "\n" example "${example}")
        if(NOT example MATCHES "\nassert\\([^\n]*$")
            message(FATAL_ERROR "${header}:${first_line}: this example does not end with an assert")
        endif()
        while(example MATCHES "\n(struct |KILN_)[^\n]*")
            string(APPEND globals "${CMAKE_MATCH_0}")
            string(REPLACE "${CMAKE_MATCH_0}" "\n" example "${example}")
        endwhile()
        string(REPLACE "\nassert(" "\nBOOST_CHECK(" example "${example}")
        string(APPEND cases "\nBOOST_AUTO_TEST_CASE(${name}_${first_line}) {\n#line ${first_line} \"${header}\"${example}\n}\n")
    endwhile()
endforeach()
if(cases STREQUAL "")
    message(FATAL_ERROR "Found no example. ROOT must name the project's folder")
endif()

file(WRITE "${OUTPUT}" "// test/programs/reference_examples.cmake wrote this file.
#include <kiln/kiln.hpp>

#include <boost/test/unit_test.hpp>
${globals}

${suite}
${cases}
BOOST_AUTO_TEST_SUITE_END()
")
