#include <optional>
#include <string>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/rewrite/ir/generic_writer.h"
#include "core/rewrite/ir/upgrades.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

using ir::OpKind;
using ir::Tok;

bool impliesDialect(const ir::Op* parent, StringRef dialect, Release release) {
  if (has(release, Feature::StdDialect)) return dialect == "std" || dialect == "builtin";
  if (parent == nullptr || parent->kind == OpKind::Module) return dialect == "builtin";
  return parent->kind == OpKind::Func && dialect == "func";
}

/// Where one old op became several, its operand or its value chooses.
StringRef currentNameOf(const ir::Op& op) {
  if (op.name == "std.constant") {
    const ir::Attr value = op.attr("value");
    if (value.is(ir::AttrKind::SymbolRef)) return "func.constant";
    return value.is(ir::AttrKind::Array) ? "complex.constant" : "arith.constant";
  }
  if (op.name == "std.rank" && !op.operands.empty()) {
    return op.operands[0].type.isMemRef() ? "memref.rank" : "tensor.rank";
  }
  return op.name;
}

std::optional<ir::Token> firstOuter(const Editor& editor, const ir::Op& op, Tok kind) {
  for (const ir::Token token :
       outerTokens(editor.file().text(), {op.nameRange.end, op.range.end})) {
    if (token.kind == kind) return token;
  }
  return std::nullopt;
}

std::string operandList(Editor& editor, ArrayRef<ir::Use> operands) {
  const auto nameOf = [&](const ir::Use& use) { return editor.written(use.range); };
  return llvm::join(llvm::map_range(operands, nameOf), ", ");
}

/// For an op in generic form whose attributes changed too much to mend in place.
/// `dropped` is the attribute that the custom form spells in its own way.
void writeCustomForm(Editor& editor, const ir::Op& op, StringRef name, StringRef operands,
                     StringRef dropped, StringRef types) {
  const auto entries = dictionaryEntries(editor, op, [&](StringRef key) { return key != dropped; });
  editor.replace({op.nameRange.begin, endOfForm(editor.file().text(), op)},
                 formatted("{0}{1}{2} : {3}", name, operands, dictionaryText(entries), types), &op);
}

bool hasTypedResult(const ir::Op& op) { return op.results.size() == 1 && op.results[0].type; }

std::string resultType(Editor& editor, const ir::Op& op) {
  return editor.copyType(op.results[0].typeRange, op.results[0].type);
}

/// Writes the custom form of an op whose generic form `to` no longer reads. False for any other op.
bool leaveGenericForm(Editor& editor, const ir::Op& op, Release to) {
  if (op.name == "linalg.init_tensor" && !op.definition->releases.contains(to) &&
      hasTypedResult(op)) {
    writeCustomForm(editor, op, "tensor.empty", "(" + operandList(editor, op.operands) + ")",
                    "static_sizes", resultType(editor, op));
    return true;
  }
  const std::optional<int64_t> alignment = op.attr("alignment").asInteger();
  if (op.kind == OpKind::MemRefAssumeAlignment && has(to, Feature::AssumeAlignmentHasResult) &&
      op.results.empty() && op.operands.size() == 1 && op.operands[0].type && alignment) {
    const ir::Use& buffer = op.operands[0];
    writeCustomForm(editor, op, op.name,
                    formatted(" {0}, {1}", editor.written(buffer.range), *alignment), "alignment",
                    editor.copyType(buffer.typeRange, buffer.type));
    return true;
  }
  // The parser supplies the basis that old text lacks, and places it at the op's name.
  const ir::NamedAttr* basis = op.findAttr("static_basis");
  if (op.kind == OpKind::AffineDelinearizeIndex && has(to, Feature::StaticBasis) &&
      basis != nullptr && !op.operands.empty() &&
      editor.written(basis->nameRange).trim('"') != basis->name) {
    const SmallVector<StringRef, 4> types(op.results.size(), "index");
    writeCustomForm(editor, op, op.name,
                    formatted(" {0} into ({1})", editor.written(op.operands[0].range),
                              operandList(editor, op.operands.drop_front())),
                    basis->name, llvm::join(types, ", "));
    return true;
  }
  return false;
}

/// `linalg.init_tensor [%n, 4]` and `tensor.empty(%n)`.
void respellSizes(Editor& editor, const ir::Op& op, bool asEmpty) {
  const auto list = firstOuter(editor, op, asEmpty ? Tok::LSquare : Tok::LParen);
  if (!list) return;
  const Range range{op.nameRange.end, list->range.end};
  if (asEmpty) return editor.replace(range, "(" + operandList(editor, op.operands) + ")", &op);
  SmallVector<std::string, 4> sizes;
  ArrayRef<ir::Use> dynamic = op.operands;
  for (const int64_t size : op.results[0].type.shape()) {
    const bool isValue = size == kDynamic && !dynamic.empty();
    sizes.push_back(isValue ? editor.copy(dynamic.front().range) : std::to_string(size));
    if (isValue) dynamic = dynamic.drop_front();
  }
  editor.replace(range, " [" + llvm::join(sizes, ", ") + "]", &op);
}

