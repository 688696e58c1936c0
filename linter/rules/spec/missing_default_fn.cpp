#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void addFix(const SpecContext& context, const spec::Definition& op, const spec::Fault& fault,
            Diagnostic& reported) {
  const auto isIt = [&](const spec::Arg& arg) { return arg.node == fault.node; };
  const spec::Role& role = *llvm::find_if(*op.args, isIt)->role;
  const StringRef key = op.schema->findKey(spec::Place::Arg, spec::Field::DefaultFn)->spelling;
  const StringRef usual = role.fnKind == FnKind::Type ? op.schema->signedCast() : "";
  const auto offer = [&](Safety safety, StringRef function) {
    reported.fix(safety, formatted("Add '{0}: {1}'", key, function),
                 context.editor().addEntry(*fault.node, {key, function}));
  };
  if (!usual.empty()) offer(Safety::Safe, usual);
  for (const StringRef function : role.values) {
    if (function != usual) offer(Safety::Unsafe, function);
  }
}

void checkMissingDefaultFn(const SpecContext& context, Reporter& out) {
  reportFaults(spec::FaultKind::MissingDefaultFn, context, out,
               [&](const spec::Definition& op, const spec::Fault& fault, Diagnostic& reported) {
                 addFix(context, op, fault, reported);
               });
}

constexpr Changed kWithMissingDefaultFn(kWidenExample, ", default_fn: cast_signed", "");

}  // namespace

extern const Rule kMissingDefaultFn{
    .name = "missing-default-fn",
    .summary = "A function attribute has no `default_fn`.",
    .why = "The generator accepts the file and writes C++ that does not compile.",
    .fix = "Adds one of the attribute's functions. Only the signed conversion is a safe choice.",
    .bad = kWithMissingDefaultFn.text(),
    .good = kWidenExample,
    .checkSpec = checkMissingDefaultFn,
};

}  // namespace oplens::linter
