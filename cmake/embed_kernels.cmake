# Turns each kernels/FOLDER/NAME.cl into include/kiln/detail/kernels/FOLDER/NAME.hpp.
#
#   cmake -P cmake/embed_kernels.cmake              refreshes the headers
#   cmake -DCHECK=ON -P cmake/embed_kernels.cmake   fails if one is stale, and writes nothing
#
# A kernel's #include lines become references to the other embedded files, so the driver never opens a file.
#
# A file whose opening comment says "Also compiled as C++" gets a NAME.inc too, for a class to include in its body. There
# each name in capitals starts with KILN_DETAIL_, so that no macro of the user's is in the way.
cmake_minimum_required(VERSION 3.16)

if(NOT DEFINED ROOT)
    get_filename_component(ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
endif()
set(header_dir "${ROOT}/include/kiln/detail/kernels")
set(include_line "#include \"([a-z0-9_/]+)\\.cl\"")

function(render_header stem result)
    file(READ "${ROOT}/kernels/${stem}.cl" text)
    string(REGEX MATCHALL "${include_line}" lines "${text}")
    string(REGEX REPLACE "${include_line}" "// includes \\1.cl" text "${text}")
    set(includes "")
    set(references "")
    foreach(line IN LISTS lines)
        string(REGEX REPLACE "${include_line}" "\\1" included "${line}")
        string(MAKE_C_IDENTIFIER "${included}" identifier)
        string(APPEND includes "#include <kiln/detail/kernels/${included}.hpp>\n")
        list(APPEND references "&${identifier}")
    endforeach()
    list(JOIN references ", " references)
    string(MAKE_C_IDENTIFIER "${stem}" identifier)
    set(${result} "// Generated from kernels/${stem}.cl by cmake/embed_kernels.cmake. Edit that file, not this one.
#pragma once

#include <kiln/detail/codegen/kernel_file.hpp>
${includes}
namespace kiln::detail::kernels {

inline constexpr kernel_file ${identifier}{\"${stem}.cl\", {${references}}, R\"opencl(${text})opencl\"};

}  // namespace kiln::detail::kernels
" PARENT_SCOPE)
endfunction()

function(render_host_code stem text result)
    string(REGEX REPLACE "${include_line}|//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "[A-Z][A-Z_]+" "KILN_DETAIL_\\0" text "${text}")
    string(REGEX REPLACE " +\n" "\n" text "${text}")
    string(REGEX REPLACE "\n\n+" "\n\n" text "${text}")
    set(${result} "// Generated from kernels/${stem}.cl by cmake/embed_kernels.cmake. Edit that file, not this one.${text}"
        PARENT_SCOPE)
endfunction()

# Sees that the file `name` holds `wanted`.
macro(refresh name)
    list(REMOVE_ITEM orphans "${name}")
    set(found "")
    if(EXISTS "${header_dir}/${name}")
        file(READ "${header_dir}/${name}" found)
    endif()
    if(NOT found STREQUAL wanted)
        list(APPEND stale "${name}")
        if(NOT CHECK)
            file(WRITE "${header_dir}/${name}" "${wanted}")
        endif()
    endif()
endmacro()

file(GLOB_RECURSE sources RELATIVE "${ROOT}/kernels" "${ROOT}/kernels/*.cl")
file(GLOB_RECURSE orphans RELATIVE "${header_dir}" "${header_dir}/*.hpp" "${header_dir}/*.inc")
set(stale "")

foreach(source IN LISTS sources)
    string(REGEX REPLACE "\\.cl$" "" stem "${source}")
    render_header("${stem}" wanted)
    refresh("${stem}.hpp")
    file(READ "${ROOT}/kernels/${source}" text)
    if(text MATCHES "Also compiled as C\\+\\+")
        render_host_code("${stem}" "${text}" wanted)
        refresh("${stem}.inc")
    endif()
endforeach()

if(NOT CHECK)
    foreach(orphan IN LISTS orphans)
        file(REMOVE "${header_dir}/${orphan}")
    endforeach()
elseif(stale OR orphans)
    message(FATAL_ERROR "Stale kernel headers: ${stale} ${orphans}\nRun: cmake -P cmake/embed_kernels.cmake")
endif()
