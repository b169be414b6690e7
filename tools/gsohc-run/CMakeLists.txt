add_executable(gsohc-run Main.cpp)
target_compile_definitions(gsohc-run PRIVATE GSOHC_VERSION="${PROJECT_VERSION}")

# LLVM's own targets would bring in Z3, and need packages that nothing else does.
execute_process(
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles symbolize
  OUTPUT_VARIABLE archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(archives UNIX_COMMAND ${archives})
target_link_libraries(gsohc-run PRIVATE GSOHCRunner ${archives} ${CMAKE_DL_LIBS})
target_link_options(gsohc-run PRIVATE -pthread -static-libstdc++ -static-libgcc
  LINKER:--gc-sections,--as-needed,--strip-debug)

# For compressed debug information.
if(LLVM_ENABLE_ZLIB)
  find_library(GSOHC_ZLIB NAMES libz.a libz.so.1 REQUIRED HINTS ${LLVM_LIBRARY_DIRS})
  target_link_libraries(gsohc-run PRIVATE ${GSOHC_ZLIB})
endif()
if(LLVM_ENABLE_ZSTD)
  find_library(GSOHC_ZSTD NAMES libzstd.a libzstd.so.1 REQUIRED
    HINTS ${LLVM_LIBRARY_DIRS})
  target_link_libraries(gsohc-run PRIVATE ${GSOHC_ZSTD})
endif()
