#include "core/ir/parse/units.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "core/ir/dump_log.h"
#include "core/ir/lexer.h"
#include "core/ir/lit/script.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

int64_t braceChange(Tok kind) { return kind == Tok::LBrace ? 1 : kind == Tok::RBrace ? -1 : 0; }

struct Cut {
  Offset offset = 0;
  int64_t depth = 0;
  int64_t lowestDepthAhead = 0;  ///< At this cut or a later one.
};

/// From the start of the piece to its end.
std::vector<Cut> possibleCuts(StringRef text, const Unit& piece, const lit::Script& run) {
  std::vector<Cut> cuts{{piece.range.begin}};
  int64_t depth = 0;
  Lexer lexer(text, piece.code());
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    depth += braceChange(token.kind);
    if (token.kind == Tok::Comment && token.range.begin > piece.code().begin &&
        run.splitsAt(token.range.in(text))) {
      cuts.push_back({token.range.begin, depth});
    }
  }
  cuts.push_back({piece.range.end, depth});
  for (Cut& cut : llvm::reverse(cuts)) cut.lowestDepthAhead = depth = std::min(depth, cut.depth);
  return cuts;
}

void cutAtComments(StringRef text, const Unit& piece, const lit::Script& run,
                   std::vector<Unit>& units) {
  // The standard library's search skips to each '/', which is many times faster than LLVM's here.
  const std::string_view code = piece.code().in(text);
  const auto isThere = [&](std::string_view marker) {
    return code.find(marker) != StringRef::npos;
  };
  if (llvm::none_of(run.splitMarkers(), isThere)) return units.push_back(piece);
  const std::vector<Cut> cuts = possibleCuts(text, piece, run);
  for (size_t first = 0; first + 1 < cuts.size();) {
    size_t last = first + 1;
    // A brace that never closes is a mistake of this unit alone.
    if (cuts[last].lowestDepthAhead <= cuts[first].depth) {
      while (cuts[last].depth > cuts[first].depth) ++last;
    }
    units.push_back({.range = {cuts[first].offset, cuts[last].offset},
                     .foreignSize = first == 0 ? piece.foreignSize : 0,
                     .part = piece.part,
                     .isExcerpt = first == 0 && piece.isExcerpt});
    first = last;
  }
}

/// The names of the files that are given to a tool such as `mlir-opt`.
llvm::StringSet<> optInputs(const lit::Script& run) {
  llvm::StringSet<> names;
  for (const lit::Command& command : run.commands()) {
    if (llvm::none_of(command.words, [](StringRef word) { return word.ends_with("-opt"); }))
      continue;
    for (const StringRef word : command.words) names.insert(llvm::sys::path::filename(word));
  }
  return names;
}

bool holdsIr(StringRef part, const llvm::StringSet<>& optInputs) {
  return llvm::sys::path::has_extension(part) ? part.ends_with(".mlir")
                                              : optInputs.contains(llvm::sys::path::filename(part));
}

/// Cuts at the headers of parts and at markers that are no comments. These are found by lines,
/// since the text around them may be in any language.
std::vector<Unit> cutAtLines(StringRef text, const lit::Script& run) {
  std::vector<Unit> pieces{{.range = Range::at(0, text.size())}};
  if (!run.hasParts() && run.splitMarkers().size() == 1) return pieces;
  const llvm::StringSet<> inputs = optInputs(run);
  bool isIr = true;
  for (Offset at = 0; at < text.size();) {
    const StringRef line = text.slice(at, wholeLines(text, Range::at(at)).end);
    const StringRef part = run.partOpenedBy(line);
    const bool isBareMarker = llvm::any_of(run.splitMarkers(), [&](StringRef marker) {
      return !line.ltrim().starts_with("//") && line.ltrim().starts_with(marker);
    });
    if (!part.empty()) isIr = holdsIr(part, inputs);
    if (!part.empty() || isBareMarker) {
      const Unit next{.range = {at, std::exchange(pieces.back().range.end, at)},
                      .part = part.empty() ? pieces.back().part : part};
      if (at == 0) pieces.clear();
      pieces.push_back(next);
    }
    if (!isIr || isBareMarker || (!part.empty() && !line.starts_with("//"))) {
      pieces.back().foreignSize += line.size();
    }
    at += line.size();
  }
  return pieces;
}

/// Foreign text opens the unit of the dump after it.
std::vector<Unit> cutAtDumps(StringRef text, const DumpLog& log) {
  std::vector<Unit> pieces{{.range = Range::at(0, text.size())}};
  const auto cutAt = [&](Offset at) {
    if (text.take_front(at).empty() || text.take_front(at) == kByteOrderMark) return;
    pieces.push_back({.range = {at, std::exchange(pieces.back().range.end, at)}});
  };
  ArrayRef<Range> foreign = log.foreign();
  const auto takeForeign = [&] {
    cutAt(foreign.front().begin);
    pieces.back().foreignSize = foreign.front().end - pieces.back().range.begin;
    foreign = foreign.drop_front();
  };
  for (const Dump& dump : log.dumps()) {
    if (!foreign.empty() && foreign.front().end == dump.header.begin) {
      takeForeign();
    } else {
      cutAt(dump.header.begin);
    }
    pieces.back().isExcerpt = !dump.isWholeModule;
  }
  if (!foreign.empty()) takeForeign();
  return pieces;
}

}  // namespace

std::vector<Unit> splitIntoUnits(StringRef text) {
  const lit::Script run(text);
  std::vector<Unit> units;
  const DumpLog log(run.hasParts() ? "" : text);
  for (const Unit& piece : log.dumps().empty() ? cutAtLines(text, run) : cutAtDumps(text, log)) {
    cutAtComments(text, piece, run, units);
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
