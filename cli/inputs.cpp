#include "cli/inputs.h"

#include <unistd.h>

#include <cstdlib>
#include <set>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include "core/source/diff.h"
#include "core/source/parallel.h"
#include "core/source/text.h"
#include "linter/lint.h"
#include "linter/reports/report.h"
#include "linter/rule.h"
#include "workspace/content.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using workspace::Failure;

std::optional<Release> targetOf(const Invocation& invocation) {
  const std::optional<std::string> name = invocation.value("llvm");
  return name ? parseRelease(*name) : std::nullopt;
}

std::vector<std::string> operandsOrHere(const Invocation& invocation) {
  return invocation.operands.empty() ? std::vector<std::string>{"."} : invocation.operands;
}

}  // namespace

std::string shortPath(StringRef path) {
  const std::string absolute = workspace::absolutePath(path);
  const std::string here = StringRef(workspace::absolutePath(".")).rtrim('/').str() + "/";
  return absolute.starts_with(here) ? absolute.substr(here.size()) : path.str();
}

std::string folderNamed(StringRef path) {
  if (!llvm::sys::fs::is_directory(path)) throw UsageError(formatted("'{0}' is no folder", path));
  const std::string folder = workspace::absolutePath(path);
  return folder == "/" ? folder : StringRef(folder).rtrim('/').str();
}

Diagnostic Input::whyUnreadable() const {
  return {linter::syntaxRuleOf(settings.language), Severity::Error, unreadable->range,
          unreadable->message};
}

std::string Input::patchTo(StringRef changed) const {
  // `patch` refuses an absolute name, and `git apply` one with `./` in it too.
  return unifiedDiff(shortPath(path), text, changed);
}

Option llvmOption() {
  return {.name = "llvm",
          .value = "N",
          .help = "The LLVM release that the input is for",
          .choices = workspace::targetNames(),
          .alsoTakes = isLaterRelease};
}

Option stdinFilenameOption() {
  return {"stdin-filename", "FILE",
          "The name of standard input, which sets its language and its configuration"};
}

Option forceExcludeOption() {
  return {"force-exclude", "",
          "Skip named files that are excluded or define no ops, as in a folder"};
}

Option sinceOption() {
  return {"since", "REV", "Only the lines that have changed since this git revision"};
}

