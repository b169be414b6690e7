//===- ExpectedText.h - What the original program writes --------*- C++ -*-===//

#ifndef GSOHC_TOOLS_GSOHC_TRIAL_EXPECTEDTEXT_H
#define GSOHC_TOOLS_GSOHC_TRIAL_EXPECTEDTEXT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace gsohc {

/// One stream or file of the output. A text must agree with the samples in all
/// that they agree in.
class ExpectedText {
public:
  void learn(std::string Sample);
  /// Describes the first difference, if there is one.
  std::optional<std::string> findDifference(llvm::StringRef Text) const;
  /// A line in which the samples differ, if there is one.
  std::optional<std::string> findVariation() const;

private:
  /// No two are equal.
  std::vector<std::string> Samples;
};

} // namespace gsohc

#endif
