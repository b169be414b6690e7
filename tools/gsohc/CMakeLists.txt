# What gsohc shares with gsohc-run. It uses no part of Clang.
add_library(GSOHCRunner STATIC
  commands/CommandLine.cpp
  commands/ProfileCommand.cpp
  commands/TryCommand.cpp
  output/Diff.cpp
  profile/Accounting.cpp
  profile/DeviceUse.cpp
  profile/Profile.cpp
  profile/ProfileTable.cpp
  profile/Quantities.cpp
  profile/Symbolizer.cpp
  profile/TailCalls.cpp
  profile/Timeline.cpp
  profile/TraceReader.cpp
  support/Console.cpp
  support/Document.cpp
  support/Foreground.cpp
  support/OutputFile.cpp
  support/Scratch.cpp
  support/Subprocess.cpp
  trial/Bench.cpp
  trial/Candidates.cpp
  trial/ExpectedText.cpp
  trial/ProjectCopy.cpp
  trial/Search.cpp
  trial/Shell.cpp
  trial/Timings.cpp
)
target_link_libraries(GSOHCRunner PUBLIC GSOHCIndex)
use_headers_of(GSOHCFacts GSOHCRunner)

add_library(GSOHCTool STATIC
  commands/Check.cpp
  commands/CheckedProject.cpp
  commands/CollectFixes.cpp
  commands/Commands.cpp
  commands/Dump.cpp
  commands/Explain.cpp
  compdb/ClangFlags.cpp
  compdb/Database.cpp
  compdb/NvccArguments.cpp
  compdb/NvccTranslator.cpp
  compdb/Project.cpp
  compdb/Scope.cpp
  compdb/ShellPrefix.cpp
  compdb/Toolkit.cpp
  index/ClangTidy.cpp
  index/IndexedProject.cpp
  index/Indexer.cpp
  index/Linker.cpp
  index/SettingsVerifier.cpp
  output/Baseline.cpp
  output/Changes.cpp
  output/CheckPages.cpp
  output/Diagnostics.cpp
  output/Html.cpp
  output/Landmarks.cpp
  output/Printer.cpp
  output/RefusalCounts.cpp
  output/Results.cpp
  output/Rewrite.cpp
  output/Sarif.cpp
  output/Selection.cpp
  profile/JoinedProfile.cpp
  profile/Predictor.cpp
  profile/Ranking.cpp
  profile/Remedies.cpp
  support/Leftovers.cpp
  support/SourceFiles.cpp
  CheckPages.inc
)
target_precompile_headers(GSOHCTool PRIVATE <map> <set>
  <clang/Tooling/CompilationDatabase.h> <clang/Tooling/Core/Diagnostic.h>
  <llvm/ADT/StringExtras.h> <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>)

set(pages ${PROJECT_SOURCE_DIR}/docs/checks)
file(GLOB page_files CONFIGURE_DEPENDS ${pages}/*.md)
# The list changes when a page is deleted.
file(CONFIGURE OUTPUT CheckPages.txt CONTENT "${page_files}")
add_custom_command(OUTPUT CheckPages.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${pages} -DOUTPUT=CheckPages.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake
  DEPENDS ${page_files} ${CMAKE_CURRENT_BINARY_DIR}/CheckPages.txt
          ${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake VERBATIM)
target_include_directories(GSOHCTool PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# SARIF links the pages where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/doc)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/doc/gsohc
  SYMBOLIC)

# For the reader of .clang-tidy, which libclang-cpp lacks.
find_library(GSOHC_CLANG_TIDY_LIBRARY clangTidy REQUIRED
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
target_link_libraries(GSOHCTool PUBLIC
  GSOHCPlanning GSOHCRunner GSOHCIndex ${GSOHC_CLANG_TIDY_LIBRARY}
  ${GSOHC_CLANG_LIBRARY} LLVM)
set_property(SOURCE Main.cpp output/Sarif.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS GSOHC_VERSION="${PROJECT_VERSION}"
                      GSOHC_MANUAL_URL="${GSOHC_MANUAL_URL}")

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
