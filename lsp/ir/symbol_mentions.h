#pragma once

#include <string>

#include "core/ir/file.h"
#include "core/ir/symbols.h"

namespace oplens::lsp {

/// `@f`, or the string of `sym_name = "f"`.
struct SymbolPlace {
  Range range;
  const ir::Op* symbol = nullptr;  ///< The op that defines it; null if none does.
};

/// Visits, in the order of the text, the places of a unit whose range and name `wants` accepts.
/// Those in skimmed text and in dialect bodies, as in `#hal.affinity<@device>`, are among them.
void forEachSymbolPlace(const ir::File& file, const ir::Unit& unit, ir::Symbols& symbols,
                        function_ref<bool(Range, StringRef name)> wants,
                        function_ref<void(const SymbolPlace&)> visit);

/// Where an op names the symbol that it defines.
Range symbolNameRange(const ir::File& file, const ir::Op& op);
/// `@f`, however the op writes it.
std::string symbolReference(const ir::File& file, const ir::Op& op);
/// What `@f`, `@"f"` or `"f"` stands for.
std::string symbolNameIn(StringRef written);

}  // namespace oplens::lsp
