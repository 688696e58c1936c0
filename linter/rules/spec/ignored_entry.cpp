#include "core/source/text.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void reportEntry(const SpecContext& context, const yaml::Node& entry, StringRef subject,
                 Reporter& out) {
  out.report(entry.key->textRange(), "'{0}' has no effect on {1}", entry.key->value, subject)
      .fix(Safety::Safe, formatted("Delete '{0}'", entry.key->value),
           context.editor().remove(entry));
}

/// Where the role or kind is what is wrong, its keys are not stray, and deleting them loses work.
bool isAtFault(const spec::Definition& op, const yaml::Node& mapping) {
  return llvm::any_of(op.faults, [&](const spec::Fault& fault) { return fault.node == &mapping; });
}

void checkArgs(const SpecContext& context, const spec::Definition& op, Reporter& out) {
  for (const spec::Arg& arg : itemsOf(op.args)) {
    if (isAtFault(op, *arg.node)) continue;
    for (const yaml::Node* entry : arg.idleEntries) {
      reportEntry(context, *entry, formatted("an arg that is declared as {0}", arg.role->spelling),
                  out);
    }
  }
}

void checkFunctions(const SpecContext& context, const spec::Definition& op, Reporter& out) {
  op.forEachExpression([&](const spec::Expression& call) {
    if (!call.idleTypeVar || call.isReported || isAtFault(op, *call.callee().node)) return;
    reportEntry(context, *call.idleTypeVar, formatted("a {0} function", call.fnKind->name), out);
  });
}

void checkDocuments(const spec::File& file, Reporter& out) {
  const StringRef text = file.text();
  for (const yaml::Document& document : file.yaml().documents) {
    if (document.error || !document.root->isNull() || document.marker.empty()) continue;
    Diagnostic& reported = out.report(document.marker, "this document is empty");
    if (document.range.in(text).contains('#')) continue;
    const StringRef rest = text.slice(document.range.end, lineAt(text, document.range.end).end);
    const Offset end = rest.contains('#') ? document.range.end + rest.find('#')
                                          : wholeLines(text, document.range).end;
    reported.fix(Safety::Safe, "Delete the empty document",
                 Edit::erase({document.range.begin, end}));
  }
}

void checkIgnoredEntry(const SpecContext& context, Reporter& out) {
  checkDocuments(context.file, out);
  context.forEachYamlOp([&](const spec::Definition& op) {
    checkArgs(context, op, out);
    checkFunctions(context, op, out);
  });
}

constexpr Changed kWithIgnoredEntry(kRowSumExample, "fn_name: add,", "fn_name: add, type_var: T,");

}  // namespace

extern const Rule kIgnoredEntry{
    .name = "ignored-entry",
    .severity = Severity::Warning,
    .summary = "A key has no effect for this role or function kind, or a document is empty.",
    .why = "The generator skips it in silence, so the op is not what the entry suggests.",
    .fix = "Deletes the entry or the empty document.",
    .bad = kWithIgnoredEntry.text(),
    .good = kRowSumExample,
    .checkSpec = checkIgnoredEntry,
};

}  // namespace oplens::linter
