# A shared library, so that its standard containers are never merged with the
# instrumented ones of a program under test. It is built against the toolkit's
# own headers, which keeps its entry points true to the real runtime's.
add_library(GSOHCOracle SHARED
  oracle/CudaExecution.cpp
  oracle/CudaGraphs.cpp
  oracle/CudaMemory.cpp
  oracle/DeviceMemory.cpp
  oracle/FaultInjector.cpp
  oracle/HostLibrary.cpp
  oracle/Instrumentation.cpp
  oracle/Machine.cpp
  oracle/Memory.cpp
  oracle/RaceDetector.cpp
  oracle/Scheduler.cpp
  oracle/Server.cpp
  oracle/Termination.cpp
  oracle/Trace.cpp)
target_include_directories(GSOHCOracle PRIVATE include)
target_include_directories(GSOHCOracle SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
# The oracle stands in for a sanitizer's run-time library, so it cannot use one.
target_compile_options(GSOHCOracle PRIVATE
  -Wall -Wextra -O2 -fno-sanitize=all -fno-omit-frame-pointer)
target_link_options(GSOHCOracle PRIVATE
  -fno-sanitize=all LINKER:-Bsymbolic-functions LINKER:-z,now)
set_target_properties(GSOHCOracle PROPERTIES
  CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Clang 19 does not instrument an element of a local array, even if the array is
# passed to a copy, so the oracle would miss races on it.
if(GSOHC_LLVM_VERSION LESS 22)
  set(instrumenting_clang clang++-22)
else()
  set(instrumenting_clang ${GSOHC_CLANG})
endif()

list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include)
set(tools
  --build ${PROJECT_BINARY_DIR}
  --clang ${instrumenting_clang}
  --clang-tidy ${GSOHC_CLANG_TIDY}
  --cuda-path ${cuda_include}/..)

add_test(NAME differential-self-test
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/self_test.py ${tools})
add_test(NAME differential-campaign
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py ${tools}
          --seeds 0:200 --jobs 1 --min-fixed-share 0.5 --shrink 1
          --output ${CMAKE_CURRENT_BINARY_DIR}/findings)
add_test(NAME differential-timers
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py ${tools}
          --timers --seeds 0:100 --jobs 1 --shrink 1
          --output ${CMAKE_CURRENT_BINARY_DIR}/timer-findings)
add_test(NAME differential-rewrites
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/campaign.py ${tools}
          --rewrites --episodes opt-in-* --seeds 0:25 --jobs 1 --shrink 1
          --min-fixed-share 0.5
          --output ${CMAKE_CURRENT_BINARY_DIR}/rewrite-findings)
add_test(NAME differential-recall
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/recall.py ${tools}
          --seeds 0:100 --min-share 0.5)
add_test(NAME differential-repairs
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/repairs.py ${tools}
          --seeds 0:50 --min-share 0.8)
