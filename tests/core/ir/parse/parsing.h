#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/file.h"

namespace oplens::ir::test {

/// A text and its tree.
class Parsed {
 public:
  explicit Parsed(std::string text, std::optional<Release> target = kNewestRelease,
                  std::shared_ptr<const DialectSet> dialects = nullptr);

  const File* operator->() const { return file_.get(); }
  const File& operator*() const { return *file_; }
  const Unit& unit() const { return file_->units().front(); }
  /// In the order of the text, each before those it holds.
  std::vector<const Op*> ops() const;
  /// The first of this name, which must exist.
  const Op& op(StringRef name) const;
  std::string at(Range range) const { return range.in(text_).str(); }
  /// One a line.
  std::string messages() const;

 private:
  std::string text_;
  std::unique_ptr<File> file_;
};

void expectSound(StringRef text, std::optional<Release> target = kNewestRelease);
/// The text has one fault, at its marked range, and the message holds these words.
void expectFault(FaultKind kind, StringRef marked, StringRef words,
                 std::optional<Release> target = kNewestRelease);
/// The fix of the one fault gives a sound text.
void expectFix(StringRef before, StringRef after);

/// Bodies for `inFunction` that between them use every op of the table.
const std::vector<std::string>& samples();
/// A function of that release, with arguments of many types.
std::string inFunction(StringRef body, Release release = kNewestRelease);

}  // namespace oplens::ir::test
