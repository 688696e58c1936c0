#include <string_view>
#include <utility>

#include "core/exec/entries.h"
#include "linter/lint.h"
#include "lsp/features/analysis.h"
#include "lsp/ir/features.h"
#include "lsp/ir/lit/features.h"
#include "lsp/ir/queries.h"
#include "lsp/lazy.h"

namespace oplens::lsp {
namespace {

class IrAnalysis : public Analysis {
 public:
  IrAnalysis(StringRef text, const FileSettings& settings)
      : settings_(settings), file_(ir::File::parse(text, {settings.target, settings.dialects})) {}

  std::vector<Diagnostic> lint() const override { return linter::lint(*file_, settings_); }
  ArrayRef<Range> comments() const override { return file_->comments(); }

  const ir::lit::Test* test() const override {
    return test_
        .get([&] {
          // Checks are often written before their `RUN` line, and some projects have none.
          const bool hasChecks = std::string_view(text()).find("CHECK") != StringRef::npos;
          return std::make_unique<ir::lit::Test>(
              text(), hasChecks ? ir::lit::WithoutRunLine::AssumeFileCheck
                                : ir::lit::WithoutRunLine::ReadNothing);
        })
        .get();
  }
  const ir::DumpLog* log() const override {
    return &log_.get([&] { return ir::DumpLog(text()); });
  }

  std::optional<Hover> hover(Offset at) const override {
    std::optional<Hover> found = hoverInTest(text(), *test(), at);
    return found ? std::move(found) : hoverInIr(*file_, at);
  }
  Completions complete(Offset at) const override {
    std::optional<Completions> found = completeInTest(text(), *test(), at);
    return found ? std::move(*found) : completeInIr(*file_, at);
  }
  std::optional<Signature> signature(Offset at) const override { return signatureInIr(*file_, at); }

  std::optional<Name> nameAt(Offset at) const override {
    if (const ir::lit::Variable* variable = test()->variableAt(at)) {
      return nameOfVariable(*test(), *variable);
    }
    return nameInIr(*file_, *test(), at);
  }
  Result<std::vector<Edit>> rename(Offset at, StringRef newName) const override {
    if (const ir::lit::Variable* variable = test()->variableAt(at)) {
      return renameVariable(text(), *test(), *variable, newName);
    }
    return renameInIr(*file_, *test(), at, newName);
  }

  std::vector<Symbol> symbols() const override { return symbolsInIr(*file_, *log()); }
  std::vector<Range> folds() const override { return foldsInIr(*file_, *log()); }
  std::vector<Range> enclosing(Offset at) const override { return enclosingInIr(*file_, at); }
  std::vector<SemanticToken> tokens(Range range) const override {
    std::vector<SemanticToken> found = tokensInIr(*file_, *log(), range);
    llvm::append_range(found, tokensInTest(*file_, *test()));
    return found;
  }
  std::vector<InlayHint> hints(Range range) const override { return hintsInIr(*file_, range); }
  std::vector<Refactoring> refactorings(Range range) const override {
    return refactoringsInIr(*file_, range);
  }

  std::vector<Range> usesOf(const Name& name) const override { return usesInIr(*file_, name); }

  std::vector<Evaluable> entries() const override {
    std::vector<Evaluable> found;
    for (const exec::Entry& entry : exec::entriesOf(*file_)) {
      found.push_back({entry.name, entry.range, entry.nameRange});
    }
    return found;
  }

  std::vector<Evaluable> structuredOps() const override {
    std::vector<Evaluable> found;
    forEachOp(*file_, [&](const ir::Op& op) {
      if (ir::isStructured(op)) found.push_back({op.name.str(), op.range, op.nameRange});
    });
    return found;
  }

 private:
  StringRef text() const { return file_->text(); }

  const FileSettings& settings_;
  std::unique_ptr<ir::File> file_;
  Lazy<std::unique_ptr<ir::lit::Test>> test_;
  Lazy<ir::DumpLog> log_;
};

}  // namespace

std::unique_ptr<Analysis> analyzeIr(StringRef text, const FileSettings& settings) {
  return std::make_unique<IrAnalysis>(text, settings);
}

}  // namespace oplens::lsp
