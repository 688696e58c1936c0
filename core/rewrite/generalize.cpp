#include "core/rewrite/generalize.h"

#include <optional>
#include <string>
#include <utility>

#include "core/rewrite/ir/checked.h"
#include "core/rewrite/ir/generic_writer.h"

namespace oplens::rewrite {
namespace {

/// The op keeps the meaning that it has in its own release, and takes the syntax of its unit's.
std::optional<Problem> rewrite(Editor& editor, const CheckedFile& checked, const ir::Op& op) {
  const auto refusal = [&](StringRef reason) {
    return Problem{op.nameRange, formatted("cannot generalize '{0}': {1}", op.name, reason)};
  };
  if (const ir::Fault* error = checked.errorOf(op)) return refusal(error->message);
  const Result<Meaning, std::string> meaning = meaningOf(op, checked.releaseOf(op));
  if (!meaning) return refusal(meaning.error());
  if (const auto reason = writeGeneric(editor, op, *meaning, op.release)) return refusal(*reason);
  return std::nullopt;
}

Result<std::string> applyChecked(const ir::File& file, const CheckedFile& checked,
                                 std::vector<Edit> edits) {
  const EditMap map(edits);
  Result<CheckedFile::Outcome> outcome = checked.apply(std::move(edits), file.options());
  if (!outcome) return outcome.error();
  for (const ir::Fault& fault : outcome->newFaults) {
    if (isReleaseFault(fault)) continue;
    return Problem{Range::at(map.backward(fault.range.begin)),
                   "the rewrite would cause an error: " + fault.message};
  }
  return std::move(outcome->text);
}

}  // namespace

bool canGeneralize(const ir::Op& op) {
  return ir::isStructured(op) && op.kind != ir::OpKind::LinalgGeneric;
}

Result<std::vector<Edit>> generalizeOp(const ir::File& file, const ir::Op& op) {
  const CheckedFile checked(file);
  Editor editor(file);
  if (std::optional<Problem> problem = rewrite(editor, checked, op)) return *std::move(problem);
  std::vector<Edit> edits = withLineBreaksOf("\n", editor.take());
  if (const auto text = applyChecked(file, checked, edits); !text) return text.error();
  return edits;
}

Result<Rewritten> generalize(StringRef text, const ir::Options& options) {
  const auto file = ir::File::parse(text, options);
  const CheckedFile checked(*file);
  Editor editor(*file);
  Rewritten result;
  walkInnerFirst(*file, [&](const ir::Op& op) {
    if (!canGeneralize(op)) return;
    if (std::optional<Problem> problem = rewrite(editor, checked, op)) {
      result.leftovers.push_back({problem->range, std::move(problem->message)});
    }
  });
  // Text that could not be read may hide an op.
  for (const ir::Fault& fault : file->faults()) {
    const bool isUnread =
        fault.kind == ir::FaultKind::SyntaxError || fault.kind == ir::FaultKind::UnknownOp;
    if (isUnread && (fault.op == nullptr || !canGeneralize(*fault.op))) {
      result.leftovers.push_back({fault.range, fault.message});
    }
  }
  llvm::sort(result.leftovers, [](const Note& a, const Note& b) { return a.range < b.range; });

  Result<std::string> rewritten =
      applyChecked(*file, checked, withLineBreaksOf(text, editor.take()));
  if (!rewritten) return rewritten.error();
  result.text = *std::move(rewritten);
  return result;
}

}  // namespace oplens::rewrite
