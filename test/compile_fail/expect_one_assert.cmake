# Compiles one case of misuse.cpp, and expects a single error: a static_assert that holds CURE. If that starts
# with "first error: ", no code of Kiln's can run, and the compiler's own first error must hold the rest.
list(TRANSFORM INCLUDE_DIRS PREPEND -I)
execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C
            "${COMPILER}" -std=c++17 -fsyntax-only -DKILN_SEPARATE_COMPILATION ${INCLUDE_DIRS} "-DCASE=${CASE}"
            -include "${PRECOMPILED}" "${CMAKE_CURRENT_LIST_DIR}/misuse.cpp"
    ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
list(LENGTH errors count)
set(kind "static.assert")
if(CURE MATCHES "^first error: (.*)")
    set(CURE "${CMAKE_MATCH_1}")
    set(kind "convert|conversion")
    list(SUBLIST errors 0 1 errors)
    list(LENGTH errors count)
endif()
string(FIND "${errors}" "${CURE}" cure_at)
if(NOT count EQUAL 1 OR NOT errors MATCHES "${kind}" OR cure_at EQUAL -1)
    message(FATAL_ERROR "Expected one error with '${CURE}', and got ${count} errors: ${errors}")
endif()
