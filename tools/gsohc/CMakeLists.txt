add_library(GSOHCTool STATIC
  commands/Check.cpp
  commands/Commands.cpp
  commands/Dump.cpp
  commands/Explain.cpp
  commands/ProfileCommand.cpp
  compdb/ClangFlags.cpp
  compdb/Database.cpp
  compdb/NvccArguments.cpp
  compdb/NvccTranslator.cpp
  compdb/Project.cpp
  compdb/ShellPrefix.cpp
  compdb/Toolkit.cpp
  index/ClangTidy.cpp
  index/IndexedProject.cpp
  index/Indexer.cpp
  index/Linker.cpp
  output/Changes.cpp
  output/Diagnostics.cpp
  output/Diff.cpp
  output/Printer.cpp
  output/Results.cpp
  output/Rewrite.cpp
  output/Selection.cpp
  profile/Accounting.cpp
  profile/Profile.cpp
  profile/ProfileTable.cpp
  profile/Quantities.cpp
  profile/Ranking.cpp
  profile/Symbolizer.cpp
  profile/TailCalls.cpp
  profile/Timeline.cpp
  profile/TraceReader.cpp
  support/Console.cpp
  support/Foreground.cpp
  support/OutputFile.cpp
  support/Scratch.cpp
  support/SourceFiles.cpp
  support/Subprocess.cpp
)
# For the reader of .clang-tidy, which libclang-cpp lacks.
find_library(GSOHC_CLANG_TIDY_LIBRARY clangTidy REQUIRED
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
target_link_libraries(GSOHCTool PUBLIC
  GSOHCPlanning GSOHCIndex ${GSOHC_CLANG_TIDY_LIBRARY} ${GSOHC_CLANG_LIBRARY} LLVM)
set_property(SOURCE Main.cpp output/Results.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS GSOHC_VERSION="${PROJECT_VERSION}")

add_executable(gsohc Main.cpp)
add_executable(GSOHC::gsohc ALIAS gsohc)
add_dependencies(gsohc GSOHCTidy)
target_link_libraries(gsohc PRIVATE GSOHCTool)
target_compile_definitions(gsohc PRIVATE
  GSOHC_CLANG_TIDY="${GSOHC_CLANG_TIDY}")

# The headers that nvcc and GCC supply, and Clang does not.
set(headers ${PROJECT_BINARY_DIR}/share/gsohc/include)
foreach(header nvcc_prelude.h nvcc_stream_mode.h)
  configure_file(include/${header} ${headers}/${header} COPYONLY)
endforeach()
find_file(GSOHC_OPENMP_HEADER omp.h PATHS /usr/lib/gcc/*/*/include)
file(REMOVE ${headers}/omp.h)
if(GSOHC_OPENMP_HEADER)
  configure_file(include/omp.h.in ${headers}/omp.h @ONLY)
endif()
