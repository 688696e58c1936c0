#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void addFix(const SpecContext& context, const spec::Definition& op, const spec::Fault& fault,
            Diagnostic& reported) {
  const auto isIt = [&](const spec::Arg& arg) { return arg.node == fault.node; };
  const StringRef cast = op.schema->signedCast();
  if (llvm::find_if(*op.args, isIt)->role->fnKind != FnKind::Type || cast.empty()) return;
  const StringRef key = op.schema->findKey(spec::Place::Arg, spec::Field::DefaultFn)->spelling;
  reported.fix(Safety::Safe, formatted("Add '{0}: {1}'", key, cast),
               context.editor().addEntry(*fault.node, {key, cast}));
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
    .fix = "Gives a type function attribute the signed conversion.",
    .bad = kWithMissingDefaultFn.text(),
    .good = kWidenExample,
    .checkSpec = checkMissingDefaultFn,
};

}  // namespace oplens::linter
