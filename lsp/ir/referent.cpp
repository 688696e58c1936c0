#include "lsp/ir/referent.h"

#include <algorithm>

#include "core/ir/lexer.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

/// Of two names that meet at the offset, keeps the one that starts there.
class Finder {
 public:
  explicit Finder(Offset offset) : offset_(offset) {}

  bool wants(Range written) const {
    return !written.empty() && (found ? written.contains(offset_) && !found->range.contains(offset_)
                                      : written.touches(offset_));
  }
  void offer(Range written, const Referent& referent) {
    if (wants(written)) found = referent;
  }

  std::optional<Referent> found;

 private:
  Offset offset_;
};

void offerNamesOf(const ir::File& file, const ir::Op& op, Finder& finder) {
  const auto offerValues = [&](ArrayRef<ir::Value> values) {
    for (const ir::Value& value : values) {
      finder.offer(value.nameRange, {.range = value.nameRange, .value = &value});
    }
  };
  offerValues(op.results);
  for (const ir::Use& use : op.operands) {
    if (use.value == nullptr || !finder.wants(use.range)) continue;
    finder.found = {.range = valueNameRange(file.text(), use), .value = use.value};
  }
  for (const ir::Successor& successor : op.successors) {
    if (successor.block == nullptr) continue;
    const Range label = ir::Lexer(file.text(), successor.range).next().range;
    finder.offer(label, {.range = label, .block = successor.block});
  }
  forEachBlockOf(op, [&](const ir::Block& block) {
    finder.offer(block.labelRange, {.range = block.labelRange, .block = &block});
    offerValues(block.arguments);
  });
  if (const ir::NamedAttr* name = op.findAttr("sym_name")) {
    finder.offer(name->valueRange, {.range = name->valueRange, .symbol = &op});
  }
}

/// The `@device` of `#hal.affinity<@device>`, which a rename must not leave behind.
std::vector<ir::SymbolMention> mentionsInBody(StringRef text, Range body) {
  std::vector<ir::SymbolMention> mentions;
  const StringRef head = text.take_front(body.end);
  for (size_t at = head.find_first_of("@\"", body.begin); at != StringRef::npos;) {
    const ir::Token token = ir::Lexer(text, {static_cast<Offset>(at), body.end}).next();
    if (token.kind == ir::Tok::SymbolId) {
      mentions.push_back({.range = token.range,
                          .name = token.range.in(text).drop_front().trim('"'),
                          .isNested = head.take_front(at).ends_with("::")});
    }
    at = head.find_first_of("@\"", token.range.end);
  }
  return mentions;
}

/// What the last mention means; those before it may be the modules that it lies in.
const ir::Op* resolveLast(const ir::File& file, ArrayRef<ir::SymbolMention> mentions,
                          ir::Symbols& symbols) {
  const ir::SymbolMention& last = mentions.back();
  if (last.isDefinition) return last.op;
  SmallVector<StringRef, 2> path;
  for (const ir::SymbolMention& mention : llvm::reverse(mentions)) {
    path.push_back(mention.name);
    if (!mention.isNested) break;
  }
  std::reverse(path.begin(), path.end());
  const ir::Op* from = last.op != nullptr ? last.op : file.opAt(last.range.begin);
  // An alias stands outside every op, so it is read from the top of its unit.
  const ArrayRef<ir::Op*> top = file.unitAt(last.range.begin).body->ops;
  if (from == nullptr && !top.empty()) from = top.front();
  return from == nullptr ? nullptr : symbols.lookUp(*from, path);
}

}  // namespace

std::optional<Referent> referentAt(const ir::File& file, Offset offset) {
  Finder finder(offset);
  forEachOpIn(file, Range::at(offset), [&](const ir::Op& op) { offerNamesOf(file, op, finder); });

  for (const ir::Unit& unit : file.units()) {
    for (const ir::AliasDef& alias : unit.aliases) {
      finder.offer(alias.nameRange, {.range = alias.nameRange, .alias = &alias});
      for (const Range mention : alias.mentions) {
        finder.offer(mention, {.range = mention, .alias = &alias});
      }
    }
  }

  ir::Symbols symbols(file);
  forEachSymbolMention(
      file, file.unitAt(offset), symbols,
      [&](const ir::SymbolMention& mention) { return finder.wants(mention.range); },
      [&](Range mention, const ir::Op& symbol) {
        finder.found = {.range = mention, .symbol = &symbol};
      });
  return finder.found;
}

Range symbolNameRange(const ir::File& file, const ir::Op& op) {
  if (const ir::NamedAttr* name = op.findAttr("sym_name")) return name->valueRange;
  const std::vector<ir::SymbolMention>& mentions = file.unitAt(op.range.begin).symbols;
  const auto first = llvm::partition_point(mentions, [&](const ir::SymbolMention& mention) {
    return mention.range.begin < op.range.begin;
  });
  return first != mentions.end() && first->op == &op ? first->range : op.nameRange;
}

void forEachSymbolMention(const ir::File& file, const ir::Unit& unit, ir::Symbols& symbols,
                          function_ref<bool(const ir::SymbolMention&)> wants,
                          function_ref<void(Range mention, const ir::Op& symbol)> visit) {
  const auto visitAll = [&](ArrayRef<ir::SymbolMention> mentions) {
    for (const auto& [position, mention] : llvm::enumerate(mentions)) {
      if (!wants(mention)) continue;
      if (const ir::Op* symbol = resolveLast(file, mentions.take_front(position + 1), symbols)) {
        visit(mention.range, *symbol);
      }
    }
  };
  visitAll(unit.symbols);
  ir::Lexer lexer(file.text(), unit.range);
  for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
    if (token.kind == ir::Tok::HashId || token.kind == ir::Tok::BangId) {
      visitAll(mentionsInBody(file.text(), token.range));
    }
  }
}

Range valueNameRange(StringRef text, const ir::Use& use) {
  return ir::Lexer(text, use.range).next().range;
}

}  // namespace oplens::lsp
