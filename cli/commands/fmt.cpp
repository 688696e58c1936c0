#include <atomic>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/source/diff.h"
#include "core/source/text.h"
#include "formatter/format.h"

namespace oplens::cli {
namespace {

class Formatter {
 public:
  explicit Formatter(const Invocation& invocation)
      : invocation_(invocation),
        maxWidth_(invocation.number("max-width", workspace::kLeastMaxWidth,
                                    workspace::kGreatestMaxWidth)),
        writes_(!invocation.has("check") && !invocation.has("diff")),
        printsText_(writes_ && llvm::is_contained(invocation.operands, "-")) {
    if (printsText_ && invocation.operands.size() > 1) {
      throw UsageError("standard input is formatted only by itself");
    }
  }

  Status run() {
    const Status status = Inputs(invocation_).forEach([this](const Input& input, Output& output) {
      format(input, output);
    });
    if (!printsText_ && (status == Status::Fine || changed_ + unchanged_ > 0)) {
      llvm::outs().flush();
      llvm::errs() << summary();
    }
    return status;
  }

 private:
  void format(const Input& input, Output& output) {
    if (!formatter::canFormat(input.settings.language)) return skip(input, output);
    FileSettings settings = input.settings;
    if (maxWidth_) settings.maxWidth = static_cast<unsigned>(*maxWidth_);
    const Result<std::string> text = formatter::format(input.text, settings);
    if (!text) {
      output.complain(input, text.error());
      ++refused_;
      return;
    }
    const bool differs = *text != input.text;
    if (writes_) {
      if (!output.replace(input, *text)) return;
    } else if (differs) {
      output.out = invocation_.has("diff") ? unifiedDiff(input.path, input.text, *text)
                                           : "Would format " + printable(input.path) + "\n";
      output.raise(Status::InputAtFault);
    }
    ++(differs ? changed_ : unchanged_);
  }

  /// Python and `.tc` files are passed over: quietly in a folder, with a word if they were named.
  void skip(const Input& input, Output& output) const {
    if (printsText_) output.out = input.text;
    if (input.isStandardInput || llvm::is_contained(invocation_.operands, input.path)) {
      output.err += formatted("{0}: warning: left alone; only IR and op YAML are formatted\n",
                              printable(input.path));
    }
  }

  std::string summary() const {
    std::string text =
        formatted("{0} {1}, {2} already formatted", writes_ ? "Formatted" : "Would format",
                  counted(changed_, "file"), unchanged_.load());
    if (refused_ > 0) text += formatted(", {0} left alone", refused_.load());
    return text + ".\n";
  }

  const Invocation& invocation_;
  const std::optional<uint64_t> maxWidth_;
  const bool writes_;
  const bool printsText_;

  std::atomic<size_t> changed_ = 0;
  std::atomic<size_t> unchanged_ = 0;
  std::atomic<size_t> refused_ = 0;
};

}  // namespace

Command fmtCommand() {
  return {
      .name = "fmt",
      .summary = "Format op specs and IR",
      .operands = "[PATH...]",
      .description =
          "Rewrites IR (.mlir) and op YAML in place, after checking that the result means the "
          "same. A PATH is a file, a folder or - for standard input, whose result is printed; the "
          "default is this folder. A file whose brackets or strings do not close is left alone.",
      .options = {{"check", "",
                   "Change nothing; list the files that would change, and exit with 1"},
                  {"diff", "", "The same, but print the changes as a patch"},
                  {"max-width", "N", "Also break lines of IR that are longer than N characters"},
                  stdinFilenameOption(),
                  forceExcludeOption()},
      .examples = {{"oplens fmt", "Format every spec and IR file below this folder."},
                   {"oplens fmt --check test", "Fail if a file under test/ is not formatted."},
                   {"mlir-opt model.mlir | oplens fmt --max-width 100 -", "Wrap long ops."}},
      .run = [](const Invocation& invocation) { return Formatter(invocation).run(); },
  };
}

}  // namespace oplens::cli
