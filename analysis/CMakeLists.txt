# add_layer(TARGET FOLDER [CLANG] [USES TARGET...])
#
# A layer is compiled with an include directory that holds just its own folder,
# and those of the layers that it uses. An include the wrong way is an error.
function(add_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer CLANG "" USES)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${view}/analysis)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${view}/analysis/${folder}
    SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${view})
  target_link_libraries(${target} PUBLIC GSOHCOptions ${layer_USES})
  if(layer_CLANG)
    use_headers_of(GSOHCPreprocessor ${target})
  else()
    use_headers_of(GSOHCFacts ${target})
  endif()
endfunction()

function(use_headers_of provider target)
  if(NOT target STREQUAL provider)
    target_precompile_headers(${target} REUSE_FROM ${provider})
  endif()
endfunction()

add_layer(GSOHCFacts facts)
add_layer(GSOHCApi api USES GSOHCFacts)
add_layer(GSOHCReport report USES GSOHCFacts)
add_layer(GSOHCLink link USES GSOHCFacts)
add_layer(GSOHCFlow flow USES GSOHCLink)
add_layer(GSOHCFix fix USES GSOHCFlow GSOHCReport)
add_layer(GSOHCIndex index USES GSOHCReport)

add_layer(GSOHCPreprocessor preprocessor CLANG USES GSOHCFacts)
add_layer(GSOHCAst ast CLANG USES GSOHCApi GSOHCPreprocessor GSOHCReport)
add_layer(GSOHCDevice device CLANG USES GSOHCAst)
add_layer(GSOHCLowering lower CLANG USES GSOHCDevice)

target_precompile_headers(GSOHCFacts PRIVATE
  <deque> <map> <set>
  <llvm/ADT/BitVector.h> <llvm/ADT/MapVector.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
)
target_precompile_headers(GSOHCPreprocessor PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtVisitor.h> <clang/Analysis/CFG.h>
  <clang/Lex/Preprocessor.h>
)
