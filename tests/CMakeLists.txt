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
