#include <string>

#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {
namespace {

/// `tensor.splat` took over only the tensors of `std.splat`.
void writeBroadcast(Editor& editor, const ir::Op& op) {
  if (op.isGenericForm) return editor.replace(op.nameRange, "\"vector.broadcast\"");
  for (const ir::Token token :
       outerTokens(editor.file().text(), {op.nameRange.end, op.range.end})) {
    if (token.kind != ir::Tok::Colon) continue;
    editor.replace(op.nameRange, "vector.broadcast");
    return editor.replace(token.range, formatted(": {0} to", op.results[0].type.element()));
  }
}

/// `[%i]`, for the operand at that place if there is one. LLVM reads a lane's number as unsigned.
std::string lanePosition(Editor& editor, const ir::Op& op, size_t place) {
  if (op.operands.size() <= place) return "[]";
  const ir::Use& position = op.operands[place];
  std::string name = editor.written(position.range).str();
  if (position.type.str() != "index") {
    const std::string cast =
        formatted("arith.index_castui {0} : {1} to index", name, position.type);
    name = editor.reserveName(op, "lane");
    editor.insertBefore(op, name + " = " + cast);
  }
  return "[" + name + "]";
}

void writeExtractOrInsert(Editor& editor, const ir::Op& op) {
  const bool inserts = op.kind == ir::OpKind::VectorInsertElement;
  const size_t vectorPlace = inserts ? 1 : 0;
  const auto hasType = [](const ir::Use& use) { return static_cast<bool>(use.type); };
  if (op.operands.size() <= vectorPlace || !llvm::all_of(op.operands, hasType)) return;
  const ir::Use& vector = op.operands[vectorPlace];
  if (!vector.type.isVector()) return;
  const std::string head =
      inserts ? formatted("vector.insert {0}, {1} ", editor.written(op.operands[0].range),
                          editor.written(vector.range))
              : formatted("vector.extract {0}", editor.written(vector.range));
  const std::string position = lanePosition(editor, op, vectorPlace + 1);
  const auto entries = dictionaryEntries(editor, op, [](StringRef) { return true; });
  const Range type = inserts ? op.results[0].typeRange : vector.typeRange;
  editor.replace({op.nameRange.begin, endOfForm(editor.file().text(), op)},
                 formatted("{0}{1}{2} : {3} {4} {5}", head, position, dictionaryText(entries),
                           vector.type.element(), inserts ? "into" : "from",
                           editor.copyType(type, vector.type)),
                 &op);
}

}  // namespace

bool upgradeVectorOp(Editor& editor, const ir::Op& op, Release to) {
  if (op.definition == nullptr || op.results.size() != 1 || !op.results[0].type) return false;
  const bool isSplat =
      op.name == "vector.splat" || (op.name == "std.splat" && op.results[0].type.isVector());
  const bool takesLane =
      op.kind == ir::OpKind::VectorExtractElement || op.kind == ir::OpKind::VectorInsertElement;
  if (!isSplat && !takesLane) return false;
  if (op.definition->releases.contains(to)) return true;
  if (isSplat) {
    writeBroadcast(editor, op);
  } else {
    writeExtractOrInsert(editor, op);
  }
  return true;
}

}  // namespace oplens::rewrite
