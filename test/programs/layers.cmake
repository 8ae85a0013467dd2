# Fails if a header includes one of a higher layer, or does what only one place in the library may do.
cmake_minimum_required(VERSION 3.16)

# From the bottom. A header is in the first layer whose pattern fits the start of its path, below include/kiln/.
set(layers
    "detail/(attributes|arithmetic|function_ref|small_vector)|version|error|strong_type|[a-z]+_variant"
    "detail/opencl|place|default_queue"
    "detail/language/"
    "detail/(environment|kernels/)"
    "detail/language/expr\\."
    "struct|ball"
    "detail/language/"
    "functional|by\\.|bit_range"
    "detail/range/"
    "detail/range/"
    "into|iterator|view"
    "detail/device/"
    "detail/tuning/"
    "detail/runtime/"
    "detail/(strategy|host)/"
    "detail/algorithm/"
    "algorithm/|vector|cache|launch|miniball_source"
    "kiln\\.")

function(find_layer header result)
    set(number 0)
    foreach(pattern IN LISTS layers)
        if(header MATCHES "^(${pattern})")
            set(${result} ${number} PARENT_SCOPE)
            return()
        endif()
        math(EXPR number "${number} + 1")
    endforeach()
    message(FATAL_ERROR "${header} is in no layer. Add it to ${CMAKE_CURRENT_LIST_FILE}")
endfunction()

# only_in(PLACE PATTERN WHAT), for the current file.
function(only_in place pattern what)
    if(text MATCHES "${pattern}" AND NOT file MATCHES "^(${place})")
        message(SEND_ERROR "${file} has '${CMAKE_MATCH_0}', but ${what} belongs in ${place}")
    endif()
endfunction()

file(GLOB_RECURSE files RELATIVE "${ROOT}/include/kiln" "${ROOT}/include/kiln/*.hpp")
if(NOT files)
    message(FATAL_ERROR "ROOT must name the project's folder")
endif()
foreach(file IN LISTS files)
    file(READ "${ROOT}/include/kiln/${file}" text)
    find_layer("${file}" own)
    string(REGEX MATCHALL "#include <kiln/[^>]+" includes "${text}")
    list(TRANSFORM includes REPLACE "#include <kiln/" "")
    foreach(included IN LISTS includes)
        find_layer("${included}" other)
        if(other GREATER own)
            message(SEND_ERROR "${file} includes ${included}, which is in a higher layer")
        endif()
    endforeach()
    only_in(detail/range/ "compute(::|/)detail" "what is internal to Boost.Compute")
    only_in(detail/runtime/private_folder "#include <[a-z_/]+\\.h>|_WIN32|__APPLE__" "the operating system")
    only_in(detail/kernels/port/ "#(el)?if [^\n]*PORT_|__asm__" "a vendor's code")
    if(file MATCHES "^detail/language/" AND text MATCHES "opencl\\.hpp|[^a-z_]cl[A-Z][a-z]")
        message(SEND_ERROR "${file} uses OpenCL, which the generator must not")
    endif()
endforeach()
