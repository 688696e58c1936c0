#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "linter/rules/lit/running_test.h"

namespace oplens::linter {
namespace {

using Uses = SmallVector<const ir::lit::Variable*, 2>;

/// Says why a definition elsewhere does not count, or suggests a name that is defined.
void explainUndefined(const ir::lit::Test& test, const Uses& uses, Diagnostic& found) {
  const ir::lit::Variable& use = *uses.front();
  const ir::lit::Directive& directive = test.directives()[use.directive];
  std::vector<StringRef> names(use.undefinedIn->givenVariables.begin(),
                               use.undefinedIn->givenVariables.end());
  for (const ir::lit::Variable* visible : test.visibleAt(directive, use.range.begin)) {
    names.push_back(visible->name);
  }
  const ir::lit::Variable* other = nullptr;
  for (const ir::lit::Variable& variable : test.variables()) {
    if (!variable.isDefinition || variable.name != use.name) continue;
    if (other == nullptr || variable.range < use.range) other = &variable;
  }
  if (other != nullptr) {
    const ir::lit::Directive& owner = test.directives()[other->directive];
    const bool isRead = reads(*use.undefinedIn, owner);
    found.note(other->range,
               !isRead ? formatted("the command does not read this '{0}' line", owner.prefix)
               : owner.kind == ir::lit::DirectiveKind::Not ? "a '-NOT' line captures nothing"
               : use.range < other->range
                   ? "it is defined only later"
                   : "under '--enable-var-scope' a label forgets this, unless its name starts "
                     "with '$'");
  } else if (const std::optional<StringRef> near = nearMatch(use.name, names)) {
    found.message += formatted("; did you mean '{0}'?", *near);
    std::vector<Edit> edits;
    for (const ir::lit::Variable* each : uses) edits.push_back(Edit::replace(each->range, *near));
    found.fix(Safety::Unsafe, formatted("Write '{0}'", *near), std::move(edits));
  }
}

void reportUndefinedUses(const ir::lit::Test& test, Reporter& out) {
  // By the name and the label above it.
  llvm::MapVector<std::pair<StringRef, uint32_t>, Uses> undefined;
  uint32_t label = 0;
  uint32_t seen = 0;
  for (const ir::lit::Variable& variable : test.variables()) {
    for (; seen < variable.directive; ++seen) {
      if (test.directives()[seen].kind == ir::lit::DirectiveKind::Label) label = seen;
    }
    if (variable.undefinedIn == nullptr || variable.undefinedIn->hasUnknownOptions) continue;
    undefined[{variable.name, label}].push_back(&variable);
  }
  // Each explanation walks all the variables.
  size_t explanations = 100;
  for (const auto& [key, uses] : undefined) {
    Diagnostic& found =
        out.report(uses.front()->range, "the FileCheck variable '{0}' is not defined", key.first);
    if (test.checkers().list.size() > 1) {
      found.note(Range::at(uses.front()->undefinedIn->lines.begin, StringRef("RUN:").size()),
                 "when this command runs");
    }
    if (explanations == 0) continue;
    --explanations;
    explainUndefined(test, uses, found);
  }
}

void reportBrackets(const ir::lit::Directive& directive, StringRef text, Reporter& out) {
  using ir::lit::PieceKind;
  const auto isBrackets = [&](const ir::lit::Piece& piece) {
    return piece.kind == PieceKind::Malformed && piece.range.in(text).starts_with("[[");
  };
  const auto piece = llvm::find_if(directive.pieces, isBrackets);
  if (piece == directive.pieces.end()) return;
  const StringRef inside = piece->range.in(text).drop_front(2).ltrim();
  if (!inside.empty() && (llvm::isAlpha(inside.front()) || inside.front() == '$')) {
    out.report(piece->range, "FileCheck cannot read this as '[[NAME]]' or '[[NAME:regex]]'");
    return;
  }
  Diagnostic& found =
      out.report(piece->range, "FileCheck takes '[[' for the start of a variable, and stops here");
  const bool isAllText = llvm::all_of(directive.pieces, [&](const ir::lit::Piece& each) {
    return each.kind == PieceKind::Text || (isBrackets(each) && !each.range.in(text).contains('%'));
  });
  if (isAllText) {
    found.fix(Safety::Unsafe, "Match the line as it is, with '{LITERAL}'",
              Edit::insert(directive.head.end - 1, "{LITERAL}"));
  } else {
    found.fix(Safety::Unsafe, "Escape the brackets",
              Edit::replace(Range::at(piece->range.begin, 2), "{{\\[\\[}}"));
  }
}

void checkVariables(const IrContext& context, Reporter& out) {
  reportUndefinedUses(context.test, out);
  for (const ir::lit::Directive& directive : context.test.directives()) {
    if (directive.isRead) reportBrackets(directive, context.file.text(), out);
  }
}

}  // namespace

extern const Rule kUndefinedCheckVariable{
    .name = "undefined-check-variable",
    .severity = Severity::Warning,
    .summary = "A FileCheck pattern uses a variable that has no value there.",
    .why =
        "FileCheck fails on it. A variable gets its value from `-D`, or from an earlier line that "
        "the same command reads. A label ends its life only if the `RUN` line says "
        "`--enable-var-scope`, since `lit.cfg.py` is not read. A nested list such as `[[0], [1]]` "
        "is taken for a variable too.",
    .fix = "Writes the one defined name that is near, or makes the brackets plain text.",
    .bad = R"(// RUN: mlir-opt %s | FileCheck %s
// CHECK: @f(%[[SIZE:.+]]: index)
// CHECK: return %[[SZIE]]
func.func @f(%n: index) -> index {
  return %n : index
}
)",
    .good = R"(// RUN: mlir-opt %s | FileCheck %s
// CHECK: @f(%[[SIZE:.+]]: index)
// CHECK: return %[[SIZE]]
func.func @f(%n: index) -> index {
  return %n : index
}
)",
    .checkIr = inRunningTest<checkVariables>,
};

}  // namespace oplens::linter
