# The C++ tests need libraries that the product does not. Without them it still builds, and the tests fail.
find_package(GTest QUIET)
find_package(benchmark QUIET)
if(GTest_FOUND AND benchmark_FOUND)
  add_subdirectory(unit)
  add_subdirectory(fuzz)

  add_executable(micro_bench bench/micro.cpp)
  target_link_libraries(micro_bench PRIVATE world admission engine benchmark::benchmark_main)
  target_compile_definitions(micro_bench PRIVATE RECORDED_REVIEWS="${CMAKE_CURRENT_SOURCE_DIR}/fixtures/reviews")
else()
  message(WARNING "The unit tests need GoogleTest and Google Benchmark, which ./dev test installs.")
  add_test(NAME unit/needs_googletest_and_google_benchmark COMMAND ${CMAKE_COMMAND} -E false)
  set_tests_properties(unit/needs_googletest_and_google_benchmark PROPERTIES LABELS unit)
endif()

# Each Python file is one pytest run. Debian's Python, because its packages are invisible to any other.
function(ownerguard_pytest_suite folder timeout_seconds)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${folder}/${name} COMMAND /usr/bin/python3 -m pytest ${file}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder}/${name} PROPERTIES
      LABELS ${folder}
      TIMEOUT ${timeout_seconds}
      ENVIRONMENT "OWNERGUARD_BINARY=$<TARGET_FILE:ownerguard>;OWNERGUARD_BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
endfunction()

ownerguard_pytest_suite(integration 600)
ownerguard_pytest_suite(e2e 900)
ownerguard_pytest_suite(install 3600) # These compile the whole project again.
