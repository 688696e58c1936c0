#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"
#include "core/source/result.h"
#include "lsp/features/answers.h"

namespace oplens::ir {
class DumpLog;
namespace lit {
class Test;
}
}  // namespace oplens::ir

namespace oplens::lsp {

/// One version of one text, parsed. Each language implements it; a feature that it lacks answers
/// with nothing. Lists may come in any order.
class Analysis {
 public:
  virtual ~Analysis() = default;

  /// What `oplens check` finds.
  virtual std::vector<Diagnostic> lint() const = 0;
  /// In the order of the text, each with its marker.
  virtual ArrayRef<Range> comments() const { return {}; }
  /// For IR: what it holds for lit and FileCheck, and its dumps. Null for any other language.
  virtual const ir::lit::Test* test() const { return nullptr; }
  virtual const ir::DumpLog* log() const { return nullptr; }

  virtual std::optional<Hover> hover(Offset) const { return std::nullopt; }
  virtual Completions complete(Offset) const { return {}; }
  virtual std::optional<Signature> signature(Offset) const { return std::nullopt; }

  /// Serves definition, references and highlights.
  virtual std::optional<Name> nameAt(Offset) const { return std::nullopt; }
  /// The edits that rename what `nameAt` finds, or why the new name will not do.
  virtual Result<std::vector<Edit>> rename(Offset, StringRef /*newName*/) const {
    return Problem{{}, "there is nothing to rename here"};
  }
  /// Where IR names what a spec defines: an op, such as `dsp.fir`, or an attribute of it.
  virtual std::vector<Range> usesOf(const Name&) const { return {}; }

  virtual std::vector<Symbol> symbols() const { return {}; }
  /// The caller adds the folds of comments, and drops ranges that lie on one line.
  virtual std::vector<Range> folds() const { return {}; }
  /// The pieces of syntax that touch the offset.
  virtual std::vector<Range> enclosing(Offset) const { return {}; }
  /// The tokens in the range, and perhaps others. Of two that overlap, the caller keeps the first.
  virtual std::vector<SemanticToken> tokens(Range) const { return {}; }
  virtual std::vector<InlayHint> hints(Range) const { return {}; }
  virtual std::vector<Refactoring> refactorings(Range) const { return {}; }

  /// The functions that have a body, or the ops of a spec.
  virtual std::vector<Evaluable> entries() const { return {}; }
  /// The structured ops of IR.
  virtual std::vector<Evaluable> structuredOps() const { return {}; }
};

// The text and the settings must outlive the analysis.
std::unique_ptr<Analysis> analyzeIr(StringRef text, const FileSettings& settings);
/// For every language that defines ops.
std::unique_ptr<Analysis> analyzeSpec(StringRef text, const FileSettings& settings);
/// Whether YAML holds nothing yet but comments, `---` and a word that is being typed.
bool mayBecomeSpec(StringRef text);

}  // namespace oplens::lsp
