#include "lsp/snapshot.h"

#include <utility>

#include <llvm/Support/Path.h>

#include "linter/lint.h"
#include "lsp/protocol/uri.h"
#include "workspace/content.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

class NoAnalysis : public Analysis {
 public:
  std::vector<Diagnostic> lint() const override { return {}; }
};

/// Most empty YAML files become something else, so it offers a new op and does no more.
class EmptyYamlAnalysis : public NoAnalysis {
 public:
  explicit EmptyYamlAnalysis(std::unique_ptr<Analysis> spec) : spec_(std::move(spec)) {}

  Completions complete(Offset offset) const override {
    Completions found = spec_->complete(offset);
    std::erase_if(found.items,
                  [](const Completion& item) { return item.kind != CompletionKind::Snippet; });
    return found;
  }

 private:
  std::unique_ptr<Analysis> spec_;
};

std::optional<Language> languageOfId(StringRef id) {
  if (id == "mlir") return Language::Ir;
  if (id == "yaml" || id == "oplens-spec") return Language::Yaml;
  if (id == "python") return Language::OpDsl;
  if (id == "oplens-tc") return Language::Tc;
  if (id == "oplens-formula") return Language::Formula;
  return std::nullopt;
}

bool isConfiguration(StringRef path) {
  return llvm::sys::path::filename(path) == workspace::kConfigName;
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const Source> source, workspace::Workspace& workspace,
                   ColumnUnit unit)
    : source_(std::move(source)), workspace_(workspace), unit_(unit) {
  if (const auto path = pathOfUri(uri())) path_ = workspace::absolutePath(*path);
}

Snapshot::Snapshot(StringRef path, std::string text, workspace::Workspace& workspace,
                   ColumnUnit unit)
    : Snapshot(std::make_shared<Source>(Source{.uri = uriOfPath(path), .text = std::move(text)}),
               workspace, unit) {}

const Positions& Snapshot::positions() const {
  return positions_.get([&] { return Positions(text(), unit_); });
}

bool Snapshot::holdsOps(Language language) const {
  if (source_->languageId == "oplens-spec") return true;
  return path_.empty() ? workspace::looksLikeInput(language, text())
                       : workspace_.isInput(path_, language, text());
}

const Snapshot::Configured& Snapshot::configured() const {
  return configured_.get([&] { return configure(); });
}

Snapshot::Configured Snapshot::configure() const {
  const std::string& name = path_.empty() ? uri() : path_;
  const std::optional<Language> declared = languageOfId(source_->languageId);
  const Language language = declared ? *declared : workspace::languageOf(name, text());
  Configured found{.settings = {.language = language}};
  if (isConfiguration(path_)) {
    // Asking as for IR also finds the specs that the configuration names and that are missing.
    const auto settings = workspace_.settingsFor(path_, Language::Ir);
    if (!settings && settings.error().path == path_) found.failure = settings.error();
    return found;
  }
  if (workspace::isTableGen(name) || !holdsOps(language)) return found;

  const bool isGuess = !declared && !workspace::languageOfName(name);
  if (const std::optional<Problem> problem = workspace::whyUnreadable(name, text(), language)) {
    if (!isGuess || workspace::isBytecode(text())) {
      found.failure = workspace::unreadableFile(path_, text(), *problem);
    }
    return found;
  }
  if (!path_.empty()) {
    if (auto settings = workspace_.settingsFor(path_, language)) {
      found.settings = std::move(*settings);
    } else {
      found.failure = settings.error();
    }
    if (const auto baseline = workspace_.baselineFor(path_)) {
      found.known = (*baseline)->entriesOf(path_);
    } else {
      found.failure = baseline.error();
    }
  }
  // Most answers carry edits, so a text that oplens may not change gets none.
  found.isInput = !isGuess || (path_.empty() ? workspace::isEvidentlyIn(found.settings, text())
                                             : workspace_.mayEdit(path_, found.settings, text()));
  if (!found.isInput) found.failure.reset();
  return found;
}

const Analysis& Snapshot::analysis() const {
  return *analysis_.get([&]() -> std::unique_ptr<Analysis> {
    const Language language = settings().language;
    if (isInput()) {
      return language == Language::Ir ? analyzeIr(text(), settings())
                                      : analyzeSpec(text(), settings());
    }
    if (language == Language::Yaml && !isConfiguration(path_) && mayBecomeSpec(text())) {
      return std::make_unique<EmptyYamlAnalysis>(analyzeSpec(text(), settings()));
    }
    return std::make_unique<NoAnalysis>();
  });
}

void Snapshot::dropKnown(StringRef text, std::vector<Diagnostic>& findings) const {
  workspace::dropKnown(configured().known, text, settings().language, findings);
}

const std::vector<Diagnostic>& Snapshot::findings() const {
  return findings_.get([&] {
    // Under the wrong configuration a sound file could draw errors.
    const bool isChecked = !failure() && (path_.empty() || !workspace_.isExcluded(path_));
    std::vector<Diagnostic> found = isChecked ? analysis().lint() : std::vector<Diagnostic>();
    dropKnown(text(), found);
    linter::limitFindings(found);
    return found;
  });
}

}  // namespace oplens::lsp
