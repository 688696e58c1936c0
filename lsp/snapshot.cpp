#include "lsp/snapshot.h"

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

Language Snapshot::language() const {
  const StringRef id = source_->languageId;
  if (id == "mlir") return Language::Ir;
  if (id == "yaml" || id == "oplens-spec") return Language::Yaml;
  if (id == "python") return Language::OpDsl;
  return workspace::languageOf(path_.empty() ? uri() : path_, text());
}

const Snapshot::Configured& Snapshot::configured() const {
  return configured_.get([&] { return configure(); });
}

Snapshot::Configured Snapshot::configure() const {
  Configured found{.settings = {.language = language()}};
  const Language language = found.settings.language;
  const bool isDeclaredSpec = source_->languageId == "oplens-spec";
  if (path_.empty()) {
    found.isInput = isDeclaredSpec || workspace::looksLikeInput(language, text());
  } else if (isConfiguration(path_)) {
    // Asking as for IR also finds the specs that the configuration names and that are missing.
    const auto settings = workspace_.settingsFor(path_, Language::Ir);
    if (!settings && settings.error().path == path_) found.failure = settings.error();
  } else if (isDeclaredSpec || workspace_.isInput(path_, language, text())) {
    found.isInput = true;
    if (auto settings = workspace_.settingsFor(path_, language)) {
      found.settings = std::move(*settings);
    } else {
      found.failure = settings.error();
    }
  }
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

const std::vector<Diagnostic>& Snapshot::findings() const {
  return findings_.get([&] {
    // Under the wrong configuration a sound file could draw errors.
    const bool isChecked = !failure() && (path_.empty() || !workspace_.isExcluded(path_));
    std::vector<Diagnostic> found = isChecked ? analysis().lint() : std::vector<Diagnostic>();
    linter::limitFindings(found);
    return found;
  });
}

}  // namespace oplens::lsp
