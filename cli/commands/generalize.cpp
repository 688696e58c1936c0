#include "core/rewrite/generalize.h"

#include "cli/commands.h"
#include "cli/inputs.h"

namespace oplens::cli {
namespace {

Status runGeneralize(const Invocation& invocation) {
  const Input input = Inputs(invocation).open(invocation.operands[0]);
  if (input.settings.language != Language::Ir) {
    throw UsageError("generalize takes IR; to see what a spec's op computes, use 'oplens explain'");
  }
  Output output;
  const Result<rewrite::Rewritten> result =
      rewrite::generalize(input.text, {input.settings.target, input.settings.dialects});
  if (!result) {
    output.complain(input, result.error());
    return output.flush();
  }
  output.out = result->text;
  output.complain(input, result->leftovers, result->warnings);
  return output.flush();
}

}  // namespace

Command generalizeCommand() {
  return {
      .name = "generalize",
      .summary = "Print IR with its named ops written as linalg.generic",
      .operands = "FILE",
      .description =
          "Each named op, built in or of a registered spec, becomes the linalg.generic that MLIR "
          "would make of it, with its casts spelled out. The rest of the text stays as it is, and "
          "the file is not changed. FILE may be - for standard input. An op that has an error is "
          "left and reported, and the exit status is then 1.",
      .options = {llvmOption(), stdinFilenameOption()},
      .examples = {{"oplens generalize model.mlir", "See the loops and casts behind each op."},
                   {"oplens generalize --llvm 16 model.mlir",
                    "The same, by the rules of LLVM 16."}},
      .run = runGeneralize,
  };
}

}  // namespace oplens::cli
