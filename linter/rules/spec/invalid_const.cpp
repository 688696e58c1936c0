#include <llvm/ADT/StringExtras.h>

#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void addFix(const SpecContext& context, const spec::Fault& fault, Diagnostic& reported) {
  const StringRef value = fault.node->value;
  const size_t digitsEnd = value.size() - value.ltrim(" -").drop_while(llvm::isDigit).size();
  const std::string mended =
      value.take_front(digitsEnd).str() + ".0" + value.substr(digitsEnd).str();
  if (digitsEnd == 0 || !parseScalarConstant(mended)) return;
  const Range lastDigit = fault.node->sourceOf(Range::at(digitsEnd - 1, 1), context.file.text());
  if (lastDigit.size() != 1) return;
  reported.fix(Safety::Safe, formatted("Change to '{0}'", mended),
               Edit::insert(lastDigit.end, ".0"));
}

void checkInvalidConst(const SpecContext& context, Reporter& out) {
  reportFaults(spec::FaultKind::InvalidConst, context, out,
               [&](const spec::Definition&, const spec::Fault& fault, Diagnostic& reported) {
                 addFix(context, fault, reported);
               });
}

constexpr Changed kWithInvalidConst(kRampExample, "2.0 : f32", "2 : f32");

}  // namespace

extern const Rule kInvalidConst{
    .name = "invalid-const",
    .summary =
        "`scalar_const` is not a signless integer, `index`, float or boolean constant that MLIR "
        "can parse.",
    .why =
        "The text is parsed only when the op is first built, at run time. MLIR refuses `0.5 : "
        "i64`, `2 : f32`, `1e3 : f32` and `300 : i8`.",
    .fix = "Adds the `.0` that a float needs.",
    .bad = kWithInvalidConst.text(),
    .good = kRampExample,
    .checkSpec = checkInvalidConst,
};

}  // namespace oplens::linter
