# The library that `gsohc profile` has the driver load into a program.
add_library(GSOHCProfiler MODULE
  DriverCalls.cpp
  DriverThread.cpp
  Injection.cpp
  Recorder.cpp
  Sites.cpp
  Streams.cpp
  TraceWriter.cpp
  Transfers.cpp
)
# It takes xxh3 from LLVM's archive, and shows the program none of LLVM.
target_link_libraries(GSOHCProfiler PRIVATE
  GSOHCOptions CUDA::cupti CUDA::cuda_driver $<TARGET_FILE:LLVMSupport>)
set_target_properties(GSOHCProfiler PROPERTIES CXX_VISIBILITY_PRESET hidden)
# The program has no sanitizer's runtime, whatever gsohc has. With debug
# information, this library's frames would count as the program's.
target_compile_options(GSOHCProfiler PRIVATE -O2 -g0 -fno-sanitize=all)
target_link_options(GSOHCProfiler PRIVATE -fno-sanitize=all
  LINKER:--exclude-libs=ALL,--no-undefined,-z,now)
