#include <atomic>
#include <string>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "cli/baselines.h"
#include "cli/commands.h"
#include "cli/init/tree.h"
#include "cli/inputs.h"
#include "core/source/text.h"
#include "linter/lint.h"
#include "linter/rule.h"
#include "workspace/config_edit.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

/// Adds to a configuration, key by key, each time looking at the tree as the keys so far show it.
class Initializer {
 public:
  explicit Initializer(const Invocation& invocation)
      : invocation_(invocation),
        folder_(folderNamed(invocation.operands.empty() ? "." : invocation.operands[0])),
        path_(workspace::absolutePath(folder_ + "/" + workspace::kConfigName.str())) {
    for (const std::string& path : invocation.values("include")) {
      includes_.push_back(folderNamed(path));
    }
  }

  Status run() {
    const std::string nearest = config()->path;
    const bool exists = nearest == path_;
    const std::string before = exists ? orThrow(workspace::readFile(path_)) : "";
    use(before);
    if (!exists && !nearest.empty()) {
      const std::string above = workspace::relativePath(folder_, nearest);
      add("extend", workspace::yamlScalar(above));
      tell("extend", above + ", which applied here so far");
    }
    addExclusions();
    const std::vector<std::string> files = init::filesUnder(*config(), disk_);
    addSpecs(files);
    addRelease(files);
    addDialects();

    if (!exists || text_ != before) {
      if (auto failure = workspace::writeFile(path_, text_, before)) throw *std::move(failure);
    }
    output_.out += formatted("\n{0} {1}.\n",
                             !exists           ? "Wrote"
                             : text_ != before ? "Added to"
                                               : "Kept the settings of",
                             printable(shortPath(path_)));
    output_.flush();
    return settleFindings();
  }

 private:
  std::shared_ptr<const workspace::Config> config() { return orThrow(disk_.configFor(path_)); }

  void use(std::string text) {
    text_ = std::move(text);
    disk_.setOverlay(path_, text_);
  }

  void add(StringRef key, StringRef inFlow, StringRef inBlock = {}) {
    const std::optional<std::string> edited = workspace::withKey(text_, key, inFlow, inBlock);
    if (!edited) {
      throw workspace::Failure{
          path_, formatted("cannot edit this file safely; add '{0}: {1}'", key, inFlow)};
    }
    use(*edited);
  }

  void tell(StringRef key, StringRef what) {
    output_.out += formatted("{0,-10}{1}\n", key, printable(what));
  }

  std::string patternFor(StringRef path) const {
    return workspace::yamlScalar(workspace::literalPattern(workspace::relativePath(folder_, path)));
  }

  void addExclusions() {
    std::vector<std::string> patterns;
    for (const std::string& folder : init::foreignFolders(folder_)) {
      const std::string name = workspace::literalPattern(workspace::relativePath(folder_, folder));
      // A bare name would apply at any depth.
      const char* anchor = StringRef(name).contains('/') ? "" : "/";
      if (!config()->excludes(folder)) patterns.push_back(workspace::yamlScalar(anchor + name));
    }
    if (patterns.empty()) return;
    const std::string list = llvm::join(patterns, ", ");
    if (workspace::hasKey(text_, "exclude")) {
      return tell("exclude", "kept; it does not cover these other projects: " + list);
    }
    add("exclude", "[" + list + "]", "  - " + llvm::join(patterns, "\n  - "));
    tell("exclude", "other projects: " + list);
  }

  void addSpecs(ArrayRef<std::string> files) {
    std::vector<std::string> inFlow;
    std::vector<std::string> inBlock;
    for (const init::FoundSpec& spec : init::surveySpecs(files, disk_)) {
      std::vector<std::string> keys{"files: " + patternFor(spec.path)};
      std::string what = workspace::relativePath(folder_, spec.path);
      if (!spec.dialect.empty()) {
        keys.push_back("dialect: " + workspace::yamlScalar(spec.dialect));
        what += formatted(", whose ops the IR uses in the dialect '{0}'", spec.dialect);
      }
      if (!spec.source.empty()) {
        keys.push_back("source: " + patternFor(spec.source));
        what += ", made from " + workspace::relativePath(folder_, spec.source);
      }
      llvm::append_range(keys, spec.forkKeys);
      if (!spec.forkKeys.empty())
        what += ", in a fork of the format; its keys cover only what the file uses";
      inFlow.push_back("{" + llvm::join(keys, ", ") + "}");
      inBlock.push_back("  - " + llvm::join(keys, "\n    "));
      tell("specs",
           workspace::hasKey(text_, "specs") ? "kept; you could add " + inFlow.back() : what);
    }
    if (inFlow.empty() || workspace::hasKey(text_, "specs")) return;
    add("specs", "[" + llvm::join(inFlow, ", ") + "]", llvm::join(inBlock, "\n"));
  }

