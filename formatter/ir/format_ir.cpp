#include "formatter/ir/format_ir.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/huge_pages.h"
#include "core/source/limits.h"
#include "core/source/parallel.h"
#include "core/source/text.h"
#include "formatter/ir/passes.h"
#include "formatter/ir/tables.h"

namespace oplens::formatter {
namespace {

/// MLIR prints two blanks before its list of a block's predecessors.
unsigned blanksBeside(StringRef comment) {
  if (!comment.consume_front("// ")) return 1;
  comment = comment.drop_while(llvm::isDigit);
  const bool listsPredecessors = comment.starts_with("pred: ^") ||
                                 comment.starts_with(" preds: ^") ||
                                 comment.starts_with("no predecessors");
  return listsPredecessors ? 2 : 1;
}

/// Copies the text, and rewrites the gaps between its pieces.
class Writer {
 public:
  Writer(const Pieces& pieces, const Directives& directives, std::vector<Edit>* edits)
      : pieces_(pieces),
        directives_(directives),
        text_(pieces.text()),
        lineBreak_(lineBreakOf(text_)),
        edits_(edits),
        copied_(pieces.part().begin) {}

  /// Empty if every gap is right already.
  std::optional<std::string> write(ArrayRef<Line> lines) && {
    const Range part = pieces_.part();
    for (size_t i = 0; i + 1 < lines.size(); ++i) {
      startLine(lines[i]);
      for (PieceId id = lines[i].first; id < lines[i + 1].first; ++id) {
        if (id > lines[i].first) space(id);
        if (pieces_.isShape(id)) closeUp(pieces_.range(id));
      }
    }
    if (part.end == text_.size()) endFile();
    if (out_) *out_ += text_.slice(copied_, part.end);
    return std::move(out_);
  }

 private:
  void replace(Range range, StringRef with) {
    const StringRef old = range.in(text_);
    if (old == with || directives_.isVerbatim(range.begin)) return;
    if (!out_) out_.emplace().reserve(pieces_.part().size());
    *out_ += text_.slice(copied_, range.begin);
    *out_ += with;
    copied_ = range.end;
    if (edits_ != nullptr) edits_->push_back(Edit::replace(range, with));
  }

  void space(PieceId id) {
    const Range gap = pieces_.gapBefore(id);
    const bool spaced = pieces_[id].spaced;
    const bool isRight = spaced ? gap.size() == 1 && text_[gap.begin] == ' ' : gap.empty();
    if (!isRight && !pieces_[id].inTable) replace(gap, spaced ? " " : "");
  }

  void closeUp(Range dimensions) {
    const StringRef written = dimensions.in(text_);
    if (llvm::any_of(written, [](char c) { return c <= ' '; })) {
      replace(dimensions, withoutBlanks(written));
    }
  }

  StringRef blanks(unsigned count) {
    if (blanks_.size() < count) blanks_.resize(count, ' ');
    return StringRef(blanks_).take_front(count);
  }

  /// One line's worth of a gap: blanks, and perhaps a comment.
  void writeRest(Range rest, unsigned indent, bool followsCode) {
    const StringRef comment = rest.in(text_).ltrim(kBlanks);
    if (comment.empty()) return replace(rest, "");
    const bool isForTools = directives_.isForTools(comment);
    if (isForTools && !followsCode) return;
    const Range range = Range::of(comment, text_);
    replace({rest.begin, range.begin}, blanks(followsCode ? blanksBeside(comment) : indent));
    if (!isForTools) replace({Range::of(comment.rtrim(kBlanks), text_).end, range.end}, "");
  }

  bool hasCodeBefore(Range gap) const {
    return pieces_.part().begin > 0 || gap.begin > pieces_.range(0).end;
  }

  /// Writes the lines that end in the gap, and gives what is left of it.
  Range writeLines(Range gap, unsigned commentIndent) {
    bool followsCode = hasCodeBefore(gap);
    for (Offset at = gap.begin; at < gap.end; ++at) {
      if (text_[at] != '\n' && text_[at] != '\r') continue;
      writeRest({gap.begin, at}, commentIndent, followsCode);
      gap.begin = at + 1;
      followsCode = false;
    }
    return gap;
  }

