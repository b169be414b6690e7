//===- NvccFuzzer.cpp - Fuzzes the translator of nvcc's flags -------------===//

#include "tools/gsohc/compdb/NvccArguments.h"
#include "tools/gsohc/compdb/NvccTranslator.h"

using namespace llvm;
using namespace gsohc;

/// The first line is the flags, and the rest is the options file `f`.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const auto [Flags, Options] =
      StringRef(reinterpret_cast<const char *>(Data), Size).split('\n');
  vfs::InMemoryFileSystem Files;
  Files.addFile("/build/f", 0, MemoryBuffer::getMemBufferCopy(Options));
  TranslationContext Context{Files, "/headers"};

  const std::optional<std::vector<std::string>> Words = expectedToOptional(
      translateNvcc({"/build", "a.cu", splitWords("nvcc " + Flags.str()), ""},
                    Toolkit(), Context));
  if (Words && Words->back() != "/build/a.cu")
    report_fatal_error("the translation lost its input file");
  return 0;
}
