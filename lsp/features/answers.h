// What the language features answer with: byte ranges and plain text, and nothing of the protocol.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/source/edit.h"

namespace oplens::lsp {

/// What editors that have a grammar for formulas call it.
inline constexpr llvm::StringLiteral kFormulaLanguage = "oplens-formula";

/// Text for the user that is built from parts, so that a user's words never become markup.
class Prose {
 public:
  Prose& paragraph(StringRef text);
  /// `language` is "mlir", "yaml", `kFormulaLanguage` or empty.
  Prose& code(StringRef text, StringRef language = {});
  Prose& list(StringRef heading, ArrayRef<std::string> items);

  bool empty() const { return plain_.empty(); }
  const std::string& plain() const { return plain_; }
  const std::string& markdown() const { return markdown_; }

 private:
  void add(StringRef plain, StringRef markdown);

  std::string plain_;
  std::string markdown_;
};

struct Hover {
  Range range;
  Prose text;
};

/// Numbered as in the protocol.
enum class CompletionKind : uint8_t {
  Function = 3,
  Variable = 6,
  Property = 10,
  Keyword = 14,
  Snippet = 15,
  Reference = 18,
  EnumMember = 20,
  Constant = 21,
  Type = 25,
};

struct Completion {
  std::string label;
  CompletionKind kind = CompletionKind::Keyword;
  std::string detail;
  Prose documentation;
  /// What to insert, if more than the label: `${1:placeholder}`, `$1` and `$0` are tab stops, and
  /// other text has been through `escapeSnippet`. Later lines are relative to this line's indent.
  std::string snippet;
};

struct Completions {
  Range replaced;                 ///< The word being typed: on one line, and touching the cursor.
  std::vector<Completion> items;  ///< The best first.
  /// The word is a complete name or a snippet's placeholder, not a prefix being typed, so the
  /// editor must not filter the items by it.
  bool isWordWhole = false;
  bool isCut = false;  ///< There were too many items, so more typing may bring others.
};

struct Signature {
  std::string label;
  std::vector<Range> parameters;  ///< In `label`.
  unsigned active = 0;
  Prose documentation;
};

/// Something that is declared once and mentioned elsewhere. No two of its ranges overlap.
struct Name {
  Range atCursor;
  std::optional<Range> definition;
  /// Set if the definition is in another file.
  std::string definitionPath;
  std::vector<Range> uses;
  bool isSeenByIr = false;  ///< It is an op of a spec, or an attribute of one.
  /// For an op of a registered spec, or an attribute of one: the op's name in IR, by which uses in
  /// other files are found.
  std::string opName;
  std::string attributeName;  ///< Empty for the op itself.
};

/// Numbered as in the protocol.
enum class SymbolKind : uint8_t {
  Module = 2,
  Property = 7,
  Function = 12,
  Variable = 13,
  Constant = 14,
  Operator = 25,
  Type = 26,
};

struct Symbol {
  std::string name;
  std::string detail;
  SymbolKind kind = SymbolKind::Function;
  Range range;
  Range nameRange;  ///< Within `range`.
  std::vector<Symbol> children;
};

enum class TokenKind : uint8_t {
  Function,
  Parameter,
  Variable,
  Property,
  EnumMember,
  Type,
  TypeParameter,
  Macro,
  Keyword,
  Label,
  String,
  Regexp,
  Operator,
  Comment,
};

/// On one line.
struct SemanticToken {
  Range range;
  TokenKind kind = TokenKind::Variable;
  bool isDeclaration = false;
};

struct InlayHint {
  /// A `Role` stands before what it names; the others after.
  enum class Kind : uint8_t { Role, Type, Remark };

  Offset at = 0;
  std::string label;
  Kind kind = Kind::Remark;
  std::string tooltip;
};

/// A change that mends no finding. Edits write `\n`.
struct Refactoring {
  std::string title;
  std::vector<Edit> edits;
};

/// A function with a body, an op of a spec, or a structured op in IR.
struct Evaluable {
  std::string name;  ///< As `oplens run --entry` takes it; for an op in IR, the op's name.
  Range range;
  Range nameRange;
};

}  // namespace oplens::lsp
