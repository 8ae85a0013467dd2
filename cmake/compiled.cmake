# The target kiln::compiled: Kiln with KILN_SEPARATE_COMPILATION. Its one file is compiled by the project that links it,
# with that project's compiler and flags, so an installed Kiln still holds nothing but headers.
if(NOT TARGET kiln_compiled)
    file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/kiln_compiled.cpp" CONTENT "#include <kiln/src.hpp>\n")
    add_library(kiln_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/kiln_compiled.cpp")
    add_library(kiln::compiled ALIAS kiln_compiled)
    target_link_libraries(kiln_compiled PUBLIC kiln::kiln)
    target_compile_definitions(kiln_compiled PUBLIC KILN_SEPARATE_COMPILATION)
    set_target_properties(kiln_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
endif()
