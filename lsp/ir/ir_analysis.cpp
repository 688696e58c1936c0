#include "core/exec/entries.h"
#include "linter/lint.h"
#include "lsp/features/analysis.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

class IrAnalysis : public Analysis {
 public:
  IrAnalysis(StringRef text, const FileSettings& settings)
      : settings_(settings), file_(ir::File::parse(text, {settings.target, settings.dialects})) {}

  std::vector<Diagnostic> lint() const override { return linter::lint(*file_, settings_); }
  ArrayRef<Range> comments() const override { return file_->comments(); }

  std::optional<Hover> hover(Offset at) const override { return hoverInIr(*file_, at); }
  Completions complete(Offset at) const override { return completeInIr(*file_, at); }
  std::optional<Signature> signature(Offset at) const override { return signatureInIr(*file_, at); }
  std::optional<Name> nameAt(Offset at) const override { return nameInIr(*file_, at); }
  Result<std::vector<Edit>> rename(Offset at, StringRef newName) const override {
    return renameInIr(*file_, at, newName);
  }
  std::vector<Symbol> symbols() const override { return symbolsInIr(*file_); }
  std::vector<Range> folds() const override { return foldsInIr(*file_); }
  std::vector<Range> enclosing(Offset at) const override { return enclosingInIr(*file_, at); }
  std::vector<SemanticToken> tokens(Range range) const override {
    return tokensInIr(*file_, range);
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
  const FileSettings& settings_;
  std::unique_ptr<ir::File> file_;
};

}  // namespace

std::unique_ptr<Analysis> analyzeIr(StringRef text, const FileSettings& settings) {
  return std::make_unique<IrAnalysis>(text, settings);
}

}  // namespace oplens::lsp
