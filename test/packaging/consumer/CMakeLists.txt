# A project outside Kiln, which takes it from KILN_SOURCE, from KILN_URL, or else from an installation.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES CXX)
enable_testing()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(KILN_SOURCE)
    add_subdirectory("${KILN_SOURCE}" kiln)
elseif(KILN_URL)
    include(FetchContent)
    FetchContent_Declare(kiln GIT_REPOSITORY "${KILN_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(kiln)
else()
    find_package(kiln 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE kiln::kiln)
