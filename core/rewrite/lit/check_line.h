// A FileCheck pattern that is being rewritten.
//
// Its `shape` has the same length as its text, with each regex and variable blanked out as a hole
// (`_` here), so that commas and brackets can be found without knowing FileCheck's syntax:
//
//     text   %[[A:.*]] = linalg.init_tensor {{\[}}%[[N]], 4]
//     shape  %________ = linalg.init_tensor      [%_____, 4]
#pragma once

#include <optional>
#include <string>

#include "core/ir/lit/test.h"

namespace oplens::rewrite {

inline constexpr char kHole = '\x01';

class CheckLine {
 public:
  /// Stands for the first of `directives`, which must not be empty. The rest are those that follow
  /// it in the file, and give its continuation.
  CheckLine(StringRef fileText, ArrayRef<ir::lit::Directive> directives);
  /// Text that is matched as it is, and has no continuation.
  explicit CheckLine(StringRef literal);

  StringRef text() const { return text_; }
  StringRef shape() const { return shape_; }
  /// The shapes of the `-SAME` lines that go on with it.
  StringRef continuation() const { return continuation_; }
  ir::lit::DirectiveKind kind() const { return kind_; }
  bool isLiteral() const { return isLiteral_; }

  /// Where a part of `shape()` lies.
  Range rangeOf(StringRef part) const { return Range::of(part, shape_); }
  /// The text under a part of `shape()`.
  std::string textOf(StringRef part) const { return rangeOf(part).in(text_).str(); }
  /// The shape after a range.
  StringRef after(Range range) const { return shape().substr(range.end); }
  /// Invalidates every `StringRef` into the text and the shape.
  void replace(Range range, StringRef text);

 private:
  std::string text_;
  std::string shape_;
  std::string continuation_;
  ir::lit::DirectiveKind kind_ = ir::lit::DirectiveKind::Plain;
  bool isLiteral_ = true;
};

// For shapes.

inline bool hasHole(StringRef shape) { return shape.contains(kHole); }
/// What the bracket that opens the shape encloses, if it closes.
std::optional<StringRef> enclosed(StringRef shape);
/// The same for the first `keyword(...)`.
std::optional<StringRef> clauseOf(StringRef shape, StringRef keyword);
/// Cut at the separators that no bracket encloses, and trimmed. Empty for a blank shape.
SmallVector<StringRef, 4> listItems(StringRef shape, char separator = ',');
/// The `tensor<...>`, `memref<...>` or `vector<...>` that opens the shape, if it has no hole.
std::optional<StringRef> leadingType(StringRef shape);
/// The sizes and the element of such a type: `4x?xf32` gives `4`, `?` and `f32`.
SmallVector<StringRef, 4> sizesAndElement(StringRef type);
/// The words that could be op names, such as `tensor.pack` or `addf`. Not those after a sigil.
SmallVector<StringRef, 8> wordsOf(StringRef shape);

}  // namespace oplens::rewrite
