#include "lsp/document.h"

#include <utility>

#include <llvm/Support/Path.h>

#include "linter/lint.h"
#include "lsp/protocol/uri.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

class NoAnalysis : public Analysis {
 public:
  std::vector<Diagnostic> lint() const override { return {}; }
};

}  // namespace

Document::Document(Source source, workspace::Workspace& workspace, ColumnUnit unit)
    : source_(std::move(source)), workspace_(workspace), unit_(unit) {
  if (const auto path = pathOfUri(source_.uri)) path_ = workspace::absolutePath(*path);
}

void Document::edit(Range range, StringRef replacement) {
  known_.reset();
  positions_.reset();
  published_ = nullptr;
  source_.text.replace(range.begin, range.size(), replacement.data(), replacement.size());
}

bool Document::recordPublication(const Json& params) {
  return std::exchange(published_, params) != params;
}

const Positions& Document::positions() {
  if (!positions_) positions_.emplace(text(), unit_);
  return *positions_;
}

Language Document::language() const {
  const StringRef id = source_.languageId;
  if (id == "mlir") return Language::Ir;
  if (id == "yaml" || id == "oplens-spec") return Language::Yaml;
  if (id == "python") return Language::OpDsl;
  return workspace::languageOf(path_.empty() ? uri() : path_, text());
}

Document::Known& Document::known() {
  if (known_) return *known_;
  Known fresh{.settings = {.language = language()}};
  const Language language = fresh.settings.language;
  // Even while it is empty, when a whole new op is the completion to offer.
  const bool isDeclaredSpec = source_.languageId == "oplens-spec";
  if (path_.empty()) {
    fresh.isInput = isDeclaredSpec || workspace::looksLikeInput(language, text());
  } else if (llvm::sys::path::filename(path_) == workspace::kConfigName) {
    // Asking as for IR also finds the specs that the configuration names and that are missing.
    const auto settings = workspace_.settingsFor(path_, Language::Ir);
    if (!settings && settings.error().path == path_) fresh.failure = settings.error();
  } else if (isDeclaredSpec || workspace_.isInput(path_, language, text())) {
    fresh.isInput = true;
    if (auto settings = workspace_.settingsFor(path_, language)) {
      fresh.settings = std::move(*settings);
    } else {
      fresh.failure = settings.error();
    }
  }
  known_ = std::make_unique<Known>(std::move(fresh));
  return *known_;
}

const Analysis& Document::analysis() {
  Known& state = known();
  if (state.analysis) return *state.analysis;
  if (!state.isInput) {
    state.analysis = std::make_unique<NoAnalysis>();
  } else if (state.settings.language == Language::Ir) {
    state.analysis = analyzeIr(text(), state.settings);
  } else {
    state.analysis = analyzeSpec(text(), state.settings);
  }
  return *state.analysis;
}

const std::vector<Diagnostic>& Document::findings() {
  Known& state = known();
  if (!state.findings) {
    // Under the wrong configuration a sound file could draw errors.
    const bool isChecked = !state.failure && (path_.empty() || !workspace_.isExcluded(path_));
    state.findings = isChecked ? analysis().lint() : std::vector<Diagnostic>();
    linter::limitFindings(*state.findings);
  }
  return *state.findings;
}

}  // namespace oplens::lsp
