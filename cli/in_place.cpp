#include "cli/in_place.h"

#include "core/ir/file.h"
#include "core/source/diff.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

/// A text that nothing else fits counts as IR. `oplens fmt *` also names READMEs and scripts,
/// whose indents must survive, so there the guess has to be borne out.
bool isRewritable(const Input& input) {
  const FileSettings& settings = input.settings;
  if (settings.language != Language::Ir) return settings.language == Language::Yaml;
  if (input.isStandardInput || StringRef(input.path).contains_insensitive(".mlir")) return true;
  const auto file = ir::File::parse(input.text, {settings.target, settings.registry.get()});
  return llvm::none_of(file->faults(), [](const ir::Fault& fault) {
    return fault.kind == ir::FaultKind::SyntaxError || fault.kind == ir::FaultKind::UnknownOp;
  });
}

}  // namespace

InPlace::InPlace(const Invocation& invocation, StringRef verb)
    : invocation_(invocation),
      verb_(verb),
      writes_(!invocation.has("check") && !invocation.has("diff")),
      printsText_(writes_ && llvm::is_contained(invocation.operands, "-")) {
  if (printsText_ && invocation.operands.size() > 1) {
    throw UsageError("the result of standard input is printed, so - goes only by itself");
  }
}

Status InPlace::run(function_ref<void(const Input&, Output&)> work,
                    function_ref<std::string()> summary) {
  const Status status = Inputs(invocation_).forEach([&](const Input& input, Output& output) {
    if (!isRewritable(input)) return passOver(input, output);
    ++files_;
    work(input, output);
  });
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
                     ? unifiedDiff(input.path, input.text, text)
                     : formatted("Would {0} {1}\n", verb_, printable(input.path));
    output.raise(Status::InputAtFault);
  }
  return true;
}

}  // namespace oplens::cli
