#include "lsp/ir/symbol_mentions.h"

#include <vector>

#include "core/ir/lexer.h"
#include "core/ir/tokens.h"

namespace oplens::lsp {
namespace {

class SymbolScanner {
 public:
  SymbolScanner(const ir::File& file, ir::Symbols& symbols,
                function_ref<bool(Range, StringRef)> wants,
                function_ref<void(const SymbolPlace&)> visit)
      : file_(file), text_(file.text()), symbols_(symbols), wants_(wants), visit_(visit) {}

  void take(const ir::FileToken& token) {
    if (token.kind == ir::Tok::SymbolId) {
      takeReference(token.range);
    } else if (token.kind == ir::Tok::String && followsNameKey(token.range)) {
      path_ = {symbolNameIn(token.range.in(text_))};
      offer(token.range);
    } else if (token.kind == ir::Tok::HashId || token.kind == ir::Tok::BangId) {
      takeBody(token.range);
    }
  }

 private:
  StringRef before(Range range) const { return text_.take_front(range.begin).rtrim(); }

  bool followsNameKey(Range string) const {
    StringRef key = before(string);
    return key.consume_back("=") && key.rtrim().rtrim('"').ends_with("sym_name");
  }

  void takeReference(Range range) {
    if (!before(range).ends_with("::")) path_.clear();
    path_.push_back(symbolNameIn(range.in(text_)));
    offer(range);
  }

  void takeBody(Range body) {
    const StringRef head = text_.take_front(body.end);
    for (size_t at = head.find_first_of("@\"", body.begin); at != StringRef::npos;) {
      const ir::Token token = ir::Lexer(text_, {static_cast<Offset>(at), body.end}).next();
      if (token.kind == ir::Tok::SymbolId) takeReference(token.range);
      at = head.find_first_of("@\"", token.range.end);
    }
  }

  void offer(Range range) {
    if (wants_(range, path_.back())) visit_({range, resolve(range)});
  }

  const ir::Op* resolve(Range range) {
    const ir::Op* from = file_.opAt(range.begin + 1);
    if (from != nullptr && from->findAttr("sym_name") != nullptr &&
        symbolNameRange(file_, *from) == range) {
      return from;
    }
    // An alias stands outside every op, so it is read from the top of its unit.
    const ArrayRef<ir::Op*> top = file_.unitAt(range.begin).body->ops;
    if (from == nullptr && !top.empty()) from = top.front();
    const SmallVector<StringRef, 2> path(path_.begin(), path_.end());
    return from == nullptr ? nullptr : symbols_.lookUp(*from, path);
  }

  const ir::File& file_;
  StringRef text_;
  ir::Symbols& symbols_;
  function_ref<bool(Range, StringRef)> wants_;
  function_ref<void(const SymbolPlace&)> visit_;
  std::vector<std::string> path_;  ///< Of `@a::@b`, as far as the current token.
};

}  // namespace

void forEachSymbolPlace(const ir::File& file, const ir::Unit& unit, ir::Symbols& symbols,
                        function_ref<bool(Range, StringRef name)> wants,
                        function_ref<void(const SymbolPlace&)> visit) {
  SymbolScanner scanner(file, symbols, wants, visit);
  for (const ir::FileToken& token : file.tokens().in(unit.range)) scanner.take(token);
}

Range symbolNameRange(const ir::File& file, const ir::Op& op) {
  if (const ir::NamedAttr* name = op.findAttr("sym_name")) return name->valueRange;
  const std::vector<ir::SymbolMention>& mentions = file.unitAt(op.range.begin).symbols;
  const auto first = llvm::partition_point(mentions, [&](const ir::SymbolMention& mention) {
    return mention.range.begin < op.range.begin;
  });
  return first != mentions.end() && first->op == &op ? first->range : op.nameRange;
}

std::string symbolReference(const ir::File& file, const ir::Op& op) {
  const StringRef written = symbolNameRange(file, op).in(file.text()).ltrim('@');
  return "@" + (ir::isBareId(written.trim('"')) ? written.trim('"') : written).str();
}

std::string symbolNameIn(StringRef written) {
  written.consume_front("@");
  return written.starts_with("\"") ? ir::unescape(written) : written.str();
}

}  // namespace oplens::lsp
