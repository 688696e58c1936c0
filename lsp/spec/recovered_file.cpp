#include "lsp/spec/recovered_file.h"

#include <algorithm>

#include "core/source/text.h"

namespace oplens::lsp {
namespace {

// Each round blanks one line in every broken document.
constexpr unsigned kMaxRounds = 4;

}  // namespace

RecoveredFile::RecoveredFile(StringRef text, const FileSettings& settings,
                             std::optional<Offset> keep)
    : original_(spec::File::read(text, settings)) {
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    const size_t skippedBefore = skipped_.size();
    for (const yaml::Document& document : file().yaml().documents) {
      if (!document.error) continue;
      Range line = lineAt(text, document.error->range.begin);
      line.begin = std::clamp(document.marker.end, line.begin, line.end);
      if (!keep || !line.touches(*keep)) skipped_.push_back(line);
    }
    if (skipped_.size() == skippedBefore) return;
    blanked_ = text.str();
    for (const Range line : skipped_) blanked_.replace(line.begin, line.size(), line.size(), ' ');
    mended_ = std::make_unique<spec::File>(spec::File::read(blanked_, settings));
  }
}

const spec::Definition* RecoveredFile::opAt(Offset offset) const {
  const ArrayRef<spec::Definition> ops = file().definitions();
  const auto* found =
      llvm::partition_point(ops, [&](const spec::Definition& op) { return op.range.end < offset; });
  return found != ops.end() && found->range.touches(offset) ? found : nullptr;
}

std::vector<Range> RecoveredFile::skippedLinesOf(const spec::Definition& op) const {
  const bool isLast = &op == &file().definitions().back();
  const Offset end = isLast ? file().text().size() : (&op + 1)->range.begin;
  std::vector<Range> lines;
  llvm::copy_if(skipped_, std::back_inserter(lines),
                [&](Range line) { return op.range.begin <= line.end && line.begin < end; });
  return lines;
}

}  // namespace oplens::lsp
