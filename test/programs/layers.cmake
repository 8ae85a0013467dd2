# Fails if a file includes one of a higher layer, if a folder lacks its twin in kernels/ or test/, or if a file does what
# only one place in the library may do.
cmake_minimum_required(VERSION 3.16)

set(engines map reduce scan search merge histogram)
set(algorithms sequence reverse miniball sort segmented_sort segments set)

# These go from the bottom up. A file is in the first layer whose pattern fits the start of its path below include/kiln/.
# A small public header that the inside needs, such as kiln/by.hpp, stands in the layer that needs it.
set(layers
    "detail/(config|arithmetic|function_ref|small_vector|text)\\.|version|error|strong_type|[a-z]+_variant"
    "detail/language/|struct|ball|functional|by\\.|bit|thread_safe|geometry|statements|print"
    "detail/kernels/|atomic|random"
    "detail/(range/|opencl)|iterator|view"
    "detail/runtime/|place|options|set_options|default_queue|cache|build_ahead|on\\.|into|finish"
    "detail/group/")
foreach(folder IN LISTS engines algorithms)
    list(APPEND layers "detail/${folder}/")
endforeach()
list(APPEND layers "detail/host/")
list(APPEND layers "algorithm/|read|vector|launch|miniball_source|enclose|detail/all_tuning" "kiln\\.|src\\.")
list(APPEND layers "detail/mpi/" "mpi\\.")  # These are above kiln.hpp, so nothing else can include them.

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

# only_in(HOME PATTERN WHAT) checks the current file.
function(only_in home pattern what)
    if(text MATCHES "${pattern}" AND NOT file MATCHES "^(${home})")
        message(SEND_ERROR "${file} has '${CMAKE_MATCH_0}', but ${what} belongs in ${home}")
    endif()
endfunction()

file(GLOB_RECURSE files RELATIVE "${ROOT}/include/kiln" "${ROOT}/include/kiln/*.[hi]pp")
if(NOT files)
    message(FATAL_ERROR "ROOT must name the project's folder")
endif()
file(READ "${ROOT}/include/kiln/src.hpp" separately_compiled)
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
    if(file MATCHES "\\.ipp$" AND NOT separately_compiled MATCHES "<kiln/${file}>")
        message(SEND_ERROR "kiln/src.hpp does not include ${file}")
    endif()
    only_in(detail/range/ "compute(::|/)detail" "what is internal to Boost.Compute")
    only_in(detail/mpi/team "#include <mpi\\.h>|MPI_[A-Z][a-z_]+\\(" "what calls MPI")
    string(REPLACE "#include <mpi.h>" "" text "${text}")
    only_in("detail/runtime/(private_folder|process|settings)" "#include <[a-z_/]+\\.h>|_WIN32|__APPLE__"
        "the operating system")
    only_in(detail/kernels/port "#(el)?if [^\n]*PORT_|__asm__" "a vendor's code")
    only_in(detail/runtime/settings "getenv|stderr, " "the environment and the log")
    if(file MATCHES "^detail/language/" AND text MATCHES "[^a-z_]cl[A-Z][a-z]")
        message(SEND_ERROR "${file} calls OpenCL, which the generator must not")
    endif()
endforeach()

set(kernel_layers port language group ${engines} ${algorithms})
file(GLOB_RECURSE kernels RELATIVE "${ROOT}/kernels" "${ROOT}/kernels/*.cl")
foreach(file IN LISTS kernels)
    get_filename_component(folder "${file}" DIRECTORY)
    list(FIND kernel_layers "${folder}" own)
    file(STRINGS "${ROOT}/kernels/${file}" includes REGEX "^#include")
    list(TRANSFORM includes REPLACE ".*\"(.*)/.*" "\\1")
    foreach(included IN LISTS folder includes)
        list(FIND kernel_layers "${included}" other)
        if(other EQUAL -1 OR other GREATER own)
            message(SEND_ERROR "kernels/${file} needs kernels/${included}, which is in no layer or in a higher one")
        endif()
    endforeach()
endforeach()

foreach(folder IN LISTS engines algorithms)
    foreach(parent include/kiln/detail kernels test)
        if(NOT IS_DIRECTORY "${ROOT}/${parent}/${folder}")
            message(SEND_ERROR "There is no ${parent}/${folder}")
        endif()
    endforeach()
endforeach()