  void startLine(const Line& line) {
    const Range gap = pieces_.gapBefore(line.first);
    const Range indent = writeLines(gap, line.commentIndent);
    if (indent == gap && hasCodeBefore(gap)) {
      replace(gap, (lineBreak_ + blanks(line.indent)).str());
    } else {
      replace(indent, blanks(line.indent));
    }
  }

  /// Ends with one line break; a text with nothing in it ends with none.
  void endFile() {
    const Range gap = pieces_.gapBefore(pieces_.end());
    const bool hasCode = hasCodeBefore(gap);
    const bool hasComment =
        !pieces_.comments().empty() && gap.contains(pieces_.comments().back().begin);
    const Offset last = hasComment ? pieces_.comments().back().end : gap.begin;
    const Range rest = writeLines({gap.begin, last}, 0);
    writeRest(rest, 0, /*followsCode=*/hasCode && rest.begin == gap.begin);
    const StringRef tail = text_.drop_front(last).ltrim(kBlanks);
    const StringRef written = tail.take_front(tail.starts_with("\r\n") ? 2 : 1);
    replace({last, gap.end}, !hasCode && !hasComment ? "" : written.empty() ? lineBreak_ : written);
  }

  const Pieces& pieces_;
  const Directives& directives_;
  const StringRef text_;
  const StringRef lineBreak_;
  std::vector<Edit>* edits_;
  Offset copied_;
  std::optional<std::string> out_;
  std::string blanks_;
};

/// Cuts a long file after top-level ops that end their line with a region. How a part is laid out
/// does not depend on the others.
std::vector<Range> independentParts(const ir::File& file) {
  const StringRef text = file.text();
  std::vector<Range> parts{Range::at(0, text.size())};
  // A part goes through several passes, which are fastest while it stays in the cache.
  constexpr size_t kPartBytes = size_t{16} << 10;
  constexpr size_t kLeastBytesToCut = size_t{512} << 10;
  if (text.size() < kLeastBytesToCut) return parts;
  for (size_t from = kPartBytes; from < text.size(); from += kPartBytes) {
    const ArrayRef<ir::Op*> ops = file.unitAt(from).body->ops;
    const auto* next =
        llvm::partition_point(ops, [&](const ir::Op* op) { return op->range.end < from; });
    if (next == ops.end() || next + 1 == ops.end()) continue;
    const Offset cut = (*next)->range.end;
    const StringRef around = text.substr(cut - 1);
    if (cut > parts.back().begin && (around.starts_with("}\n") || around.starts_with("}\r"))) {
      parts.push_back({cut, std::exchange(parts.back().end, cut)});
    }
  }
  return parts;
}

std::vector<Realigned> realignedAmong(ArrayRef<Line> lines, const Pieces& pieces) {
  std::vector<Realigned> realigned;
  PieceId owner = 0;
  Range anchor;
  for (const Line& line : lines) {
    if (line.alignedIn == 0 || !pieces.tokens()[line.first].startsLine) continue;
    const unsigned written = pieces.writtenColumn(line.first);
    if (written == line.indent) continue;
    if (std::exchange(owner, line.alignedIn) != line.alignedIn) {
      anchor = lineAt(pieces.text(), pieces.range(owner).begin);
    }
    realigned.push_back({anchor, Range::at(pieces.range(line.first).begin - written, written)});
  }
  return realigned;
}

struct FormattedPart {
  std::optional<std::string> text;  ///< Empty if the part stays as it is.
  IrEdits changes;
  std::optional<Problem> problem;
};

/// `code` is the file's text, with blanks in place of what is not IR.
Result<std::optional<std::string>> formatCode(const ir::File& file, StringRef code,
                                              std::optional<unsigned> maxWidth, IrEdits* changes) {
  const Directives directives(code, file.comments());
  const auto format = [&](const ir::Tokens& tokens, Range part,
                          OpLayouts& layouts) -> FormattedPart {
    if (tokens.unbalanced()) return {.problem = tokens.unbalanced()};
    Pieces pieces(tokens, code, part);
    findStructure(pieces);
    chooseSpacing(pieces, layouts);
    findTables(pieces, directives);
    if (maxWidth) breakLongLines(pieces, directives, *maxWidth);
    FormattedPart result;
    const std::vector<Line> lines = indentLines(pieces, directives);
    result.text = Writer(pieces, directives, changes != nullptr ? &result.changes.edits : nullptr)
                      .write(lines);
    if (changes != nullptr) result.changes.realigned = realignedAmong(lines, pieces);
    if (!result.text) return {};
    if (const std::optional<Range> changed = pieces.firstDifference(*result.text)) {
      result.problem = {*changed,
                        "formatting would change how this reads, which is a bug in oplens"};
    }
    return result;
  };

  std::vector<Range> parts = independentParts(file);
  std::vector<FormattedPart> results(parts.size());
  if (parts.size() > 1) {
    Jobs jobs(parts.size());
    onThreads(parts.size(), [&] {
      OpLayouts layouts;
      while (const std::optional<size_t> i = jobs.take()) {
        results[*i] = format(ir::Tokens(file, parts[*i]), parts[*i], layouts);
      }
    });
  }
  // In a broken file, a bracket may close in another part than it opens in.
  const auto hasProblem = [](const FormattedPart& part) { return part.problem.has_value(); };
  if (parts.size() == 1 || llvm::any_of(results, hasProblem)) {
    parts = {Range::at(0, code.size())};
    OpLayouts layouts;
    results = {format(file.tokens(), parts.front(), layouts)};
  }

  const auto changesText = [](const FormattedPart& part) { return part.text || part.problem; };
  if (llvm::none_of(results, changesText)) return std::optional<std::string>();

  std::string joined;
  joined.reserve(code.size());
  preferHugePages(joined.data(), code.size());
  for (const auto& [range, part] : llvm::zip_equal(parts, results)) {
    if (part.problem) return *part.problem;
    joined += part.text ? StringRef(*part.text) : range.in(code);
    if (changes == nullptr) continue;
    llvm::append_range(changes->edits, part.changes.edits);
    llvm::append_range(changes->realigned, part.changes.realigned);
  }
  return std::optional(std::move(joined));
}

}  // namespace

Result<std::optional<std::string>> formatIr(const ir::File& file, std::optional<unsigned> maxWidth,
                                            IrEdits* changes) {
  const StringRef text = file.text();
  std::vector<Range> foreign;
  for (const ir::Unit& unit : file.units()) {
    if (unit.tooDeep) {
      return Problem{*unit.tooDeep, formatted("this is nested more than {0} deep", kMaxNesting)};
    }
    if (unit.foreignSize > 0) foreign.push_back(Range::at(unit.range.begin, unit.foreignSize));
  }
  if (foreign.empty()) return formatCode(file, text, maxWidth, changes);

  // What is not IR is blanked out for the layout, and then none of the edits may touch it.
  std::string code = text.str();
  for (const Range range : foreign) {
    const auto isInLine = [](char c) { return c != '\n' && c != '\r'; };
    std::replace_if(code.begin() + range.begin, code.begin() + range.end, isInLine, ' ');
  }
  IrEdits kept;
  if (const auto result = formatCode(file, code, maxWidth, &kept); !result) return result.error();
  std::erase_if(kept.edits, [&](const Edit& edit) {
    const auto next =
        llvm::partition_point(foreign, [&](Range range) { return range.end <= edit.range.begin; });
    return next != foreign.end() && next->begin < edit.range.end;
  });
  if (changes != nullptr) *changes = kept;
  if (kept.edits.empty()) return std::optional<std::string>();
  return std::optional(applyEdits(text, std::move(kept.edits)));
}

}  // namespace oplens::formatter
