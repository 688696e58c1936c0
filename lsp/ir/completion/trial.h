// Which values and types suit an op is known only to the parser and the verifier. So completion
// asks them: it checks a candidate for the op alone, in a small text that defines the op's values.
#pragma once

#include <cstdint>
#include <string>

#include "core/ir/file.h"
#include "lsp/ir/scope.h"

namespace oplens::lsp {

/// How far a candidate gets through the parser and the verifier, from the worst to the best.
enum class Fit : uint8_t { Unreadable, WrongNames, WrongTypes, Unfinished, Sound };

/// `%x`, and its type as text.
struct MadeUpValue {
  std::string name;
  std::string type;
};

class Trial {
 public:
  /// A longer op is not worth checking for each candidate.
  static constexpr size_t kMaxOpBytes = 4096;

  Trial(const ir::File& file, const ir::Unit& unit, const Scope& scope)
      : file_(file), unit_(unit), scope_(scope) {}

  /// Whatever depends on the op's parent, or on symbols, is taken to be right.
  Fit of(StringRef op, ArrayRef<MadeUpValue> madeUp = {}) const;
  bool isType(StringRef text) const;

 private:
  std::string aliasesIn(StringRef text) const;

  const ir::File& file_;
  const ir::Unit& unit_;
  const Scope& scope_;
};

}  // namespace oplens::lsp
