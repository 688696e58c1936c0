#include "core/ir/op_table.h"

#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/ops/rows.h"
#include "core/op/library.h"

namespace oplens::ir {
namespace {

struct Table {
  Table();
  void add(const OpInfo& op) {
    positions[op.name] = ops.size();
    ops.push_back(op);
  }

  std::vector<OpInfo> ops;
  llvm::DenseMap<StringRef, size_t> positions{400};
};

OpInfo infoOfRow(const rows::Row& row) {
  const op::BuiltinOp* builtin = row.releases.empty() ? op::findBuiltinOp(row.name) : nullptr;
  return {.name = row.name,
          .kind = row.kind,
          .releases = builtin != nullptr ? builtin->releases : row.releases,
          .signature = row.syntax.signature,
          .format = row.syntax.format,
          .summary = builtin != nullptr ? builtin->summary : row.summary};
}

Table::Table() {
  for (const rows::ScalarRow& row : rows::scalarOps()) {
    add({infoOf(row.op).name, OpKind::Scalar, row.op, row.releases, row.syntax.signature,
         row.syntax.format, row.summary});
  }
  for (const rows::Row& row : rows::controlOps()) add(infoOfRow(row));
  for (const rows::Row& row : rows::shapedOps()) add(infoOfRow(row));
  for (const rows::OldName& old : rows::oldNames()) {
    OpInfo op = ops[positions.at(old.successor)];
    op.name = old.name;
    op.releases = old.releases;
    op.summary = {};
    op.successor = old.successor;
    if (!old.syntax.format.empty()) {
      op.signature = old.syntax.signature;
      op.format = old.syntax.format;
    }
    add(op);
  }
}

const Table& table() {
  static const Table instance;
  return instance;
}

const OpInfo& latest(const OpInfo& op) {
  const OpInfo* newest = &op;
  while (!newest->successor.empty()) newest = findOp(newest->successor);
  return *newest;
}

}  // namespace

ArrayRef<OpInfo> allOps() { return table().ops; }

const OpInfo* findOp(StringRef name) {
  const auto found = table().positions.find(name);
  return found == table().positions.end() ? nullptr : &table().ops[found->second];
}

const OpInfo* findInRelease(const OpInfo& op, Release release) {
  if (op.releases.contains(release)) return &op;
  const OpInfo& today = latest(op);
  for (const OpInfo& other : allOps()) {
    if (other.kind == op.kind && other.releases.contains(release) && &latest(other) == &today) {
      return &other;
    }
  }
  return nullptr;
}

StringRef summaryOf(const OpInfo& op) { return latest(op).summary; }

bool isKnownDialect(StringRef dialect) {
  constexpr StringRef kDialects[] = {"affine",  "arith", "bufferization", "builtin", "cf",
                                     "complex", "func",  "linalg",        "math",    "memref",
                                     "scf",     "std",   "tensor"};
  return llvm::is_contained(kDialects, dialect);
}

ArrayRef<StringRef> atomicKindNames() {
  static constexpr StringRef kNames[] = {
      "addf",     "addi",    "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu",
      "minimumf", "minnumf", "mins", "minu",   "mulf",     "muli",    "ori",  "xori"};
  return kNames;
}

}  // namespace oplens::ir
