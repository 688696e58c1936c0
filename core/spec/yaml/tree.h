// YAML as upstream's generator reads it, with the place of every node, tag and comment.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/Support/Allocator.h>

#include "core/source/range.h"

namespace oplens::yaml {

enum class Kind : uint8_t { Null, Scalar, Sequence, Mapping };
/// The last two are those of collections.
enum class Style : uint8_t { Plain, SingleQuoted, DoubleQuoted, Literal, Folded, Block, Flow };

struct Node {
  Kind kind = Kind::Null;
  Style style = Style::Plain;
  /// With its quotes, brackets or block header; without tag and anchor. Empty for a null.
  Range range;
  Range tag;     ///< Empty if it has none.
  Range anchor;  ///< With the `&`; empty if it has none.
  /// The whole entry or item: from its key, its `-` or its tag to the end of `range`.
  Range slot;
  StringRef value;  ///< Of a scalar: unquoted and unfolded.

  const Node* parent = nullptr;
  const Node* key = nullptr;  ///< Set on each child of a mapping, and always a scalar.
  /// A sequence's items, or a mapping's values.
  ArrayRef<const Node*> children;

  bool isNull() const { return kind == Kind::Null; }
  bool isScalar() const { return kind == Kind::Scalar; }
  bool isSequence() const { return kind == Kind::Sequence; }
  bool isMapping() const { return kind == Kind::Mapping; }
  bool isBlockScalar() const { return style == Style::Literal || style == Style::Folded; }
  bool isQuoted() const { return style == Style::SingleQuoted || style == Style::DoubleQuoted; }

  /// The value of that key; null if there is none or this is no mapping.
  const Node* find(StringRef name) const;
  /// Where a scalar's text is, inside its quotes.
  Range textRange() const;
  /// Where a part of `value` was written, across folded lines. If an escape hides that, the whole
  /// scalar.
  Range sourceOf(Range inValue, StringRef text) const;
  /// Itself, then all that it holds but keys.
  void walk(function_ref<void(const Node&)> visit) const;
  /// The innermost node whose slot touches the offset. On a key, that is the key's value.
  const Node* innermostAt(Offset offset) const;
};

struct SyntaxError {
  Range range;
  std::string message;
  Range firstUse;  ///< Of a repeated key.
  Range unquoted;  ///< A one-line value that only lacks quotes.
};

struct Document {
  Range marker;  ///< The `---`; empty if it has none.
  Range range;   ///< From the marker, or else the first token, to the last token.
  /// Never null. After an error it holds what could be read.
  const Node* root = nullptr;
  std::optional<SyntaxError> error;  ///< The first one.
};

/// A slab holds the nodes of about 10 KB of a spec.
using Arena = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, size_t{40} << 10>;

struct Stream {
  Stream();

  std::vector<Document> documents;
  std::vector<Range> comments;  ///< In order; from the `#` to the end of the line.
  std::vector<std::unique_ptr<Arena>> arenas;

  void append(Stream later);
};

/// A document before it is parsed. Each can be parsed apart from the others.
struct WrittenDocument {
  Range marker;
  Range body;
};

/// At least one.
std::vector<WrittenDocument> splitIntoDocuments(StringRef text);

/// Always gives a tree. An error ends its document only. The text must outlive the result.
Stream parse(StringRef text);
/// Adds those documents to the stream.
void parse(StringRef text, ArrayRef<WrittenDocument> documents, Stream& stream);

}  // namespace oplens::yaml
