add_library(GSOHCPlanning STATIC Doubts.cpp Planner.cpp Planning.cpp)
target_link_libraries(GSOHCPlanning PUBLIC GSOHCFix)
use_headers_of(GSOHCFacts GSOHCPlanning)

add_library(GSOHCTidy MODULE BoolOptions.cpp ErrorFilter.cpp IndexCheck.cpp
  Module.cpp PlannedCheck.cpp Session.cpp SessionCheck.cpp)
target_link_libraries(GSOHCTidy PRIVATE
  GSOHCDevice GSOHCIndex GSOHCLowering GSOHCPlanning)
target_precompile_headers(GSOHCTidy PRIVATE <clang-tidy/ClangTidyCheck.h>
  $<TARGET_PROPERTY:GSOHCPreprocessor,PRECOMPILE_HEADERS>)
list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
set_property(SOURCE Module.cpp PROPERTY
  COMPILE_DEFINITIONS GSOHC_CUDA_INCLUDE="${cuda_include}")

# A check that reads facts needs no Clang, and also runs in gsohc's link step.
set(target_for_FACTS GSOHCPlanning)
set(target_for_AST GSOHCTidy)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Checks.def)
file(STRINGS Checks.def rows REGEX "^CHECK")
foreach(row IN LISTS rows)
  string(REGEX MATCH "\"(.+)\", ([A-Z]+)" _ ${row})
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_MATCH_1}/*.cpp)
  target_sources(${target_for_${CMAKE_MATCH_2}} PRIVATE ${sources})
endforeach()
