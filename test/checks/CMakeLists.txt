# Older packages of LLVM have only lit.py.
find_program(GSOHC_LIT NAMES lit llvm-lit lit.py REQUIRED NAMES_PER_DIR
  HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit)

file(READ lit.site.cfg.py.in site)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lit.site.cfg.py.in)
string(CONFIGURE "${site}" site @ONLY)
file(GENERATE OUTPUT lit.site.cfg.py CONTENT "${site}")

add_test(NAME checks COMMAND ${GSOHC_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
