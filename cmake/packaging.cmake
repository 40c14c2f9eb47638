include(GNUInstallDirs)

install(TARGETS ownerguard)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-ownerguard TYPE BIN)
install(PROGRAMS cli/kubectl_complete-ownerguard TYPE BIN)
install(FILES README.md LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ownerguard maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
