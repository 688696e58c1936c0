#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/exec/entries.h"
#include "core/ir/file.h"
#include "core/spec/file.h"

namespace oplens::exec {

/// A text of any language, read for running. The text and the settings must outlive it.
class Program {
 public:
  Program(StringRef text, const FileSettings& settings);

  StringRef text() const { return text_; }
  Language language() const { return settings_.language; }
  /// One of the two is null.
  const ir::File* ir() const { return ir_.get(); }
  const spec::File* spec() const { return spec_ ? &*spec_ : nullptr; }

  ArrayRef<Entry> entries() const { return entries_; }
  std::vector<RunComment> runComments() const;

 private:
  StringRef text_;
  const FileSettings& settings_;
  std::unique_ptr<ir::File> ir_;
  std::optional<spec::File> spec_;
  std::vector<Entry> entries_;
};

}  // namespace oplens::exec
