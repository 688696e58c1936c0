#include "core/ir/lit/pattern.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

namespace oplens::ir::lit {
namespace {

bool isInVariableName(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

/// Where the `]]` that closes a variable is. Its regex may hold brackets: `[[X:[a-z]]]`.
size_t findVariableEnd(StringRef rest) {
  size_t depth = 0;
  for (size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == '\\') {
      ++at;
    } else if (rest[at] == '[') {
      ++depth;
    } else if (rest[at] == ']' && depth-- == 0) {
      return rest.substr(at).starts_with("]]") ? at : StringRef::npos;
    }
  }
  return StringRef::npos;
}

class PatternReader {
 public:
  PatternReader(StringRef text, Range range) : text_(text), rest_(range.in(text)) {}

  Pattern read() {
    while (!rest_.empty()) {
      if (rest_.starts_with("{{")) {
        readRegex();
      } else if (rest_.starts_with("[[") && !rest_.starts_with("[[[")) {
        readVariable();
      } else {
        readText();
      }
    }
    return std::move(pattern_);
  }

 private:
  void take(PieceKind kind, size_t size, Range regex = {}) {
    const Range range = Range::of(rest_.take_front(size), text_);
    rest_ = rest_.substr(size);
    pattern_.pieces.push_back({kind, range, regex});
  }

  void readText() {
    const auto opensPiece = [&](size_t at) {
      const StringRef next = rest_.substr(at);
      return next.starts_with("{{") || (next.starts_with("[[") && !next.starts_with("[[["));
    };
    size_t size = 1;
    while (size < rest_.size() && !opensPiece(size)) ++size;
    take(PieceKind::Text, size);
  }

  void readRegex() {
    const size_t end = rest_.find("}}");
    if (end == StringRef::npos) return take(PieceKind::Malformed, rest_.size());
    take(PieceKind::Regex, end + 2, Range::of(rest_.slice(2, end), text_));
  }

  void readVariable() {
    const size_t size = findVariableEnd(rest_.drop_front(2));
    if (size == StringRef::npos) {
      return take(PieceKind::Malformed, std::min(rest_.find("]]"), rest_.size() - 2) + 2);
    }
    StringRef inside = rest_.substr(2, size);
    if (inside.consume_front("#") || inside.starts_with("@LINE")) {
      readNumeric(inside);
      return take(PieceKind::Numeric, size + 4);
    }
    const StringRef name = inside.split(':').first;
    if (!isVariableName(name)) return take(PieceKind::Malformed, size + 4);
    const bool defines = name.size() < inside.size();
    pattern_.names.push_back({Range::of(name, text_), defines});
    if (!defines) return take(PieceKind::Use, size + 4);
    take(PieceKind::Definition, size + 4, Range::of(inside.substr(name.size() + 1), text_));
  }

  /// `%x, NAME: expression`, where each of the three may be missing.
  void readNumeric(StringRef inside) {
    if (inside.ltrim().starts_with("%")) inside = inside.split(',').second;
    const size_t colon = inside.find(':');
    for (StringRef rest = inside.substr(colon + 1); !rest.empty();) {
      const StringRef gap = rest.take_until(isInVariableName);
      const StringRef word = rest.drop_front(gap.size()).take_while(isInVariableName);
      rest = rest.drop_front(gap.size() + word.size());
      const bool isFunction = rest.ltrim().starts_with("(");
      if (isVariableName(word) && !isFunction && !gap.ends_with("@")) {
        pattern_.names.push_back({Range::of(word, text_), false, true});
      }
    }
    const StringRef name = inside.take_front(colon).trim();
    if (colon != StringRef::npos && isVariableName(name)) {
      pattern_.names.push_back({Range::of(name, text_), true, true});
    }
  }

  StringRef text_;
  StringRef rest_;
  Pattern pattern_;
};

}  // namespace

Pattern readPattern(StringRef text, Range pattern) { return PatternReader(text, pattern).read(); }

bool isVariableName(StringRef name) {
  name.consume_front("$");
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::vector<LineReference> lineReferencesIn(StringRef pattern) {
  std::vector<LineReference> references;
  while (pattern.contains("@LINE")) {
    pattern = pattern.split("@LINE").second.ltrim();
    const bool isBack = pattern.consume_front("-");
    uint32_t distance = 0;
    if (isBack || pattern.consume_front("+")) {
      pattern = pattern.ltrim();
      if (pattern.consumeInteger(10, distance)) distance = 0;
    }
    const bool hasColumn =
        pattern.consume_front("]]:") && !pattern.empty() && llvm::isDigit(pattern.front());
    references.push_back({isBack ? -int64_t{distance} : distance, hasColumn});
  }
  return references;
}

}  // namespace oplens::ir::lit
