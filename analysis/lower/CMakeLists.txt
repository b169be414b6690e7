# The only part of the analysis that includes Clang's headers.
add_library(GSOHCLowering STATIC
  ApiCalls.cpp
  ApiSpelling.cpp
  Calls.cpp
  ControlFlow.cpp
  Deferral.cpp
  DevicePointers.cpp
  DeviceScan.cpp
  DeviceSummary.cpp
  DeviceText.cpp
  Directives.cpp
  Errno.cpp
  Expressions.cpp
  Formats.cpp
  FunctionBuilder.cpp
  HiddenEffects.cpp
  KernelWrites.cpp
  Launches.cpp
  LibraryState.cpp
  Marks.cpp
  Moves.cpp
  Objects.cpp
  OtherBuilds.cpp
  Outline.cpp
  Polling.cpp
  Portability.cpp
  Preprocessing.cpp
  References.cpp
  Toolkit.cpp
  Types.cpp
  UnitLowering.cpp
)
target_link_libraries(GSOHCLowering PUBLIC GSOHCAnalysis)
target_precompile_headers(GSOHCLowering PRIVATE
  <analysis/Versions.h>
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/StmtVisitor.h>
  <clang/Analysis/CFG.h>
  <clang/Lex/Preprocessor.h>
)
