#include "cli/comparing/ir_diff.h"

#include <llvm/ADT/StringExtras.h>

#include "core/source/diff.h"

namespace oplens::cli {
namespace {

/// `%12` becomes `%`, and `%cst_3` becomes `%cst`.
std::string withoutNumbering(StringRef text) {
  std::string plain;
  while (text.contains('%')) {
    const auto [start, rest] = text.split('%');
    const StringRef name = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    StringRef stem = name.rtrim("0123456789");
    if (!stem.empty() && !stem.consume_back("_")) stem = name;
    plain += start.str() + "%" + stem.str();
    text = rest.drop_front(name.size());
  }
  return plain + text.str();
}

}  // namespace

std::vector<std::string> diffOfIr(StringRef before, StringRef after) {
  std::string diff = unifiedDiff("", withoutNumbering(before), withoutNumbering(after));
  if (diff.empty()) diff = unifiedDiff("", before, after);
  SmallVector<StringRef> oldLines;
  SmallVector<StringRef> newLines;
  before.split(oldLines, '\n');
  after.split(newLines, '\n');

  // Puts the real lines back. These count from 1, as the hunks' headers do.
  size_t oldLine = 0;
  size_t newLine = 0;
  std::vector<std::string> lines;
  for (const StringRef line : llvm::split(diff, '\n')) {
    if (line.starts_with("@@")) {
      line.split('-').second.consumeInteger(10, oldLine);
      line.split('+').second.consumeInteger(10, newLine);
      lines.push_back(line.str());
    } else if (!lines.empty() && line.starts_with("-")) {
      lines.push_back("-" + oldLines[oldLine++ - 1].str());
    } else if (!lines.empty() && (line.starts_with("+") || line.starts_with(" "))) {
      oldLine += line.starts_with(" ") ? 1 : 0;
      lines.push_back(line.front() + newLines[newLine++ - 1].str());
    }
  }
  return lines;
}

}  // namespace oplens::cli
