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

  const ir::Unit& unit = file.unitAt(offset);
  ir::Symbols symbols(file);
  for (const auto& [position, mention] : llvm::enumerate(unit.symbols)) {
    if (!finder.wants(mention.range)) continue;
    if (const ir::Op* symbol = resolveMention(unit, position, symbols)) {
      finder.found = {.range = mention.range, .symbol = symbol};
    }
  }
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

const ir::Op* resolveMention(const ir::Unit& unit, size_t position, ir::Symbols& symbols) {
  const ir::SymbolMention& mention = unit.symbols[position];
  if (mention.isDefinition) return mention.op;
  SmallVector<StringRef, 2> path{mention.name};
  while (position > 0 && unit.symbols[position].isNested) {
    path.push_back(unit.symbols[--position].name);
  }
  std::reverse(path.begin(), path.end());
  if (mention.op != nullptr) return symbols.lookUp(*mention.op, path);
  // An alias stands outside every op, so it is read from the top of its unit.
  return unit.body->ops.empty() ? nullptr : symbols.lookUp(*unit.body->ops.front(), path);
}

Range valueNameRange(StringRef text, const ir::Use& use) {
  return ir::Lexer(text, use.range).next().range;
}

}  // namespace oplens::lsp
