#include "core/op/explain.h"

#include <llvm/ADT/StringExtras.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "core/ir/dialect/dialect_set.h"
#include "core/ir/dialect/explain.h"
#include "core/source/text.h"
#include "linter/rule.h"

namespace oplens::cli {
namespace {

std::string indented(StringRef text) {
  std::string block;
  for (const StringRef line : llvm::split(text.trim('\n'), '\n')) {
    block += line.empty() ? "\n" : "    " + line.str() + "\n";
  }
  return block;
}

std::string explainRule(const linter::Rule& rule) {
  std::string text = formatted("{0} ({1})\n\n{2}\n\n{3}\n", rule.name, nameOf(rule.severity),
                               wrapped(rule.summary), wrapped(rule.why));
  if (!rule.fix.empty()) text += "\n" + wrapped("Quick fix: " + rule.fix.str()) + "\n";
  if (!rule.exampleSource.empty()) text += "\nWith this source:\n\n" + indented(rule.exampleSource);
  const std::string target =
      rule.exampleRelease ? formatted(", with --llvm {0}", nameOf(*rule.exampleRelease)) : "";
  return text + formatted("\nBad{0}:\n\n{1}\nGood:\n\n{2}", target, indented(rule.bad),
                          indented(rule.good));
}

std::string listEverything(ArrayRef<const ir::OpDefinition*> registered,
                           const ir::DialectSet& dialects) {
  std::string text;
  const auto row = [&](StringRef name, StringRef summary) {
    text += StringRef(formatted("  {0,-34} {1}", printable(name), summary)).rtrim().str() + "\n";
  };
  text += "Rules:\n";
  for (const linter::Rule* rule : linter::allRules()) row(rule->name, rule->summary);
  text += "\nBuilt-in ops:\n";
  for (const op::BuiltinOp& op : op::builtinOps()) row("linalg." + op.name.str(), op.summary);
  if (!registered.empty()) text += "\nRegistered ops:\n";
  for (const ir::OpDefinition* op : registered) row(op->name, printable(op->docs.path));
  std::vector<const ir::OpDefinition*> learned = dialects.ops();
  std::erase_if(learned,
                [](const auto* op) { return op->docs.path.empty() || op->isRegistered(); });
  llvm::sort(learned, [](const auto* a, const auto* b) { return a->name < b->name; });
  if (!learned.empty()) text += "\nLearned ops:\n";
  for (const ir::OpDefinition* op : learned) row(op->name, printable(op->docs.summary));
  return text;
}

[[noreturn]] void refuseUnknown(StringRef name, const ir::DialectSet& dialects) {
  std::vector<std::string> qualified;
  std::vector<StringRef> names = linter::ruleNames();
  for (const op::BuiltinOp& op : op::builtinOps()) {
    names.push_back(op.name);
    qualified.push_back("linalg." + op.name.str());
  }
  llvm::append_range(names, qualified);
  for (const ir::OpDefinition* op : dialects.ops(name.contains('.') ? ir::dialectOf(name) : "")) {
    if (!llvm::is_contained(qualified, op->name)) names.push_back(op->name);
  }
  throw UsageError(unknownName("rule or op", name, names));
}

/// By its full name or, where no built-in op has that name, without its dialect.
const ir::OpDefinition* findRegistered(StringRef name,
                                       ArrayRef<const ir::OpDefinition*> registered) {
  const ir::OpDefinition* found = nullptr;
  for (const ir::OpDefinition* op : registered) {
    if (op->name == name) return op;
    if (found == nullptr && op->name.split('.').second == name) found = op;
  }
  return op::findBuiltinOp(name) == nullptr ? found : nullptr;
}

/// An op, a `!type` or an `#attribute`. A shell wants quotes around those marks, so they may be
/// left out.
std::optional<op::Explanation> explainDefinition(StringRef name, const ir::DialectSet& dialects) {
  if (const ir::OpDefinition* op = dialects.findOp(name)) return ir::explain(*op);
  if (const ir::TermDefinition* type = dialects.findType(name.ltrim('!'))) {
    return ir::explain(*type, '!');
  }
  const ir::TermDefinition* attribute = dialects.findAttribute(name.ltrim('#'));
  return attribute != nullptr ? std::optional(ir::explain(*attribute, '#')) : std::nullopt;
}

Status explain(const Invocation& invocation) {
  const std::string name = invocation.operands.empty() ? "" : invocation.operands[0];
  if (const linter::Rule* rule = linter::findRule(name)) {
    llvm::outs() << explainRule(*rule);
    return Status::Fine;
  }
  const FileSettings settings = Inputs(invocation).settingsHere();
  const ir::DialectSet& dialects = ir::DialectSet::orBuiltin(settings.dialects);
  std::vector<const ir::OpDefinition*> registered = dialects.ops();
  std::erase_if(registered, [](const ir::OpDefinition* op) { return !op->isRegistered(); });
  llvm::sort(registered, [](const auto* a, const auto* b) { return a->name < b->name; });
  if (invocation.operands.empty()) {
    llvm::outs() << listEverything(registered, dialects);
  } else if (const ir::OpDefinition* op = findRegistered(name, registered)) {
    if (!op->registered) {
      llvm::errs() << printable(formatted("{0}: error: the definition of {1} has errors; 'oplens "
                                          "check' shows them",
                                          op->docs.path, op->name))
                   << "\n";
      return Status::InputAtFault;
    }
    llvm::outs() << op::explain(*op->registered, ir::dialectOf(op->name)).str();
  } else if (const op::BuiltinOp* builtin = op::findBuiltinOp(name)) {
    llvm::outs() << op::explain(*builtin, settings.target).str();
  } else if (const std::optional<op::Explanation> defined = explainDefinition(name, dialects)) {
    llvm::outs() << defined->str();
  } else {
    refuseUnknown(name, dialects);
  }
  return Status::Fine;
}

}  // namespace

Command explainCommand() {
  return {
      .name = "explain",
      .summary = "Describe a rule or an op, or a learned type or attribute",
      .operands = "[NAME]",
      .description = "With no NAME, lists them all.",
      .options = {llvmOption()},
      .examples = {{"oplens explain operand-order", "Say why a rule matters, with an example."},
                   {"oplens explain linalg.conv_2d_nhwc_hwcf",
                    "Show an op's formula, loops, attributes and releases."}},
      .run = explain,
  };
}

}  // namespace oplens::cli
