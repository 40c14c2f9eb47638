option(OWNERGUARD_FUZZ "Link the fuzz targets with libFuzzer; tests/fuzz/run sets this" OFF)

if(OWNERGUARD_FUZZ)
  add_library(fuzz_driver OBJECT libfuzzer.cpp)
  target_link_options(fuzz_driver PUBLIC -fsanitize=fuzzer)
else()
  add_library(fuzz_driver OBJECT replay.cpp)
endif()
target_link_libraries(fuzz_driver PUBLIC world)

# The inputs are those in seeds/NAME, where findings are kept too, and those that the other arguments match.
function(ownerguard_fuzz_target name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver admission files)
  file(GLOB inputs CONFIGURE_DEPENDS seeds/${name}/* ${ARGN})
  add_test(NAME unit/replay_${name} COMMAND fuzz_${name} ${inputs})
  set_tests_properties(unit/replay_${name} PROPERTIES LABELS unit TIMEOUT 120)

  list(JOIN inputs "," seed_list)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.seeds "${seed_list}")
endfunction()

ownerguard_fuzz_target(review
  ${PROJECT_SOURCE_DIR}/tests/fixtures/reviews/*.json ${PROJECT_SOURCE_DIR}/examples/quick-start/*.json)
ownerguard_fuzz_target(stream)
ownerguard_fuzz_target(policy ${PROJECT_SOURCE_DIR}/examples/*/policy.yaml)
