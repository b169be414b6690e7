add_executable(GSOHCUnitTests
  ApiTableTest.cpp
  FlowTest.cpp
  LinkTest.cpp
  LoweringTest.cpp
  PlanTest.cpp
  Snippets.cpp
)
target_link_libraries(GSOHCUnitTests PRIVATE
  GSOHCIndex GSOHCLowering GSOHCPlanning
  ${GSOHC_CLANG_LIBRARY} LLVM GTest::gtest_main)
set_property(SOURCE Snippets.cpp PROPERTY COMPILE_DEFINITIONS
  GSOHC_SMALL_HEADERS="${PROJECT_SOURCE_DIR}/test/differential/include")
add_test(NAME analysis-units COMMAND GSOHCUnitTests)
