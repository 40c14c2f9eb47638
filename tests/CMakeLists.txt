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
# CTest starts the tests with the highest COST first, so that no long one is left to run alone at the end.
# A run whose tests were all deselected, as slow ones are, is shown as skipped: see conftest.py.
function(ownerguard_pytest_suite folder)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "WRAPPER;PROPERTIES")
  file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${folder}/${name} COMMAND ${suite_WRAPPER} /usr/bin/python3 -m pytest ${file}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder}/${name} PROPERTIES
      LABELS ${folder}
      SKIP_RETURN_CODE 77
      ENVIRONMENT "OWNERGUARD_BINARY=$<TARGET_FILE:ownerguard>;OWNERGUARD_BUILD_DIR=${PROJECT_BINARY_DIR}"
      ${suite_PROPERTIES})
  endforeach()
endfunction()

ownerguard_pytest_suite(integration PROPERTIES TIMEOUT 600 COST 10)
ownerguard_pytest_suite(e2e PROPERTIES TIMEOUT 900 COST 30)
# These build the project again and share one image store. They take turns, and give way to the other tests.
ownerguard_pytest_suite(install WRAPPER nice -n 19 PROPERTIES TIMEOUT 3600 COST 1000 RESOURCE_LOCK install)

# The files that take about a minute or more, beside others on two cores.
set_tests_properties(e2e/test_chart_lifecycle e2e/test_overload_connections PROPERTIES COST 140)
set_tests_properties(
  e2e/test_certificates_self_made e2e/test_chart_registration e2e/test_chart_scenarios e2e/test_differential
  e2e/test_examples e2e/test_faults_cluster e2e/test_faults_silence e2e/test_faults_watch
  e2e/test_overload_reviews e2e/test_patches e2e/test_repair_job e2e/test_random_lifetimes
  e2e/test_collector_backlog e2e/test_chart_survival PROPERTIES COST 70)
