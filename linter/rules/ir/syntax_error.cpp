#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

void checkSyntax(const IrContext& context, Reporter& out) {
  reportFaults(ir::FaultKind::SyntaxError, context, out, [&](Diagnostic& found) {
    const StringRef rest = context.file.text().substr(found.range.begin);
    if (!rest.empty() && !llvm::isASCII(rest.front()) && characterBytes(rest) == 1) {
      found.message +=
          "; this one is not UTF-8, so the file may be Latin-1 or in another code page";
    }
  });
}

}  // namespace

extern const Rule kSyntaxError{
    .name = "syntax-error",
    .summary = "The text breaks the grammar, or the form of a known op.",
    .why =
        "MLIR stops reading at this point. oplens goes on with the next op, so the rest of "
        "the file is still checked.",
    .fix = "Inserts the missing token, if only one fits.",
    .bad = R"(func.func @f(%a: f32, %b: f32) -> f32 {
  %p = arith.mulf %a %b : f32
  return %p : f32
}
)",
    .good = R"(func.func @f(%a: f32, %b: f32) -> f32 {
  %p = arith.mulf %a, %b : f32
  return %p : f32
}
)",
    .checkIr = checkSyntax,
};

}  // namespace oplens::linter
