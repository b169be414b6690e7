add_subdirectory(gsohc)
add_subdirectory(gsohc-run)

if(TARGET CUDA::cupti AND TARGET CUDA::cuda_driver
   AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12)
  add_subdirectory(profiler)
  add_dependencies(gsohc GSOHCProfiler)
  add_dependencies(gsohc-run GSOHCProfiler)
else()
  message(STATUS "Found no CUPTI 12 or later, so 'gsohc profile' cannot record")
endif()
