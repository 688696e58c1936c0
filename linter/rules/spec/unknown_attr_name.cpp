#include "core/spec/check/names.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// The role that an attribute needs to choose the function where it is named; null unless one can.
const spec::Role* roleNeededAt(const spec::Definition& op, const yaml::Node& name) {
  const spec::Role* role = nullptr;
  op.forEachExpression([&](const spec::Expression& call) {
    const auto isIt = [&](const spec::Word& attribute) { return attribute.node == &name; };
    if (llvm::any_of(call.attributes, isIt) && call.fnKind->roles.size() == 1) {
      role = op.schema->findRole(call.fnKind->roles.front());
    }
  });
  return role;
}

void addDeclarations(const SpecContext& context, const spec::Definition& op,
                     const spec::Fault& fault, Diagnostic& reported) {
  const StringRef name = fault.node->value;
  const bool isFree = op.findArg(name) == nullptr && spec::isCppIdentifier(name) &&
                      !spec::isCppKeyword(name) && !spec::isReservedAttributeName(name);
  const spec::Role* role = roleNeededAt(op, *fault.node);
  const auto keyOf = [&](spec::Field field) { return op.schema->findKey(spec::Place::Arg, field); };
  const spec::Key* defaultKey = keyOf(spec::Field::DefaultFn);
  if (!isFree || role == nullptr || defaultKey == nullptr || itemsOf(op.args).empty()) return;
  for (const StringRef function : role->values) {
    const yaml::NewEntry entries[] = {{keyOf(spec::Field::Name)->spelling, name},
                                      {keyOf(spec::Field::Role)->spelling, role->spelling},
                                      {defaultKey->spelling, function}};
    reported.fix(Safety::Unsafe, formatted("Declare '{0}', with the default {1}", name, function),
                 context.editor().addMapping(*op.args.node, entries));
  }
}

void checkUnknownAttrName(const SpecContext& context, Reporter& out) {
  reportFaults(spec::FaultKind::UnknownAttrName, context, out,
               [&](const spec::Definition& op, const spec::Fault& fault, Diagnostic& reported) {
                 addDeclarations(context, op, fault, reported);
               });
}

constexpr Changed kWithUnknownAttrName(kWidenExample, "attr_name: convert", "attr_name: cast");

}  // namespace

extern const Rule kUnknownAttrName{
    .name = "unknown-attr-name",
    .summary = "`attr_name` names no function attribute of the function's kind.",
    .why =
        "The generator prints an error without a line, exits with status 0 all the same, and "
        "leaves C++ that does not compile.",
    .fix =
        "Names the only attribute of that kind, or the one near match; or declares the attribute.",
    .bad = kWithUnknownAttrName.text(),
    .good = kWidenExample,
    .checkSpec = checkUnknownAttrName,
};

}  // namespace oplens::linter