/// Computes, in front of an `expand_shape`, the one dynamic size of a group.
std::string dynamicSize(Editor& editor, const ir::Op& op, size_t sourceDim, int64_t divisor) {
  const ir::Use& source = op.operands[0];
  const auto define = [&](StringRef wish, const std::string& text) {
    std::string name = editor.reserveName(op, wish);
    editor.insertBefore(op, name + " = " + text);
    return name;
  };
  const auto constant = [&](int64_t value) {
    return define(formatted("c{0}", value), formatted("arith.constant {0} : index", value));
  };
  const std::string position = constant(static_cast<int64_t>(sourceDim));
  std::string size = define(
      "dim", formatted("{0}.dim {1}, {2} : {3}", source.type.isTensor() ? "tensor" : "memref",
                       editor.written(source.range), position,
                       editor.copyType(source.typeRange, source.type)));
  if (divisor == 1) return size;
  return define("size", formatted("arith.divui {0}, {1} : index", size, constant(divisor)));
}

void addOutputShape(Editor& editor, const ir::Op& op, StringRef name) {
  const ir::NamedAttr* groups = op.findAttr("reassociation");
  if (groups == nullptr || op.findAttr("static_output_shape") != nullptr) return;
  const ArrayRef<int64_t> shape = op.results[0].type.shape();
  struct Unknown {
    size_t resultDim, sourceDim;
    int64_t divisor;
  };
  SmallVector<Unknown, 2> unknowns;
  for (const auto& [sourceDim, group] : llvm::enumerate(groups->value.items())) {
    SmallVector<int64_t, 4> known;
    SmallVector<size_t, 1> dynamic;
    for (const size_t dim : group.asIntegers().value_or(SmallVector<int64_t, 4>())) {
      if (dim >= shape.size()) return;
      shape[dim] == kDynamic ? dynamic.push_back(dim) : known.push_back(shape[dim]);
    }
    if (dynamic.empty()) continue;
    const std::optional<int64_t> divisor = elementCount(known);
    if (dynamic.size() > 1 || !divisor || *divisor == 0) return;
    unknowns.push_back({dynamic[0], sourceDim, *divisor});
  }
  if (unknowns.size() != static_cast<size_t>(llvm::count(shape, kDynamic))) return;
  SmallVector<std::string, 4> sizes;
  for (const int64_t size : shape) sizes.push_back(std::to_string(size));
  for (const Unknown& unknown : unknowns) {
    sizes[unknown.resultDim] = dynamicSize(editor, op, unknown.sourceDim, unknown.divisor);
  }
  const std::string clause = " output_shape [" + llvm::join(sizes, ", ") + "]";
  if (!op.isGenericForm) return editor.insert(groups->valueRange.end, clause);
  const ir::Use& source = op.operands[0];
  writeCustomForm(
      editor, op, name,
      formatted(" {0} {1}{2}", editor.written(source.range), editor.copy(groups->valueRange),
                clause),
      groups->name,
      editor.copyType(source.typeRange, source.type) + " into " + resultType(editor, op));
}

/// The loop's `scf.reduce` ops and its `scf.yield` become one terminator.
void mergeReductions(Editor& editor, const ir::Op& loop) {
  if (loop.regions.empty() || loop.regions[0].blocks.empty()) return;
  const ArrayRef<ir::Op*> ops = loop.regions[0].blocks[0]->ops;
  SmallVector<const ir::Op*, 2> old;
  SmallVector<ir::Use, 2> operands;
  for (const ir::Op* op : ops) {
    const bool isOldReduce = op->kind == OpKind::ScfReduce && op->operands.size() == 1 &&
                             op->regions.size() == 1 &&
                             ((op->isGenericForm && op != ops.back()) ||
                              (op->fitting & releasesWith(Feature::ReduceIsTerminator)).empty());
    if (isOldReduce) operands.push_back(op->operands[0]);
    if (isOldReduce || op->kind == OpKind::ScfYield) old.push_back(op);
  }
  if (old.empty()) return;
  std::string text = "scf.reduce";
  if (!operands.empty()) text += "(" + typedOperands(editor, operands) + ")";
  llvm::ListSeparator separator(",");
  for (const ir::Op* op : old) {
    if (op->kind != OpKind::ScfReduce) continue;
    text += StringRef(separator).str() + " " + editor.copy(op->regions[0].range);
    // Erasing an op keeps the comments that were not copied, so it must follow its own copy.
    if (op != ops.back()) editor.erase(*op);
  }
  const ir::Op& last = *ops.back();
  if (old.back() == &last) return editor.replace(last.range, text);
  const StringRef source = editor.file().text();
  const StringRef rest = editor.written({last.range.end, lineAt(source, last.range.end).end});
  editor.insert(last.range.end + (rest.ltrim().starts_with("//") ? rest.size() : 0),
                "\n" + indentAt(source, last.range.begin).str() + text);
}

