# Installs the headers, and the files that find_package(kiln) and pkg-config need. The prefix may be moved afterwards.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/kiln")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/kiln-config-version.cmake"
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY include/kiln DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS kiln EXPORT kiln-targets)
install(EXPORT kiln-targets NAMESPACE kiln:: DESTINATION "${package_dir}")
install(FILES cmake/kiln-config.cmake cmake/compiled.cmake cmake/mpi.cmake
    "${PROJECT_BINARY_DIR}/kiln-config-version.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/kiln")

file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/kiln.pc.in kiln.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/kiln.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
