# Each example is a whole program. As a test, it must print what is given here.
function(add_example name output)
    add_executable(example_${name} ${name}.cpp)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE kiln_develop)
    add_test(NAME example.${name} COMMAND example_${name})
    set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

add_example(list_devices "compute units.*default")
add_example(miniball "centre \\(1, 0\\), radius 1\ncentre \\(0, 0\\), radius 5\n")
add_example(reverse "1 5 4 3 2 6 ")
add_example(sequence "0 0.25 0.5 0.75 1 ")
add_example(sort "-1 2 3 8 nan ")
add_example(sort_by_key "9:b 7:a 7:d 2:c ")
add_example(morton_sort "the first triangle is at 0 0.*neighbours were [0-9]+\\.[0-9] apart, and are now 1\\.[0-9]")
add_example(own_kernel "10 22 34 ")
add_example(track_slots "first slot: alive 1, type 0.*last slot: alive 0, type 3")
add_example(weld_vertices "40000 vertices became 10201\n.*indices agree")

add_executable(example_bounding_spheres bounding_spheres.cpp)
set_target_properties(example_bounding_spheres PROPERTIES OUTPUT_NAME bounding_spheres)
target_link_libraries(example_bounding_spheres PRIVATE kiln_develop)
add_test(NAME example.bounding_spheres COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:example_bounding_spheres>"
    "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/point_files" -P "${CMAKE_CURRENT_SOURCE_DIR}/bounding_spheres/test.cmake")

kiln_turn_off_disk_cache()
