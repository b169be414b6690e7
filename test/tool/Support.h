//===- Support.h - What the tests of the tool share -------------*- C++ -*-===//

#ifndef GSOHC_TEST_TOOL_SUPPORT_H
#define GSOHC_TEST_TOOL_SUPPORT_H

#include "analysis/index/AtomicFile.h"
#include "tools/gsohc/output/Diagnostics.h"
#include "tools/gsohc/support/Scratch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"

namespace gsohc {

/// A test with a directory of its own.
class FileTest : public testing::Test {
protected:
  std::string path(llvm::StringRef Name) const { return Root.file(Name); }

  std::string write(llvm::StringRef Name, llvm::StringRef Contents) const {
    llvm::cantFail(writeFile(path(Name), Contents));
    return path(Name);
  }

  std::string read(llvm::StringRef Name) const {
    const auto Contents = llvm::MemoryBuffer::getFile(path(Name));
    return Contents ? (*Contents)->getBuffer().str() : "<missing>";
  }

  Scratch Root = llvm::cantFail(Scratch::create());
};

/// Whether \p Failure is an error that says \p Text.
inline testing::AssertionResult failsWith(llvm::Error Failure,
                                          llvm::StringRef Text) {
  const std::string Message = toString(std::move(Failure));
  return testing::AssertionResult(llvm::StringRef(Message).contains(Text))
         << "the message is '" << Message << "'";
}

/// A warning at the first of \p Edits, which are its fix.
inline Diagnostic
warningWithFix(llvm::ArrayRef<clang::tooling::Replacement> Edits) {
  Diagnostic Result("cuda-early-sync", Diagnostic::Warning, "");
  Result.Message.Message = "move it";
  Result.Message.FilePath = Edits.front().getFilePath();
  Result.Message.FileOffset = Edits.front().getOffset();
  for (const clang::tooling::Replacement &Edit : Edits)
    llvm::cantFail(Result.Message.Fix[Edit.getFilePath()].add(Edit));
  return Result;
}

} // namespace gsohc

#endif
