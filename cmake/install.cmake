# Installs the headers, and the files that find_package(kiln) needs.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/kiln")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/kiln-config-version.cmake"
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY include/kiln DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS kiln EXPORT kiln-targets)
install(EXPORT kiln-targets NAMESPACE kiln:: DESTINATION "${package_dir}")
install(FILES cmake/kiln-config.cmake "${PROJECT_BINARY_DIR}/kiln-config-version.cmake" DESTINATION "${package_dir}")
