find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)
find_program(GSOHC_CLANG clang++ REQUIRED
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# add_python_suites(PREFIX SUITE...)
#
# Adds the test PREFIX-SUITE for each test_SUITE.py in the current directory.
# Any of them may import module/module.py and tool/project.py.
function(add_python_suites prefix)
  foreach(suite IN LISTS ARGN)
    add_test(NAME ${prefix}-${suite}
      COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_${suite}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST ${prefix}-${suite} PROPERTY ENVIRONMENT
      PYTHONPATH=${PROJECT_SOURCE_DIR}/test/module:${PROJECT_SOURCE_DIR}/test/tool
      GSOHC_BUILD=${PROJECT_BINARY_DIR}
      GSOHC_CLANG=${GSOHC_CLANG}
      GSOHC_CLANG_TIDY=${GSOHC_CLANG_TIDY}
      GSOHC_LLVM_TOOLS=${LLVM_TOOLS_BINARY_DIR}
      GSOHC_LLVM_VERSION=${LLVM_VERSION_MAJOR}
      GSOHC_MODULE=$<TARGET_FILE:GSOHCTidy>
      GSOHC_NVCC=${CUDAToolkit_NVCC_EXECUTABLE})
  endforeach()
endfunction()

add_subdirectory(benchmarks)
add_subdirectory(checks)
add_subdirectory(differential)
add_subdirectory(fuzz)
add_subdirectory(module)
add_subdirectory(tool)
add_subdirectory(unit)
