# Turns the files of each folder kernels/FOLDER into one header, include/kiln/detail/kernels/FOLDER.hpp.
#
#   cmake -P cmake/embed_kernels.cmake              refreshes the headers
#   cmake -DCHECK=ON -P cmake/embed_kernels.cmake   fails if one is stale, and writes nothing
#
# A kernel's #include lines become references to the other embedded files, so the driver never opens a file.
#
# A file whose opening comment says that it is "also compiled as C++" is copied unchanged to FOLDER_NAME.inc as well,
# for a class to include in its body. The copy lets a program build with the include folder alone.
cmake_minimum_required(VERSION 3.16)

if(NOT DEFINED ROOT)
    get_filename_component(ROOT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
endif()
set(header_dir "${ROOT}/include/kiln/detail/kernels")
set(include_line "#include \"([a-z0-9_]+)/([a-z0-9_]+)\\.cl\"")

# Appends a file's definition to `definitions`, after those of the files in its folder that it includes. Adds the other
# folders that it needs to `used_folders`.
function(render_file folder name)
    if(name IN_LIST rendered)
        return()
    endif()
    list(APPEND rendered "${name}")
    file(READ "${ROOT}/kernels/${folder}/${name}.cl" text)
    string(REGEX MATCHALL "${include_line}" lines "${text}")
    string(REGEX REPLACE "${include_line}" "// includes \\1/\\2.cl" text "${text}")
    set(references "")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "${include_line}" line "${line}")
        list(APPEND references "&${CMAKE_MATCH_1}_${CMAKE_MATCH_2}")
        if(CMAKE_MATCH_1 STREQUAL folder)
            render_file("${folder}" "${CMAKE_MATCH_2}")
        else()
            list(APPEND used_folders "${CMAKE_MATCH_1}")
        endif()
    endforeach()
    list(JOIN references ", " references)
    set(definitions "${definitions}
inline constexpr kernel_file ${folder}_${name}{\"${folder}/${name}.cl\", {${references}}, R\"opencl(${text})opencl\"};
" PARENT_SCOPE)
    set(rendered "${rendered}" PARENT_SCOPE)
    set(used_folders "${used_folders}" PARENT_SCOPE)
endfunction()

function(render_header folder names result)
    set(definitions "")
    set(rendered "")
    set(used_folders "")
    foreach(name IN LISTS names)
        render_file("${folder}" "${name}")
    endforeach()
    list(REMOVE_DUPLICATES used_folders)
    list(SORT used_folders)
    list(TRANSFORM used_folders REPLACE ".+" "#include <kiln/detail/kernels/\\0.hpp>\n")
    list(JOIN used_folders "" includes)
    set(${result} "// Generated from kernels/${folder} by cmake/embed_kernels.cmake. Edit those files, not this one.
#pragma once

${includes}#include <kiln/detail/language/kernel_file.hpp>

namespace kiln::detail::kernels {
${definitions}
}  // namespace kiln::detail::kernels
" PARENT_SCOPE)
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

file(GLOB folders RELATIVE "${ROOT}/kernels" "${ROOT}/kernels/*")
file(GLOB_RECURSE orphans RELATIVE "${header_dir}" "${header_dir}/*.hpp" "${header_dir}/*.inc")
set(stale "")

foreach(folder IN LISTS folders)
    file(GLOB names RELATIVE "${ROOT}/kernels/${folder}" "${ROOT}/kernels/${folder}/*.cl")
    if(NOT names)
        continue()
    endif()
    list(TRANSFORM names REPLACE "\\.cl$" "")
    render_header("${folder}" "${names}" wanted)
    refresh("${folder}.hpp")
    foreach(name IN LISTS names)
        file(READ "${ROOT}/kernels/${folder}/${name}.cl" text)
        if(text MATCHES "also[ \n/]+compiled[ \n/]+as[ \n/]+C\\+\\+")
            string(CONCAT wanted "// Copied from kernels/${folder}/${name}.cl by cmake/embed_kernels.cmake. "
                "Edit that file, not this one.\n" "${text}")
            refresh("${folder}_${name}.inc")
        endif()
    endforeach()
endforeach()

if(NOT CHECK)
    foreach(orphan IN LISTS orphans)
        file(REMOVE "${header_dir}/${orphan}")
    endforeach()
elseif(stale OR orphans)
    message(FATAL_ERROR "Stale kernel headers: ${stale} ${orphans}\nRun: cmake -P cmake/embed_kernels.cmake")
endif()
