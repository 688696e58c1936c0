#include "core/rewrite/migrate.h"

#include <atomic>
#include <utility>

#include "cli/commands.h"
#include "cli/in_place.h"
#include "core/rewrite/migrate_spec.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

Release destinationOf(const Invocation& invocation) {
  const std::optional<std::string> name = invocation.value("to");
  if (!name) throw UsageError("migrate needs --to, the release to rewrite for");
  const Release to = *parseRelease(*name);
  const std::optional<std::string> from = invocation.value("llvm");
  if (from && *parseRelease(*from) > to) {
    throw UsageError("migrate goes to a later release, but --to is older than --llvm");
  }
  return to;
}

class Migrator {
 public:
  explicit Migrator(const Invocation& invocation)
      : invocation_(invocation), to_(destinationOf(invocation)), files_(invocation, "migrate") {}

  Status run() {
    const auto migrate = [this](const Input& input, Output& output) {
      if (input.settings.language == Language::Ir) return migrateIr(input, output);
      migrateSpec(input, output);
    };
    return files_.run(migrate, [this] { return summary(); });
  }

 private:
  void migrateIr(const Input& input, Output& output) {
    // A project often raises `llvm:` first and migrates afterwards; it then says nothing of the
    // text.
    std::optional<Release> from = input.settings.target;
    if (from >= to_ && !invocation_.has("llvm")) from.reset();
    Result<rewrite::Rewritten> result =
        rewrite::migrateIr(input.text, {from, input.settings.dialects}, to_);
    if (!result) {
      ++leftovers_;
      return output.complain(input, Problem{result.error().range,
                                            "the file is left alone: " + result.error().message});
    }
    leftovers_ += result->leftovers.size();
    rewrittenChecks_ += result->rewrittenChecks;
    if (!files_.deliver(input, result->text, output)) return;
    if (from && !invocation_.has("llvm") && result->text != input.text) outgrewConfig_ = true;
    Input migrated = input;
    migrated.text = std::move(result->text);
    output.complain(migrated, result->leftovers, result->warnings);
  }

  void migrateSpec(const Input& input, Output& output) {
    const rewrite::Rewritten result = rewrite::migrateSpec(input.text, input.settings, to_);
    leftovers_ += result.leftovers.size();
    if (files_.deliver(input, result.text, output)) {
      output.complain(input, result.leftovers, result.warnings);
    }
  }

  std::string summary() const {
    std::string text =
        formatted("{0} {1} of {2} to {3}", files_.writes() ? "Migrated" : "Would migrate",
                  files_.changedCount(), counted(files_.fileCount(), "file"), describe(to_));
    if (rewrittenChecks_ > 0) text += ", with " + counted(rewrittenChecks_, "FileCheck line");
    if (leftovers_ > 0) text += "; " + counted(leftovers_, "place") + " to mend by hand";
    if (outgrewConfig_ && files_.writes()) {
      text += formatted(".\nNow set 'llvm: {0}' in the configuration, or 'check --fix' undoes this",
                        nameOf(to_));
    }
    return text;
  }

  const Invocation& invocation_;
  const Release to_;
  InPlace files_;
  std::atomic<size_t> leftovers_ = 0;
  std::atomic<size_t> rewrittenChecks_ = 0;
  /// A changed file is still checked for an older release.
  std::atomic<bool> outgrewConfig_ = false;
};

}  // namespace

Command migrateCommand() {
  return {
      .name = "migrate",
      .summary = "Rewrite IR and op specs for a later LLVM release",
      .operands = "[PATH...]",
      .description =
          "Rewrites files in place, and keeps their meaning, comments and names. A PATH is a file, "
          "a folder or - for standard input, whose result is printed; the default is this folder. "
          "FileCheck lines and the op names in transform scripts follow where that is sure. The "
          "others are listed, as is what has no exact replacement, and the exit status is then 1.",
      .options = {{"to", "N", "The LLVM release to rewrite for", workspace::targetNames()},
                  {"diff", "", "Print the changes as a patch, and change nothing"},
                  llvmOption(),
                  stdinFilenameOption(),
                  forceExcludeOption()},
      .examples = {{"oplens migrate --to 22 test", "Bring everything under test/ up to LLVM 22."},
                   {"oplens migrate --llvm 17 --to main --diff model.mlir",
                    "See what a file for LLVM 17 needs for LLVM's main branch."}},
      .run = [](const Invocation& invocation) { return Migrator(invocation).run(); },
  };
}

}  // namespace oplens::cli
