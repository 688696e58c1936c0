// Symbols, folds and selections: the shape of the tree.
#include <utility>

#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/referent.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

SymbolKind kindOf(const ir::Op& op) {
  if (op.definition != nullptr) {
    if (op.has(ir::Trait::SymbolTable)) return SymbolKind::Module;
    return op.has(ir::Trait::FunctionLike) || !op.regions.empty() ? SymbolKind::Function
                                                                  : SymbolKind::Variable;
  }
  if (op.name.ends_with("module")) return SymbolKind::Module;
  return op.name.ends_with("func") || !op.regions.empty() ? SymbolKind::Function
                                                          : SymbolKind::Variable;
}

/// The named ops and the structured ones, each under the nearest such op around it.
void addSymbols(const ir::File& file, const ir::Block& block, std::vector<Symbol>& out) {
  const ir::Symbols symbols(file);
  for (const ir::Op* op : block.ops) {
    std::vector<Symbol>* inner = &out;
    if (const std::optional<StringRef> name = symbols.nameOf(*op)) {
      const Type type = op->attr("function_type").asType();
      out.push_back({"@" + name->str(), (type ? type.str() : op->name).str(), kindOf(*op),
                     op->range, symbolNameRange(file, *op)});
      inner = &out.back().children;
    } else if (ir::isStructured(*op)) {
      const Range result = op->results.empty() ? Range() : op->results[0].nameRange;
      out.push_back({op->name.str(), result.in(file.text()).str(), SymbolKind::Operator, op->range,
                     op->nameRange});
      inner = &out.back().children;
    }
    forEachBlockOf(*op, [&](const ir::Block& body) { addSymbols(file, body, *inner); });
  }
}

/// Gives each dump of a log a symbol, which holds those of its code.
std::vector<Symbol> underDumps(std::vector<Symbol> symbols, const ir::DumpLog& log) {
  std::vector<Symbol> outline;
  for (const auto [index, dump] : llvm::enumerate(log.dumps())) {
    const std::string scope = dump.symbol.empty() ? "" : ", @" + dump.symbol.str();
    outline.push_back({dump.title(), formatted("dump {0}{1}", index + 1, scope), SymbolKind::Module,
                       dump.range(), dump.header});
  }
  for (Symbol& symbol : symbols) {
    const std::optional<size_t> index = log.indexAt(symbol.range.begin);
    const bool isInDump = index && outline[*index].range.contains(symbol.range);
    (isInDump ? outline[*index].children : outline).push_back(std::move(symbol));
  }
  return outline;
}

void addValueRanges(ArrayRef<ir::Value> values, std::vector<Range>& ranges) {
  for (const ir::Value& value : values) {
    ranges.insert(ranges.end(), {value.nameRange, value.typeRange});
    if (value.ownerBlock != nullptr && !value.nameRange.empty() && !value.typeRange.empty()) {
      ranges.push_back(value.nameRange.through(value.typeRange));
    }
  }
}

void addRangesOf(const ir::Op& op, std::vector<Range>& ranges) {
  ranges.insert(ranges.end(), {op.range, op.nameRange});
  addValueRanges(op.results, ranges);
  for (const ir::Use& use : op.operands) ranges.insert(ranges.end(), {use.range, use.typeRange});
  if (ir::isStructured(op) && !op.isBroken && !op.isGenericForm) {
    for (const ArrayRef<ir::Use> group : {op.inputs(), op.outputs()}) {
      if (group.empty() || group.back().typeRange.empty()) continue;
      ranges.push_back(group.front().range.through(group.back().typeRange));
    }
  }
  for (const ir::NamedAttr& attribute : op.attributes) {
    ranges.insert(ranges.end(), {attribute.nameRange, attribute.valueRange});
    if (attribute.nameRange.empty() || attribute.valueRange.empty()) continue;
    ranges.push_back(attribute.nameRange.through(attribute.valueRange));
  }
  for (const ir::Region& region : op.regions) ranges.push_back(region.range);
  forEachBlockOf(op, [&](const ir::Block& block) {
    ranges.insert(ranges.end(), {block.range, block.labelRange});
    addValueRanges(block.arguments, ranges);
  });
}

}  // namespace

std::vector<Symbol> symbolsInIr(const ir::File& file, const ir::DumpLog& log) {
  std::vector<Symbol> symbols;
  for (const ir::Unit& unit : file.units()) {
    for (const ir::AliasDef& alias : unit.aliases) {
      // A dump with debug information has thousands, and none is worth a line.
      if (alias.attribute.is(ir::AttrKind::Location)) continue;
      const StringRef name = alias.nameRange.in(file.text());
      const AffineMap* map = alias.attribute.asAffineMap();
      symbols.push_back({name.str(),
                         map != nullptr ? map->str()
                         : alias.type   ? alias.type.str().str()
                                        : "",
                         name.starts_with("!") ? SymbolKind::Type : SymbolKind::Constant,
                         alias.range, alias.nameRange});
    }
    addSymbols(file, *unit.body, symbols);
  }
  return underDumps(std::move(symbols), log);
}

std::vector<Range> foldsInIr(const ir::File& file, const ir::DumpLog& log) {
  std::vector<Range> folds = log.foreign();
  for (const ir::Dump& dump : log.dumps()) folds.push_back(dump.range());
  for (const ir::Unit& unit : file.units()) {
    llvm::append_range(folds, unit.metadata);
    for (const ir::AliasDef& alias : unit.aliases) folds.push_back(alias.range);
  }
  forEachOp(file, [&](const ir::Op& op) {
    if (op.regions.empty()) folds.push_back(op.range);
    for (const ir::Region& region : op.regions) {
      folds.push_back(region.range);
      if (region.blocks.size() < 2) continue;
      for (const ir::Block* block : region.blocks) {
        if (!block->labelRange.empty()) folds.push_back(block->range);
      }
    }
  });
  return folds;
}

std::vector<Range> enclosingInIr(const ir::File& file, Offset offset) {
  const ir::Unit& unit = file.unitAt(offset);
  std::vector<Range> ranges{unit.range};
  for (const ir::AliasDef& alias : unit.aliases) {
    ranges.insert(ranges.end(), {alias.range, alias.nameRange, alias.valueRange});
  }
  forEachOpIn(file, Range::at(offset), [&](const ir::Op& op) { addRangesOf(op, ranges); });
  if (const std::optional<Referent> name = referentAt(file, offset)) ranges.push_back(name->range);
  std::erase_if(ranges, [&](Range range) { return range.empty() || !range.touches(offset); });
  return ranges;
}

}  // namespace oplens::lsp
