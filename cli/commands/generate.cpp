#include "core/spec/generate/generate.h"

#include <optional>
#include <string>
#include <vector>

#include <llvm/Support/FileSystem.h>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/source/text.h"
#include "core/spec/check/names.h"
#include "linter/lint.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

constexpr StringRef kOdsOption = "o-ods-decl";
constexpr StringRef kImplOption = "o-impl";

void checkDestinations(const Invocation& invocation) {
  const std::optional<std::string> ods = invocation.value(kOdsOption);
  const std::optional<std::string> impl = invocation.value(kImplOption);
  if (!ods && !impl)
    throw UsageError(
        "say where to write, with --o-ods-decl=FILE or --o-impl=FILE; - is standard output");
  const auto isSameFile = [](StringRef a, StringRef b) {
    return a != "-" && (workspace::absolutePath(a) == workspace::absolutePath(b) ||
                        llvm::sys::fs::equivalent(a, b));
  };
  if (ods && impl && isSameFile(*ods, *impl))
    throw UsageError("--o-ods-decl and --o-impl name the same file");
  for (const std::optional<std::string>& path : {ods, impl}) {
    if (path && path->empty()) throw UsageError("the name of an output file is empty");
    if (path && isSameFile(*path, invocation.operands.front())) {
      throw UsageError(formatted("'{0}' is the spec, and would be overwritten", *path));
    }
  }
}

void applyNameFlags(const Invocation& invocation, FileSettings& settings) {
  const auto take = [&](StringRef option, bool (*isValid)(StringRef), StringRef example,
                        std::string& name) {
    name = invocation.value(option).value_or(name);
    if (invocation.has(option) && !isValid(name)) {
      throw UsageError(formatted("--{0} takes a name such as '{1}', not '{2}'", option, example,
                                 printable(name)));
    }
  };
  take("dialect", spec::isDialectName, "my", settings.dialect);
  take("cpp-namespace", spec::isQualifiedCppName, "mlir::my", settings.odsNames.cppNamespace);
  take("base-class", spec::isCppIdentifier, "My_Op", settings.odsNames.baseClass);
  take("dialect-def", spec::isCppIdentifier, "My_Dialect", settings.odsNames.dialectDef);
}

/// The errors of `check`, but for those that only upstream's generator would stumble on.
std::vector<Diagnostic> errorsOf(const spec::File& file, const FileSettings& settings) {
  std::vector<Diagnostic> errors = linter::lint(file, settings);
  std::erase_if(errors, [](const Diagnostic& found) { return found.severity != Severity::Error; });
  for (const spec::Definition& definition : file.definitions()) {
    for (const spec::Fault& fault : definition.faults) {
      if (!fault.isUpstreamsLimit) continue;
      std::erase_if(errors, [&](const Diagnostic& found) {
        return found.range == fault.range && found.message == fault.message;
      });
    }
  }
  return errors;
}

/// A file that already holds the text keeps its time, so that nothing is rebuilt.
void deliverTo(const std::optional<std::string>& path, StringRef text, Output& output) {
  if (!path) return;
  if (*path == "-") {
    output.out += text;
    return;
  }
  if (llvm::sys::fs::is_regular_file(*path)) {
    if (const auto old = workspace::readFile(*path); old && *old == text) return;
  }
  if (const auto failure = workspace::writeFile(*path, text)) output.fail(*failure);
}

Status runGenerate(const Invocation& invocation) {
  checkDestinations(invocation);
  Input input = Inputs(invocation).open(invocation.operands.front());
  if (input.settings.language == Language::Ir) {
    throw UsageError(formatted(
        "'{0}' is IR; generate takes op definitions in a .yaml, .py, .tc or .formula file",
        input.path));
  }
  applyNameFlags(invocation, input.settings);
  if (const std::optional<Release> target = input.settings.target;
      target && !spec::kGeneratedReleases.contains(*target)) {
    throw UsageError(formatted("the generated code is for {0}, but the target is {1}",
                               spec::kGeneratedReleases.describe(), describe(*target)));
  }

  const spec::File file = spec::File::read(input.text, input.settings);
  Output output;
  output.complain(input, errorsOf(file, input.settings));
  if (output.status != Status::Fine) return output.flush();
  spec::Generated generated = spec::generate(file, input.settings);
  if (generated.errors.empty() &&
      llvm::all_of(file.definitions(), [](const spec::Definition& op) { return op.isLocal; })) {
    generated.errors.push_back({{}, "this file defines no ops"});
  }
  output.complain(input, generated.errors, generated.warnings);
  if (output.status != Status::Fine) return output.flush();
  deliverTo(invocation.value(kOdsOption), generated.ods, output);
  deliverTo(invocation.value(kImplOption), generated.cpp, output);
  return output.flush();
}

}  // namespace

Command generateCommand() {
  return {
      .name = "generate",
      .summary = "Write a spec's ops as ODS and C++, for any dialect",
      .operands = "SPEC",
      .description =
          "Takes the place of mlir-linalg-ods-yaml-gen. SPEC is op YAML, OpDSL, .tc or formulas. "
          "The C++ needs only MLIR's public headers, of LLVM 19 or later. A spec with an error "
          "generates nothing, and a file that would not change is not touched.\n\n"
          "The names come from the flags, or else from the spec's item in .oplens.yaml. With a "
          "dialect and neither a base class nor a dialect's record, the files define the dialect "
          "too.",
      .options = {{.name = kOdsOption,
                   .value = "FILE",
                   .help = "Where to write the ODS; - is standard output",
                   .takesOneDash = true},
                  {.name = kImplOption,
                   .value = "FILE",
                   .help = "Where to write the C++; - is standard output",
                   .takesOneDash = true},
                  {"dialect", "NAME", "The dialect's name in IR"},
                  {"cpp-namespace", "NAME", "The C++ namespace of the ops"},
                  {"base-class", "NAME",
                   "Your TableGen class for ops, which takes a mnemonic and traits"},
                  {"dialect-def", "NAME", "Your TableGen record of the dialect"},
                  llvmOption(),
                  stdinFilenameOption()},
      .examples = {{"oplens generate ops.yaml --dialect my --o-ods-decl=My.td --o-impl=My.cpp.inc",
                    "Write a whole dialect."},
                   {"oplens generate ops.yaml --base-class My_Op --o-ods-decl=-",
                    "See the ODS for a dialect that you already have."}},
      .run = runGenerate,
  };
}

}  // namespace oplens::cli
