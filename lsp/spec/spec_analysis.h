#pragma once

#include <memory>

#include "core/op/structured_op.h"
#include "lsp/features/analysis.h"
#include "lsp/spec/recovered_file.h"

namespace oplens::lsp {

/// The features of YAML, OpDSL and `.tc` files. Each group of them has its own source file.
class SpecAnalysis : public Analysis {
 public:
  SpecAnalysis(StringRef text, const FileSettings& settings)
      : text_(text), settings_(settings), read_(text, settings) {}

  std::vector<Diagnostic> lint() const override;
  ArrayRef<Range> comments() const override { return read_.original().comments(); }
  std::vector<Evaluable> entries() const override;

  std::optional<Hover> hover(Offset offset) const override;
  Completions complete(Offset offset) const override;

  std::optional<Name> nameAt(Offset offset) const override;
  Result<std::vector<Edit>> rename(Offset offset, StringRef newName) const override;
  std::vector<Refactoring> refactorings(Range range) const override;

  std::vector<Symbol> symbols() const override;
  std::vector<Range> folds() const override;
  std::vector<Range> enclosing(Offset offset) const override;

  std::vector<SemanticToken> tokens(Range range) const override;
  std::vector<InlayHint> hints(Range range) const override;

 private:
  ArrayRef<spec::Definition> ops() const { return read_.file().definitions(); }
  /// Null if an error leaves the op without a meaning.
  std::shared_ptr<const op::StructuredOp> modelOf(const spec::Definition& op) const;

  StringRef text_;
  const FileSettings& settings_;
  RecoveredFile read_;
};

}  // namespace oplens::lsp
