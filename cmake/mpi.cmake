# The target kiln::mpi, for programs that include kiln/mpi.hpp. It exists only if MPI has been found by now, so a project
# that does not use MPI never searches for it.
if(TARGET MPI::MPI_CXX AND NOT TARGET kiln_mpi)
    add_library(kiln_mpi INTERFACE)
    add_library(kiln::mpi ALIAS kiln_mpi)
    target_link_libraries(kiln_mpi INTERFACE kiln::kiln MPI::MPI_CXX)
endif()
