// The rewrites of `migrate`, one fault at a time.
#pragma once

#include <memory>
#include <optional>

#include "core/ir/file.h"
#include "core/source/diagnostic.h"

namespace oplens::rewrite {

/// Make one for a file, and ask it about each `op-not-in-release` and `syntax-not-in-release`.
class ReleaseFixes {
 public:
  explicit ReleaseFixes(const ir::File& file);
  ~ReleaseFixes();
  ReleaseFixes(const ReleaseFixes&) = delete;
  ReleaseFixes& operator=(const ReleaseFixes&) = delete;

  /// Respells the op or the syntax at a fault's range, or at an op's name, for `target`, if that
  /// can be done exactly.
  std::optional<Fix> fixAt(Range fault, Release target);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace oplens::rewrite
