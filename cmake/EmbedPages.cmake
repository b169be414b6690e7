# cmake -DFOLDER=docs/checks -DOUTPUT=CheckPages.inc -P EmbedPages.cmake
#
# Writes each page of the folder as a case of an llvm::StringSwitch.
file(GLOB pages ${FOLDER}/*.md)
set(cases "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND cases ".Case(\"${name}\", R\"page(${text})page\")\n")
endforeach()
file(WRITE ${OUTPUT} "${cases}")
