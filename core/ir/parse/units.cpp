#include "core/ir/parse/units.h"

#include <algorithm>
#include <string_view>

#include "core/ir/lexer.h"

namespace oplens::ir {
namespace {

constexpr StringRef kMarker = "// -----";

/// The second form heads each dump of `--mlir-print-ir-after-all`. A longer rule is only a comment.
bool isSplitLine(StringRef comment) {
  return comment.consume_front(kMarker) && (comment.trim().empty() || comment.starts_with("//"));
}

int64_t braceChange(Tok kind) { return kind == Tok::LBrace ? 1 : kind == Tok::RBrace ? -1 : 0; }

struct Cut {
  Offset offset = 0;
  int64_t depth = 0;
  int64_t lowestDepthAhead = 0;  ///< At this cut or a later one.
};

/// From the start of the text to its end.
std::vector<Cut> possibleCuts(StringRef text) {
  std::vector<Cut> cuts{{}};
  int64_t depth = 0;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    depth += braceChange(token.kind);
    if (token.kind == Tok::Comment && token.range.begin > 0 && isSplitLine(token.range.in(text))) {
      cuts.push_back({token.range.begin, depth});
    }
  }
  cuts.push_back({static_cast<Offset>(text.size()), depth});
  for (Cut& cut : llvm::reverse(cuts)) cut.lowestDepthAhead = depth = std::min(depth, cut.depth);
  return cuts;
}

}  // namespace

std::vector<Range> splitIntoUnits(StringRef text) {
  // The standard library's search skips to each '/', which is many times faster than LLVM's here.
  if (std::string_view(text).find(kMarker) == std::string_view::npos)
    return {Range::at(0, text.size())};
  const std::vector<Cut> cuts = possibleCuts(text);
  std::vector<Range> units;
  for (size_t first = 0; first + 1 < cuts.size();) {
    size_t last = first + 1;
    // A brace that never closes is a mistake of this unit alone.
    if (cuts[last].lowestDepthAhead <= cuts[first].depth) {
      while (cuts[last].depth > cuts[first].depth) ++last;
    }
    units.push_back({cuts[first].offset, cuts[last].offset});
    first = last;
  }
  return units;
}

int64_t unclosedBraces(StringRef text, Range part) {
  int64_t depth = 0;
  Lexer lexer(text, part);
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    depth += braceChange(token.kind);
  }
  return depth;
}

}  // namespace oplens::ir
