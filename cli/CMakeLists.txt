file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ownerguard ${sources})
target_include_directories(ownerguard PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ownerguard PRIVATE webhook CLI11::CLI11)
set_target_properties(ownerguard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Under this name, kubectl runs it as `kubectl ownerguard`.
file(CREATE_LINK ownerguard ${PROJECT_BINARY_DIR}/kubectl-ownerguard SYMBOLIC)
