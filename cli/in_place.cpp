#include "cli/in_place.h"

#include "core/source/text.h"
#include "workspace/content.h"

namespace oplens::cli {

InPlace::InPlace(const Invocation& invocation, StringRef verb)
    : invocation_(invocation),
      verb_(verb),
      writes_(!invocation.has("check") && !invocation.has("diff")),
      printsText_(writes_ && llvm::is_contained(invocation.operands, "-")) {
  if (printsText_ && invocation.operands.size() > 1) {
    throw UsageError("the result of standard input is printed, so - goes only by itself");
  }
}

Status InPlace::run(Inputs::Work work, function_ref<std::string()> summary) {
  Inputs inputs(invocation_);
  const auto isRewritable = [](const Input& input) {
    return llvm::is_contained({Language::Ir, Language::Yaml}, input.settings.language);
  };
  const auto rewrite = [&](const Input& input, Output& output) {
    if (!isRewritable(input) || !inputs.mayEdit(input)) return passOver(input, output);
    ++files_;
    work(input, output);
  };
  // A picture or a `.td` file among the operands is no error, but IR that cannot be read is.
  const auto refuse = [&](const Input& input, Output& output) {
    const bool isMeant = input.isStandardInput || workspace::isBytecode(input.text) ||
                         (workspace::languageOfName(input.path) && isRewritable(input));
    if (!isMeant) return passOver(input, output);
    output.refuse(input);
  };
  const Status status = inputs.forEach(rewrite, refuse);
  if (!printsText_ && (status == Status::Fine || files_ > 0)) {
    Output{.err = summary() + ".\n"}.flush();
  }
  return status;
}

/// Quietly in a folder, and with a word if the file was named.
void InPlace::passOver(const Input& input, Output& output) const {
  if (printsText_) output.out = input.text;
  if (input.isStandardInput || llvm::is_contained(invocation_.operands, input.path)) {
    output.err += formatted("{0}: warning: left alone; oplens can {1} only IR and op YAML\n",
                            printable(input.path), verb_);
  }
}

bool InPlace::deliver(const Input& input, StringRef text, Output& output) {
  if (writes_ && !output.replace(input, text)) return false;
  const bool differs = text != input.text;
  ++(differs ? changed_ : unchanged_);
  if (differs && !writes_) {
    output.out = invocation_.has("diff")
                     ? input.patchTo(text)
                     : formatted("Would {0} {1}\n", verb_, printable(input.path));
    output.raise(Status::InputAtFault);
  }
  return true;
}

}  // namespace oplens::cli
