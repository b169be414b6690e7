//===- Document.cpp - JSON files with a format and a version --------------===//

#include "tools/gsohc/support/Document.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace gsohc {

Expected<json::Value> readDocument(StringRef Path, const DocumentKind &Kind) {
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return errorCodeToError(Contents.getError());
  StringRef Text = (*Contents)->getBuffer();
  Text.consume_front("\uFEFF");
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createStringError("not JSON: " + toString(Document.takeError()));
  const json::Object *Top = Document->getAsObject();
  if (!Top || Top->getString("format") != Kind.Format || !Top->get("version"))
    return createStringError("not a file of '" + Kind.Writer + "'");
  if (Top->getInteger("version") != Kind.Version)
    return createStringError(
        formatv("it has version {0}, and this gsohc reads version {1}",
                *Top->get("version"), Kind.Version));
  return Document;
}

} // namespace gsohc
