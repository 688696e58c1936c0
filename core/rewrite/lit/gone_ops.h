// The op names in a pattern that a release no longer has.
#pragma once

#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/rewrite/lit/check_line.h"

namespace oplens::rewrite {

struct GoneOp {
  Range range;  ///< In the line.
  const ir::OpDefinition* definition = nullptr;
};

class GoneOps {
 public:
  GoneOps(const ir::DialectSet& dialects, Release release)
      : dialects_(dialects), release_(release) {}

  Release release() const { return release_; }
  /// The op of exactly this name, if it is gone.
  const ir::OpDefinition* find(StringRef name) const;
  std::vector<GoneOp> in(const CheckLine& line);
  /// Finds a word such as `linalg.elemwise` that is a prefix only of dropped ops' names, or such a
  /// name within a regex. The range is in the line.
  std::optional<Range> findPartialName(const CheckLine& line);
  /// The name that every op of that name has now, whatever its operands; or empty.
  StringRef newNameOf(const ir::OpDefinition& op) const;

 private:
  struct Completions {
    bool hasCurrent = false;
    bool hasGone = false;
  };

  const ir::OpDefinition* findBare(StringRef word, StringRef before, StringRef after) const;
  Completions completionsOf(StringRef word);

  const ir::DialectSet& dialects_;
  Release release_;
  llvm::StringMap<Completions> completions_;
};

}  // namespace oplens::rewrite
