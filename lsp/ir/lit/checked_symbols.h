// Where a test's comments name one of its symbols: `// CHECK-LABEL: func @f(`, `-e f`.
#pragma once

#include <optional>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lit/test.h"

namespace oplens::lsp {

struct CheckedSymbol {
  /// Each without its `@`. In a label it may be only the start of the name, as FileCheck allows.
  std::vector<Range> mentions;
  /// One that may as well mean another symbol of that name.
  std::optional<Range> doubtful;
};

/// `definition` is the place that defines the symbol, with its `@` or its quotes.
CheckedSymbol checkedSymbol(const ir::File& file, const ir::lit::Test& test, Range definition);

/// The place that defines the symbol that a directive names at the offset.
std::optional<Range> definitionOfCheckedSymbol(const ir::File& file, const ir::lit::Test& test,
                                               Offset offset);

}  // namespace oplens::lsp