void respellTensorStore(Editor& editor, const ir::Op& op) {
  const ir::Use& tensor = op.operands[0];
  const ir::Use& buffer = op.operands[1];
  const auto entries = dictionaryEntries(editor, op, [](StringRef) { return true; });
  editor.replace(
      {op.nameRange.begin, endOfForm(editor.file().text(), op)},
      formatted(
          "bufferization.materialize_in_destination {0} in writable {1}{2} : ({3}, {4}) -> ()",
          editor.written(tensor.range), editor.written(buffer.range), dictionaryText(entries),
          tensor.type, editor.copyType(buffer.typeRange, buffer.type)),
      &op);
}

/// In LLVM 15 a `foreach_thread` wrote to tensors from outside, where today it has `shared_outs`.
bool lacksSharedOutputs(const ir::Op* loop) {
  if (loop == nullptr || loop->kind != OpKind::ScfForall || loop->results.empty()) return false;
  return llvm::none_of(loop->operands, [](const ir::Use& use) { return use.type.isTensor(); });
}

void respellPadYield(Editor& editor, const ir::Op& pad, Release to) {
  for (const ir::Block* block : pad.regions[0].blocks) {
    if (block->ops.empty()) continue;
    const ir::Op& last = *block->ops.back();
    if (last.kind != OpKind::LinalgYield && last.kind != OpKind::TensorYield) continue;
    renameOp(editor, last,
             has(to, Feature::PadEndsWithTensorYield) ? "tensor.yield" : "linalg.yield", to);
  }
}

/// False if the op, under its new name, would need a change that we cannot make.
bool adaptForm(Editor& editor, const ir::Op& op, StringRef newName, Release to) {
  switch (op.kind) {
    case OpKind::TensorEmpty:
      if (op.isGenericForm || op.results.empty()) return false;
      respellSizes(editor, op, /*asEmpty=*/newName == "tensor.empty");
      return true;
    case OpKind::TensorPad:
      if (op.regions.empty()) return false;
      respellPadYield(editor, op, to);
      return true;
    case OpKind::ScfForall:
      return !op.isGenericForm && !lacksSharedOutputs(&op);
    case OpKind::ScfForallInParallel:
      return op.parentOp() != nullptr && !op.parentOp()->isGenericForm &&
             !lacksSharedOutputs(op.parentOp());
    default:
      return true;
  }
}

}  // namespace

void renameOp(Editor& editor, const ir::Op& op, StringRef name, Release to) {
  const StringRef written = editor.written(op.nameRange);
  const auto [dialect, mnemonic] = name.split('.');
  const bool mayBeBare =
      impliesDialect(op.parentOp(), dialect, to) &&
      (!written.contains('.') || (name != op.name && has(to, Feature::StdDialect)));
  const std::string text =
      op.isGenericForm ? formatted("\"{0}\"", name) : (mayBeBare ? mnemonic : name).str();
  const bool isUnchanged = name == op.name && op.isGenericForm && op.fitting.contains(to);
  if (text != written && !isUnchanged) editor.replace(op.nameRange, text);
}

void upgradeOp(Editor& editor, const ir::Op& op, Move move) {
  if (ir::isStructured(op)) return upgradeStructuredOp(editor, op, move);
  if (op.nameRange.empty()) return;
  if (op.isGenericForm && leaveGenericForm(editor, op, move.to)) return;
  if (op.isGenericForm) upgradeGenericForm(editor, op, move);
  if (upgradeVectorOp(editor, op, move.to)) return;
  if (op.kind == OpKind::None || op.kind == OpKind::LinalgNamed) return;
  const bool hasResult = hasTypedResult(op);
  if (op.kind == OpKind::MemRefTensorStore && !op.definition->releases.contains(move.to)) {
    if (op.operands.size() == 2 && op.operands[0].type) respellTensorStore(editor, op);
    return;
  }
  const ir::DialectSet& dialects = editor.file().dialects();
  const ir::OpDefinition* current = dialects.findOp(currentNameOf(op));
  const ir::OpDefinition* next =
      current != nullptr ? dialects.findInRelease(*current, move.to) : nullptr;
  if (next == nullptr) return;
  if (next->name != op.name && !adaptForm(editor, op, next->name, move.to)) return;
  renameOp(editor, op, next->name, move.to);

  if (has(move.to, Feature::StrictProperties)) moveInherentAttributes(editor, op);
  if (op.kind == OpKind::ScfParallel && has(move.to, Feature::ReduceIsTerminator)) {
    mergeReductions(editor, op);
  }
  if (!has(move.to, Feature::ExpandHasOutputShape)) return;
  const bool expands = op.kind == OpKind::TensorExpandShape || op.kind == OpKind::MemRefExpandShape;
  if (expands && hasResult && !op.operands.empty()) addOutputShape(editor, op, next->name);
}

}  // namespace oplens::rewrite
