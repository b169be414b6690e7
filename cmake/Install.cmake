# The installation and the Debian package. Both have the layout of the build
# tree, since gsohc finds its parts from its own path.

install(TARGETS gsohc EXPORT GSOHCTidyTargets DESTINATION bin)
install(TARGETS gsohc-run DESTINATION bin)
install(TARGETS GSOHCTidy DESTINATION lib)
set_property(TARGET gsohc PROPERTY INSTALL_RPATH ${LLVM_LIBRARY_DIRS})
if(TARGET GSOHCProfiler)
  install(TARGETS GSOHCProfiler DESTINATION lib)
  cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti_directory)
  set_property(TARGET GSOHCProfiler PROPERTY INSTALL_RPATH ${cupti_directory})
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/gsohc DESTINATION share)
install(DIRECTORY docs/ DESTINATION share/doc/gsohc)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(GSOHCTidyConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT GSOHCTidyTargets NAMESPACE GSOHC::
  DESTINATION lib/cmake/GSOHCTidy)
install(FILES cmake/GSOHCAddCheck.cmake cmake/GSOHCTidyConfig.cmake
  ${PROJECT_BINARY_DIR}/GSOHCTidyConfigVersion.cmake
  DESTINATION lib/cmake/GSOHCTidy)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gsohc)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_CONTACT "The GSOHC Tidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "clang-tidy checks for CUDA host code")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds, measures and fixes needless waits for the GPU. Needs a CUDA Toolkit.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# dpkg-shlibdeps would ask for the driver, which only profiling needs.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS clang-tidy-${LLVM_VERSION_MAJOR}
  libclang-cpp${LLVM_VERSION_MAJOR} libllvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
