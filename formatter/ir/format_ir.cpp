#include "formatter/ir/format_ir.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/parse/units.h"
#include "core/source/text.h"
#include "formatter/ir/passes.h"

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
        edits_(edits) {}

  std::string write(ArrayRef<Line> lines) && {
    out_.reserve(text_.size());
    for (size_t i = 0; i + 1 < lines.size(); ++i) {
      startLine(lines[i]);
      for (PieceId id = lines[i].first; id < lines[i + 1].first; ++id) {
        if (id > lines[i].first) space(id);
        if (pieces_[id].role == Role::Shape) closeUp(pieces_[id].range);
      }
    }
    endFile();
    out_ += text_.drop_front(copied_);
    return std::move(out_);
  }

 private:
  void replace(Range range, StringRef with) {
    const StringRef old = range.in(text_);
    if (old == with || directives_.isVerbatim(range.begin)) return;
    out_ += text_.slice(copied_, range.begin);
    out_ += with;
    copied_ = range.end;
    if (edits_ != nullptr) edits_->push_back(Edit::replace(range, with));
  }

  void space(PieceId id) {
    const Range gap = pieces_.gapBefore(id);
    const bool spaced = pieces_[id].spaced;
    const bool isRight = spaced ? gap.size() == 1 && text_[gap.begin] == ' ' : gap.empty();
    if (!isRight) replace(gap, spaced ? " " : "");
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

  /// Writes the lines that end in the gap, and gives what is left of it.
  Range writeLines(Range gap, unsigned commentIndent) {
    bool followsCode = gap.begin > pieces_[0].range.end;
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
    if (indent == gap && line.first != Pieces::kFirst) {
      replace(gap, (lineBreak_ + blanks(line.indent)).str());
    } else {
      replace(indent, blanks(line.indent));
    }
  }

  /// Ends with one line break; a text with nothing in it ends with none.
  void endFile() {
    const Range gap = pieces_.gapBefore(pieces_.end());
    const bool hasCode = pieces_.end() > Pieces::kFirst;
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
  std::string out_;
  Offset copied_ = 0;
  std::string blanks_;
};

Result<std::string> formatCode(StringRef text, std::optional<unsigned> maxWidth,
                               std::vector<Edit>* edits) {
  Result<Pieces> pieces = Pieces::read(text);
  if (!pieces) return pieces.error();
  const Directives directives(text, pieces->comments());
  findStructure(*pieces);
  chooseSpacing(*pieces);
  if (maxWidth) breakLongLines(*pieces, directives, *maxWidth);
  std::string result = Writer(*pieces, directives, edits).write(indentLines(*pieces));
  if (result == text) return result;
  if (const std::optional<Range> changed = pieces->firstDifference(result)) {
    return Problem{*changed, "formatting would change how this reads, which is a bug in oplens"};
  }
  return result;
}

}  // namespace

Result<std::string> formatIr(StringRef text, std::optional<unsigned> maxWidth,
                             std::vector<Edit>* edits) {
  const std::vector<Range> foreign = ir::foreignText(text);
  if (foreign.empty()) return formatCode(text, maxWidth, edits);

  // What is not IR is blanked out for the layout, and then none of the edits may touch it.
  std::string code = text.str();
  for (const Range range : foreign) {
    const auto isInLine = [](char c) { return c != '\n' && c != '\r'; };
    std::replace_if(code.begin() + range.begin, code.begin() + range.end, isInLine, ' ');
  }
  std::vector<Edit> kept;
  if (const auto result = formatCode(code, maxWidth, &kept); !result) return result.error();
  std::erase_if(kept, [&](const Edit& edit) {
    const auto next =
        llvm::partition_point(foreign, [&](Range range) { return range.end <= edit.range.begin; });
    return next != foreign.end() && next->begin < edit.range.end;
  });
  if (edits != nullptr) llvm::append_range(*edits, kept);
  return applyEdits(text, std::move(kept));
}

}  // namespace oplens::formatter
