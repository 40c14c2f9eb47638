# The fuzz targets and the micro-benchmark use it too.
add_library(world STATIC world.cpp)
target_include_directories(world PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(world PUBLIC policy)

file(GLOB sources CONFIGURE_DEPENDS test_*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE world admission engine GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE RECORDED_REVIEWS="${PROJECT_SOURCE_DIR}/tests/fixtures/reviews"
                           RULES_PAGE="${PROJECT_SOURCE_DIR}/docs/rules.md")
# Optimising tables and assertions would take far longer than running them does.
target_compile_options(unit_tests PRIVATE -O0 -U_FORTIFY_SOURCE)

include(GoogleTest)
gtest_discover_tests(unit_tests TEST_PREFIX unit/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS unit TIMEOUT 300)
