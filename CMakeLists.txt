cmake_minimum_required(VERSION 3.25)
project(GSOHCTidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# A parent project is not to find these files in its database.
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(GSOHC_LLVM_VERSION 22 CACHE STRING "Major version of LLVM to build for")
set(GSOHC_MANUAL_URL "" CACHE STRING "Where docs/ is published, for links in SARIF")
option(GSOHC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GSOHC_INSTALL "Add the rules for installing" ${PROJECT_IS_TOP_LEVEL})
option(GSOHC_FIND_SYSTEM_HEADERS
  "Search /usr/include too, for a Clang with a sysroot of its own" OFF)
include(CMakeDependentOption)
cmake_dependent_option(GSOHC_OPTIMIZE "Optimise, and leave out assertions" ON
  "NOT GSOHC_BUILD_TESTS" OFF)

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-${GSOHC_LLVM_VERSION})
find_package(CUDAToolkit REQUIRED)
find_library(GSOHC_CLANG_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_program(GSOHC_CLANG_TIDY clang-tidy REQUIRED
  PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# What every target of the project compiles with. It links nothing: a module
# takes LLVM and Clang from the clang-tidy that loads it.
add_library(GSOHCOptions INTERFACE)
target_include_directories(GSOHCOptions SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(GSOHCOptions INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  -fvisibility-inlines-hidden)
# Not left to the build type: a project that is being debugged wants a fast tool.
if(GSOHC_OPTIMIZE)
  target_compile_options(GSOHCOptions INTERFACE -O2)
  target_compile_definitions(GSOHCOptions INTERFACE NDEBUG)
endif()

add_subdirectory(analysis)
# The layers of the analysis see only each other. The rest sees the whole tree.
include_directories(${PROJECT_SOURCE_DIR})
add_subdirectory(checks)
if(GSOHC_FIND_SYSTEM_HEADERS)
  set_property(SOURCE checks/Module.cpp DIRECTORY checks APPEND PROPERTY
    COMPILE_DEFINITIONS GSOHC_MULTIARCH="${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
endif()
add_subdirectory(tools)

include(cmake/GSOHCAddCheck.cmake)
if(GSOHC_INSTALL)
  include(cmake/Install.cmake)
endif()

if(GSOHC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
