add_executable(GSOHCToolTests
  CacheTest.cpp
  DatabaseTest.cpp
  DeviceUseTest.cpp
  DiagnosticsTest.cpp
  DiffTest.cpp
  FolderChecksTest.cpp
  NvccTranslatorTest.cpp
  RewriteTest.cpp
  SelectionTest.cpp
  ShellPrefixTest.cpp
  ToolkitTest.cpp
  TrialTest.cpp
)
target_link_libraries(GSOHCToolTests PRIVATE GSOHCTool GTest::gtest_main)
target_precompile_headers(GSOHCToolTests PRIVATE <gtest/gtest.h>
  <clang/Tooling/Core/Diagnostic.h> <llvm/Support/FileSystem.h>)
add_test(NAME tool-units COMMAND GSOHCToolTests)

set(suites across_files baseline changes commands databases dialect dump example
  exclusions extents failures files folders formats gains guides hooks index
  library_promises link moved_text other_files ranking settings setup stream_mode try)
if(GSOHC_INSTALL)
  list(APPEND suites install)
endif()

if(TARGET GSOHCProfiler)
  # Like the real libraries, it has no debug information and no sanitizer.
  add_library(GSOHCFakeCuda SHARED FakeCuda.cpp)
  target_link_libraries(GSOHCFakeCuda PRIVATE GSOHCOptions ${CMAKE_DL_LIBS})
  target_include_directories(GSOHCFakeCuda SYSTEM PRIVATE
    ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_CUPTI_INCLUDE_DIR})
  target_compile_options(GSOHCFakeCuda PRIVATE -g0 -fno-sanitize=all)
  target_link_options(GSOHCFakeCuda PRIVATE -fno-sanitize=all)
  set_target_properties(GSOHCFakeCuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)
  list(APPEND suites profile repeats)
endif()

add_python_suites(tool ${suites})

# CUPTI keeps its memory when it is unloaded at exit.
if(TEST tool-profile)
  set_property(TEST tool-profile tool-repeats APPEND PROPERTY ENVIRONMENT
    LSAN_OPTIONS=detect_leaks=0)
endif()
