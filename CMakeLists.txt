cmake_minimum_required(VERSION 3.25)
project(ownerguard VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Kubernetes admission webhook that guards owner references")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BUILD_TESTING "Build the tests" ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

add_compile_definitions(OWNERGUARD_VERSION="${PROJECT_VERSION}")

add_subdirectory(lib)
add_subdirectory(server)
add_subdirectory(cli)
include(cmake/packaging.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
