#include "lsp/ir/referent.h"

#include "core/ir/lexer.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/symbol_mentions.h"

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
    finder.found = {.range = ir::Lexer(file.text(), use.range).next().range, .value = use.value};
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
  forEachSymbolPlace(
      file, file.unitAt(offset), symbols,
      [&](Range range, StringRef) { return finder.wants(range); },
      [&](const SymbolPlace& place) {
        if (place.symbol != nullptr) finder.found = {.range = place.range, .symbol = place.symbol};
      });
  return finder.found;
}

Range definitionOf(const ir::File& file, const Referent& referent) {
  if (referent.value != nullptr) return referent.value->nameRange;
  if (referent.block != nullptr) return referent.block->labelRange;
  if (referent.alias != nullptr) return referent.alias->nameRange;
  return symbolNameRange(file, *referent.symbol);
}

}  // namespace oplens::lsp
