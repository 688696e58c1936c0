#include "core/rewrite/lit/gone_ops.h"

#include <string>

#include <llvm/ADT/StringExtras.h>

#include "core/op/library.h"

namespace oplens::rewrite {
namespace {

bool isGone(ReleaseSet releases, Release release) {
  return !releases.empty() && !releases.contains(release) && releases.oldest() < release;
}

/// FileCheck matches parts of words, so `linalg.conv` may be meant to match any convolution.
bool mayGoOn(StringRef after) { return after.trim().empty() || after.front() == kHole; }

/// A test may check LLVM IR, where a type follows these words, and `func.constant` prints bare.
bool mayBeStillPrinted(StringRef word, StringRef after) {
  if (word == "constant") {
    const bool isValue = mayGoOn(after) || after.front() == '-' || llvm::isDigit(after.front()) ||
                         llvm::is_contained({"dense", "sparse", "opaque", "true", "false", "unit"},
                                            after.take_while(llvm::isAlpha));
    return !isValue;
  }
  return !after.starts_with("%") &&
         llvm::is_contained({"and", "or", "xor", "select", "sitofp", "uitofp", "fptosi", "fptoui",
                             "fpext", "fptrunc"},
                            word);
}

}  // namespace

const ir::OpDefinition* GoneOps::find(StringRef name) const {
  // Asking for any other name could load a whole dialect, whose ops are in every release.
  if (!name.contains('.') || ir::DialectSet::builtin()->findOp(name) == nullptr) return nullptr;
  const ir::OpDefinition* op = dialects_.findOp(name);
  return op != nullptr && isGone(op->releases, release_) ? op : nullptr;
}

/// `addf` alone still matches `arith.addf`, but `= addf` does not.
const ir::OpDefinition* GoneOps::findBare(StringRef word, StringRef before, StringRef after) const {
  // An attribute's value follows a `=` too: `kind = and`.
  StringRef left = before.rtrim();
  if (!left.consume_back("=")) return nullptr;
  const StringRef result = left.rtrim().substr(left.rtrim().rfind(' ') + 1);
  if (!result.empty() && result.front() != '%' && result.front() != kHole) return nullptr;
  if (mayBeStillPrinted(word, after.ltrim())) return nullptr;
  const ir::OpDefinition* op = find("std." + word.str());
  const ir::OpDefinition* next = op != nullptr ? dialects_.findInRelease(*op, release_) : nullptr;
  return next != nullptr && next->name.starts_with("func.") ? nullptr : op;
}

GoneOps::Completions GoneOps::completionsOf(StringRef word) {
  const auto [entry, isNew] = completions_.try_emplace(word);
  if (!isNew || !word.contains('.')) return entry->second;
  for (const ir::OpDefinition* op : ir::DialectSet::builtin()->ops(ir::dialectOf(word))) {
    if (!op->name.starts_with(word)) continue;
    entry->second.hasCurrent |= op->releases.contains(release_);
    entry->second.hasGone |= isGone(op->releases, release_);
  }
  return entry->second;
}

std::vector<GoneOp> GoneOps::in(const CheckLine& line) {
  std::vector<GoneOp> gone;
  for (const StringRef word : wordsOf(line.shape())) {
    const Range range = line.rangeOf(word);
    const ir::OpDefinition* op =
        word.contains('.')
            ? find(word)
            : findBare(word, line.shape().take_front(range.begin), line.after(range));
    if (op == nullptr || (mayGoOn(line.after(range)) && completionsOf(word).hasCurrent)) continue;
    gone.push_back({range, op});
  }
  return gone;
}

std::optional<Range> GoneOps::findPartialName(const CheckLine& line) {
  for (const StringRef word : wordsOf(line.text())) {
    const Range range = Range::of(word, line.text());
    if (!word.contains('.') || word.ends_with(".") || !mayGoOn(line.after(range))) continue;
    if (!ir::DialectSet::isBuiltIn(ir::dialectOf(word))) continue;
    const Completions completions = completionsOf(word);
    if (completions.hasGone && !completions.hasCurrent) return range;
  }
  return std::nullopt;
}

StringRef GoneOps::newNameOf(const ir::OpDefinition& op) const {
  // Each of these became several ops.
  if (llvm::is_contained({"std.constant", "std.rank", "std.splat"}, op.name)) return {};
  if (op.builtin != nullptr && op.successor.empty()) {
    const auto& replacement = op.builtin->replacement;
    if (!replacement || !replacement->isRename) return {};
    const ir::OpDefinition* next = dialects_.findOp(replacement->op);
    return next != nullptr && next->releases.contains(release_) ? next->name : StringRef();
  }
  const ir::OpDefinition* next = dialects_.findInRelease(op, release_);
  return next != nullptr ? next->name : StringRef();
}

}  // namespace oplens::rewrite
