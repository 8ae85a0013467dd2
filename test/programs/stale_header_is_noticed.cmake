# Edits a kernel in a copy of the tree, and expects the check to fail until the headers are refreshed.
file(REMOVE_RECURSE "${WORK}")
file(COPY "${SOURCE}/kernels" "${SOURCE}/include" DESTINATION "${WORK}")
file(APPEND "${WORK}/kernels/reverse/mirror.cl" "// edited\n")

function(embed expected_status)
    execute_process(COMMAND "${CMAKE_COMMAND}" "-DROOT=${WORK}" ${ARGN} -P "${SOURCE}/cmake/embed_kernels.cmake"
        RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL expected_status)
        message(FATAL_ERROR "embed_kernels.cmake ${ARGN} gave status ${status}, not ${expected_status}")
    endif()
endfunction()

embed(1 -DCHECK=ON)
embed(0)
embed(0 -DCHECK=ON)
