# add_way(WAY PROGRAM): tests that way of getting Kiln, if the program that it needs is installed.
function(add_way way program)
    find_program(kiln_found_${way} ${program})
    if(NOT kiln_found_${way})
        message(STATUS "${program} is not installed: leaving out packaging.${way}")
        return()
    endif()
    add_test(NAME packaging.${way}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consume" ${way} "${CMAKE_CURRENT_BINARY_DIR}" ${PROJECT_VERSION})
    set_property(TEST packaging.${way} PROPERTY ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endfunction()

foreach(way flags subdirectory find_package archive)
    add_way(${way} bash)
endforeach()
add_way(fetch_content git)
add_way(pkg_config pkg-config)
add_way(deb dpkg-deb)
kiln_turn_off_disk_cache()
