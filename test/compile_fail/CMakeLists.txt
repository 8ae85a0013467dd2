# Compiles misuse.cpp once for each of its cases.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    return()
endif()

add_library(misuse_none OBJECT misuse.cpp)
target_link_libraries(misuse_none PRIVATE kiln_develop)

file(STRINGS misuse.cpp cases REGEX "if CASE == ")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS misuse.cpp)
set(include_dirs "${PROJECT_SOURCE_DIR}/include" ${Boost_INCLUDE_DIRS} ${OpenCL_INCLUDE_DIRS})
list(REMOVE_ITEM include_dirs ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})

# Both compilers take a header that is named by -include from its precompiled form, if that lies beside it.
set(precompiled "${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp")
file(GENERATE OUTPUT "${precompiled}" CONTENT "#include <kiln/kiln.hpp>\n")
list(TRANSFORM include_dirs PREPEND -I OUTPUT_VARIABLE include_flags)
add_test(NAME compile_fail.precompile
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 -w -DKILN_SEPARATE_COMPILATION ${include_flags}
            ${CMAKE_CXX_COMPILE_OPTIONS_INSTANTIATE_TEMPLATES_PCH} -x c++-header "${precompiled}" -o "${precompiled}.gch")
set_tests_properties(compile_fail.precompile PROPERTIES FIXTURES_SETUP precompiled)

foreach(line IN LISTS cases)
    string(REGEX MATCH "CASE == ([0-9]+) +// (.*)" matched "${line}")
    add_test(NAME compile_fail.${CMAKE_MATCH_1}
        COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DINCLUDE_DIRS=${include_dirs}"
                "-DPRECOMPILED=${precompiled}" "-DCASE=${CMAKE_MATCH_1}" "-DCURE=${CMAKE_MATCH_2}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_one_assert.cmake")
    set_tests_properties(compile_fail.${CMAKE_MATCH_1} PROPERTIES FIXTURES_REQUIRED precompiled)
endforeach()

add_test(NAME compile_fail.old_standard
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++14 -fsyntax-only -Wfatal-errors ${include_flags} -x c++ "${precompiled}")
set_tests_properties(compile_fail.old_standard PROPERTIES PASS_REGULAR_EXPRESSION "Kiln needs C\\+\\+17")
