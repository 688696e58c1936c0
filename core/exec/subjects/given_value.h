#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/exec/run_context.h"
#include "core/exec/values/convert.h"
#include "core/exec/values/value_syntax.h"

namespace oplens::exec {

/// One `--input` or `--expect`. Whatever its text leaves open is filled in later, from the type of
/// an argument or the op's other operands. Any mistake in it throws `Stop`.
class GivenValue {
 public:
  /// `role` is `input` or `expected value`. The text must outlive this; an empty one gives nothing.
  GivenValue(RunContext& context, StringRef role, size_t position, StringRef text);

  const std::optional<ScalarType>& element() const { return spec_.element; }
  const std::optional<Indices>& shape() const { return spec_.shape; }
  bool hasContent() const { return spec_.content.has_value(); }
  /// Whether only a file says what its element type is.
  bool hasFileType() const { return hasFileType_; }
  /// Whether the file's type is unsigned. Few ops take that: most want signless integers.
  bool isUnsignedFile() const {
    return hasFileType_ && spec_.element->signedness() == Signedness::Unsigned;
  }
  /// Stops if reading the elements of an unsigned file as signed would change one.
  void requireNoSignBit() const;

  /// With no content, it is zeros if `isOutput` and made up otherwise.
  View make(ScalarType element, ArrayRef<int64_t> shape, bool isOutput = false,
            Loss loss = Loss::Refuse) const;
  [[noreturn]] void refuse(StringRef reason) const;

 private:
  void load(StringRef path);

  RunContext& context_;
  const StringRef role_;
  const size_t position_;
  ValueSpec spec_;
  std::optional<View> file_;
  bool hasFileType_ = false;
};

/// The request's inputs, and empty ones after them up to `count`.
std::vector<GivenValue> givenInputs(RunContext& context, size_t count = 0);

}  // namespace oplens::exec