bool wantsColor(int descriptor) {
  const auto variable = [](const char* name) { return StringRef(std::getenv(name)); };
  return isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void Output::fail(const Failure& failure) {
  Failure shown = failure;
  if (failure.path.starts_with("/")) shown.path = shortPath(failure.path);
  err += printable(shown.str()) + "\n";
  raise(failure.isInputAtFault() ? Status::InputAtFault : Status::CallAtFault);
}

void Output::tell(const tablegen::Notice& notice, Severity severity) {
  err +=
      printable(formatted("{0}:{1}:{2}: {3}: {4}", shortPath(notice.path), notice.position.line + 1,
                          notice.position.column + 1, nameOf(severity), notice.message)) +
      "\n";
  if (severity == Severity::Error) raise(Status::InputAtFault);
}

void Output::refuse(const Input& input) {
  fail(workspace::unreadableFile(input.path, input.text, *input.unreadable));
}

void Output::complain(const Input& input, ArrayRef<Diagnostic> findings) {
  if (findings.empty()) return;
  std::vector<Diagnostic> shown = findings;
  linter::limitFindings(shown);
  const linter::ReportedFile file(input.path, input.text, input.settings.language);
  err += renderFindings(linter::ReportFormat::Text, file, shown, wantsColor(STDERR_FILENO));
  for (const Diagnostic& found : shown) {
    if (found.severity == Severity::Error) raise(Status::InputAtFault);
  }
}

void Output::complain(const Input& input, const Problem& problem) {
  complain(input, Diagnostic{.range = problem.range, .message = problem.message});
}

void Output::complain(const Input& input, ArrayRef<Note> errors, ArrayRef<Note> warnings) {
  std::vector<Diagnostic> findings;
  const auto add = [&](Severity severity, ArrayRef<Note> notes) {
    for (const Note& note : notes) findings.push_back({{}, severity, note.range, note.message});
  };
  add(Severity::Error, errors);
  add(Severity::Warning, warnings);
  llvm::stable_sort(findings, [](const auto& a, const auto& b) { return a.range < b.range; });
  complain(input, findings);
}

bool Output::replace(const Input& input, StringRef text) {
  if (input.isStandardInput) {
    out += text;
  } else if (text != input.text) {
    if (const std::optional<Failure> failure = workspace::writeFile(input.path, text, input.text)) {
      fail(*failure);
      return false;
    }
  }
  return true;
}

Status Output::flush() const {
  llvm::outs() << out;
  if (!err.empty()) {
    llvm::outs().flush();
    llvm::errs() << err;
  }
  return status;
}

Inputs::Inputs(const Invocation& invocation)
    : invocation_(invocation), workspace_(linter::ruleNames(), targetOf(invocation)) {
  const std::optional<std::string> revision = invocation.value("since");
  if (!revision) return;
  history_.emplace(*revision);
  for (const std::string& operand : operandsOrHere(invocation)) {
    const std::optional<std::string> path =
        operand == "-" ? invocation.value("stdin-filename") : operand;
    if (!path) throw UsageError("--since needs --stdin-filename to find the earlier text");
    if (std::optional<Failure> failure = history_->addRepositoryOf(*path))
      throw *std::move(failure);
  }
}

std::vector<std::string> Inputs::folders() const {
  std::vector<std::string> folders;
  for (const std::string& path : operandsOrHere(invocation_)) {
    if (path != "-" && llvm::sys::fs::is_directory(path)) folders.push_back(folderNamed(path));
  }
  return folders;
}

Input Inputs::open(StringRef path) {
  Input input = *load({path.str(), /*isNamed=*/true});
  if (input.unreadable) throw workspace::unreadableFile(input.path, input.text, *input.unreadable);
  return input;
}

bool Inputs::mayEdit(const Input& input) {
  if (input.isStandardInput && !invocation_.has("stdin-filename")) return true;
  return workspace_.mayEdit(input.path, input.settings, input.text);
}

FileSettings Inputs::settingsHere() {
  return orThrow(workspace_.settingsFor("any.mlir", Language::Ir));
}

std::optional<Input> Inputs::load(const Candidate& candidate) {
  Input input{.path = candidate.path, .isStandardInput = candidate.path == "-"};
  if (input.isStandardInput) input.path = invocation_.value("stdin-filename").value_or("<stdin>");
  input.text = orThrow(input.isStandardInput ? workspace::readStandardInput(input.path)
                                             : workspace::readFile(input.path));
  // First, since a bad configuration may have meant to register this file.
  orThrow(workspace_.configFor(input.path));
  const Language language = workspace::languageOf(input.path, input.text);
  if (!candidate.isNamed && !workspace_.isInput(input.path, language, input.text)) {
    return std::nullopt;
  }
  input.settings = orThrow(workspace_.settingsFor(input.path, language));
  input.unreadable = workspace::whyUnreadable(input.path, input.text, language);
  if (history_) input.textBefore = orThrow(history_->textBefore(input.path, input.text));
  return input;
}

std::vector<Inputs::Candidate> Inputs::candidates(Output& problems) {
  const auto isExcluded = [&](StringRef path) { return workspace_.isExcluded(path); };
  std::vector<Candidate> all;
  workspace::FoundFiles found;
  for (const std::string& path : operandsOrHere(invocation_)) {
    if (path != "-" && llvm::sys::fs::is_directory(path)) {
      workspace::walkFolder(path, isExcluded, found);
    } else if (path == "-" || !invocation_.has("force-exclude")) {
      all.push_back({path, /*isNamed=*/true});
    } else if (workspace::languageOfName(path) && !isExcluded(path)) {
      found.paths.push_back(path);
    }
  }
  for (const Failure& failure : found.failures) problems.fail(failure);
  llvm::sort(found.paths);
  for (std::string& path : found.paths) all.push_back({std::move(path)});
  // A named file that is missing stays, to be reported.
  std::erase_if(all, [&](const Candidate& candidate) {
    return history_ && candidate.path != "-" && llvm::sys::fs::exists(candidate.path) &&
           !history_->hasChanged(candidate.path);
  });

  // Two names of one file would be reported twice and, worse, written at once.
  std::set<std::string> seen;
  std::erase_if(all, [&](const Candidate& candidate) {
    llvm::SmallString<256> real;
    if (all.size() == 1 || llvm::sys::fs::real_path(candidate.path, real)) real = candidate.path;
    return !seen.insert(real.str().str()).second;
  });
  llvm::sort(all, [](const Candidate& a, const Candidate& b) { return a.path < b.path; });
  return all;
}

std::vector<Output> Inputs::collect(Work work, Work onUnreadable) {
  Output problems;
  const std::vector<Candidate> files = candidates(problems);
  std::vector<Output> outputs(files.size());
  inParallel(files.size(), [&](size_t i) {
    try {
      const std::optional<Input> input = load(files[i]);
      if (!input) return;
      if (!input->unreadable) return work(*input, outputs[i]);
      if (onUnreadable) return onUnreadable(*input, outputs[i]);
      outputs[i].refuse(*input);
    } catch (const Failure& failure) {
      outputs[i].fail(failure);
    }
  });
  std::set<std::string> reported;
  for (Output& output : outputs) {
    if (output.status != Status::Fine && !reported.insert(output.err).second) output.err.clear();
  }
  for (const tablegen::Notice& notice : workspace_.dialectNotices()) {
    if (notice.isLoss) problems.tell(notice, Severity::Warning);
  }
  outputs.insert(outputs.begin(), std::move(problems));
  return outputs;
}

Status Inputs::forEach(Work work, Work onUnreadable) {
  Status status = Status::Fine;
  for (const Output& output : collect(work, onUnreadable))
    status = std::max(status, output.flush());
  return status;
}

}  // namespace oplens::cli
