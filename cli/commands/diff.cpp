#include <unistd.h>

#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/op/formula.h"
#include "core/source/text.h"
#include "core/spec/compare.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"

namespace oplens::cli {
namespace {

/// By name, in the file's order. An op that has an error is null.
using Library = llvm::MapVector<std::string, std::shared_ptr<const op::StructuredOp>,
                                llvm::StringMap<unsigned>>;

Library libraryOf(const Input& input, Output& output) {
  if (input.settings.language == Language::Ir) {
    throw UsageError(formatted(
        "'{0}' is IR; diff takes op definitions in .py, .tc, .formula or .yaml files", input.path));
  }
  const spec::File file = spec::File::read(input.text, input.settings);
  std::vector<Diagnostic> errors;
  for (const spec::Fault& fault : file.strayFaults()) {
    errors.push_back({.range = fault.range, .message = fault.message});
  }
  Library library;
  for (const spec::Definition& definition : file.definitions()) {
    if (definition.isLocal) continue;
    const auto op = spec::lower(definition);
    const bool isNew =
        definition.name && library.insert({*definition.name, op ? *op : nullptr}).second;
    if (!op) {
      errors.push_back({.range = op.error().range, .message = op.error().message});
    } else if (!isNew) {
      errors.push_back({.range = definition.name.range, .message = "an earlier op has this name"});
    }
  }
  output.complain(input, errors);
  return library;
}

class Report {
 public:
  explicit Report(Output& output) : output_(output), hasColor_(wantsColor(STDOUT_FILENO)) {}

  void onlyIn(const Input& input, const op::StructuredOp& op, char sign) {
    heading(formatted("{0}: only in {1}", op.name, input.path));
    formula(sign, op::formulaOf(op));
  }

  void compare(const op::StructuredOp& before, const op::StructuredOp& after) {
    const std::vector<spec::Difference> differences = spec::compare(before, after);
    for (const spec::Difference& difference : differences) {
      heading(formatted("{0}: {1}", after.name, difference.part));
      formula('-', difference.before);
      formula('+', difference.after);
    }
    if (differences.empty() && spec::differInWording(before, after)) {
      output_.err +=
          formatted("note: '{0}' differs only in its doc or in names\n", printable(after.name));
    }
  }

 private:
  void line(StringRef color, StringRef text) {
    output_.out += hasColor_ ? formatted("\x1b[{0}m{1}\x1b[0m\n", color, printable(text))
                             : printable(text) + "\n";
  }
  void heading(StringRef text) {
    output_.raise(Status::InputAtFault);
    line("1", text);
  }
  void formula(char sign, StringRef text) {
    if (text.empty()) return;
    for (const StringRef part : llvm::split(text, '\n')) {
      line(sign == '-' ? "31" : "32", formatted("  {0} {1}", sign, part));
    }
  }

  Output& output_;
  bool hasColor_;
};

Status runDiff(const Invocation& invocation) {
  if (llvm::count(invocation.operands, "-") > 1) {
    throw UsageError("only one of OLD and NEW can be standard input");
  }
  Inputs inputs(invocation);
  const Input oldInput = inputs.open(invocation.operands[0]);
  const Input newInput = inputs.open(invocation.operands[1]);
  Output output;
  const Library before = libraryOf(oldInput, output);
  const Library after = libraryOf(newInput, output);
  Report report(output);
  for (const auto& [name, op] : before) {
    if (op && !after.contains(name)) report.onlyIn(oldInput, *op, '-');
    if (const auto other = after.lookup(name); op && other) report.compare(*op, *other);
  }
  for (const auto& [name, op] : after) {
    if (op && !before.contains(name)) report.onlyIn(newInput, *op, '+');
  }
  return output.flush();
}

}  // namespace

Command diffCommand() {
  return {
      .name = "diff",
      .summary = "Compare two op libraries by meaning",
      .operands = "OLD NEW",
      .description =
          "Each file is OpDSL Python, .tc, formulas, or op YAML of any generation. Ops are paired "
          "by name, "
          "and each difference is shown as formulas.\n\n"
          "Layout, the numbering of symbols, docs, and the names of operands, loops and type "
          "variables make no difference. The exit status is 1 if anything else differs.",
      .options = {llvmOption(), stdinFilenameOption()},
      .examples = {{"oplens diff ops.py ops.yaml",
                    "See whether the YAML still matches its source."},
                   {"git show HEAD:ops.yaml | oplens diff --stdin-filename old.yaml - ops.yaml",
                    "Review a change."}},
      .run = runDiff,
  };
}

}  // namespace oplens::cli
