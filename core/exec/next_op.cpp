#include "core/exec/next_op.h"

#include <utility>
#include <vector>

#include "core/exec/subjects/parameters.h"
#include "core/ir/file.h"
#include "core/ir/structured.h"
#include "core/ir/value_name.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

const ir::Op* firstOpFrom(const ir::Block& block, Offset offset) {
  const auto* found =
      llvm::partition_point(block.ops, [&](const ir::Op* op) { return op->range.begin < offset; });
  return found == block.ops.end() ? nullptr : *found;
}

/// Null if the comment is the last thing in the op or the unit that holds it.
const ir::Op* opAfter(const ir::File& file, Range comment) {
  const ir::Op* holder = file.opAt(comment.end);
  if (holder == nullptr) return firstOpFrom(*file.unitAt(comment.begin).body, comment.end);
  for (const ir::Region& region : holder->regions) {
    for (const ir::Block* block : region.blocks) {
      if (const ir::Op* op = firstOpFrom(*block, comment.end)) return op;
    }
  }
  return nullptr;
}

std::vector<std::string> inputNamesOf(const ir::File& file, const ir::Op& op) {
  std::vector<std::string> names;
  for (const ir::Use* use : usesFromOutside(op).inputs) {
    names.push_back(ir::valueName(file.text(), *use->value));
  }
  return names;
}

}  // namespace

std::optional<std::string> bindNextOp(const ir::File* file, RunComment& comment) {
  const ir::Op* op = file != nullptr ? opAfter(*file, comment.range) : nullptr;
  if (op == nullptr || !ir::isStructured(*op)) {
    return formatted("'--op next' needs a structured op after this comment, but {0} follows",
                     op != nullptr ? "'" + printable(op->name) + "'" : "none");
  }
  const std::vector<std::string> names = inputNamesOf(*file, *op);
  std::vector<std::string> inputs(names.size());
  for (const StringRef input : comment.request.inputs) {
    const auto [name, value] = input.split('=');
    if (!name.starts_with("%")) {
      return formatted("with '--op next' an input names its value, as in --input %x={0}",
                       printable(input));
    }
    const auto found = llvm::find(names, name);
    if (found == names.end()) {
      return formatted("{0} does not read {1}", op->name, printable(name));
    }
    std::string& place = inputs[found - names.begin()];
    if (!place.empty()) return formatted("{0} is given twice", name);
    place = value;
  }
  comment.request.inputs = std::move(inputs);
  comment.subject = {.file = file, .op = op};
  return std::nullopt;
}

Request asNextOp(const Subject& subject, Request request) {
  request.builtin = kNextOp;
  const std::vector<std::string> names = inputNamesOf(*subject.file, *subject.op);
  for (const auto [input, name] : llvm::zip(request.inputs, names)) input.insert(0, name + "=");
  return request;
}

}  // namespace oplens::exec