  void addRelease(ArrayRef<std::string> files) {
    const std::optional<std::string> asked = invocation_.value("llvm");
    if (const std::optional<Release> target = config()->target;
        target && (!asked || workspace::hasKey(text_, "llvm"))) {
      if (asked && parseRelease(*asked) != target) {
        throw UsageError(formatted("{0} already says 'llvm: {1}'; change it there",
                                   shortPath(path_), nameOf(*target)));
      }
      return tell("llvm", formatted("{0}, as configured", nameOf(*target)));
    }
    if (asked) {
      add("llvm", *asked);
      return tell("llvm", *asked + ", as asked");
    }
    const auto [release, reason] = init::chooseRelease(folder_, files, disk_);
    if (release) add("llvm", nameOf(*release));
    tell("llvm", formatted("{0}: {1}", release ? nameOf(*release) : "not set", reason));
  }

  void addDialects() {
    if (config()->dialects && includes_.empty()) return tell("dialects", "as configured");
    const workspace::DialectPaths paths = workspace::surveyProject(*config(), includes_);
    if (paths.empty()) return;
    const std::string without = text_;
    const std::optional<std::string> edited = workspace::withDialectPaths(text_, paths);
    if (!edited) return tell("dialects", "not added, since the file cannot be edited safely");
    use(*edited);
    const auto learned = disk_.dialectsOf(*config());
    if (!learned) {
      use(without);
      return tell("dialects", "not learned: " + learned.error().message);
    }
    tell("dialects",
         formatted("{0} from {1}", counted((*learned)->own->opNames().size(), "op"),
                   paths.files.empty() ? "the project" : llvm::join(paths.files, ", ")));
  }

  /// A baseline that is already there is left alone, so that a second `init` hides nothing new.
  Status settleFindings() {
    const Invocation everything{.operands = {shortPath(folder_)}};
    Inputs inputs(everything);
    Baselines baselines(inputs, Baselines::Mode::Start);
    std::atomic<size_t> files = 0;
    std::atomic<size_t> errors = 0;
    std::atomic<size_t> left = 0;
    const auto check = [&](const Input& input, Output&) {
      std::vector<Diagnostic> findings = input.unreadable
                                             ? std::vector{input.whyUnreadable()}
                                             : linter::lint(input.text, input.settings);
      errors += llvm::count_if(
          findings, [](const Diagnostic& found) { return found.severity == Severity::Error; });
      baselines.sift(input, input.readableText(), findings);
      ++files;
      left += findings.size();
    };
    Output output{.status = inputs.forEach(check, check)};
    baselines.finish(output);
    output.flush();
    if (output.status != Status::Fine) return output.status;
    if (left == 0 && errors > 0) {
      llvm::outs() << formatted("The baseline hides {0}; see 'oplens check --no-baseline'.\n",
                                counted(errors, "error"));
    }
    if (left > 0) {
      return Output{.out = formatted("The baseline is kept, and lacks {0}. 'oplens check' shows "
                                     "what is new, and --write-baseline accepts it.\n",
                                     counted(left, "finding")),
                    .status = Status::InputAtFault}
          .flush();
    }
    return Output{.out =
                      formatted("'oplens check --strict' passes on {0}.\n", counted(files, "file"))}
        .flush();
  }

  const Invocation& invocation_;
  const std::string folder_;
  const std::string path_;
  std::vector<std::string> includes_;
  workspace::Workspace disk_{linter::ruleNames()};
  std::string text_;
  Output output_;
};

}  // namespace

Command initCommand() {
  Option release = llvmOption();
  release.help = "The project's LLVM release, if you know it";
  return {
      .name = "init",
      .summary = "Write a configuration under which a project passes",
      .operands = "[FOLDER]",
      .description =
          "Looks at the folder and writes its .oplens.yaml: the LLVM release, the submodules to "
          "skip, the op specs and the dialects of its .td files. The findings that are left go "
          "into a baseline, so that 'oplens check --strict' passes until someone makes a new "
          "mistake.\n\n"
          "To a configuration that exists it only adds the keys that are missing, and it never "
          "changes a baseline. The exit status is 1 if there are findings that the baseline lacks.",
      .options = {release,
                  {"include", "FOLDER",
                   "A folder to find included .td files in, such as MLIR's; may be repeated"}},
      .examples = {{"oplens init", "Set up the project in this folder."},
                   {"oplens init --llvm 22 --include ../llvm-project/mlir/include",
                    "Name the MLIR that it is built with."}},
      .run = [](const Invocation& invocation) { return Initializer(invocation).run(); },
  };
}

}  // namespace oplens::cli
