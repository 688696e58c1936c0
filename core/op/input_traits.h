// Up to LLVM 14 some built-in ops were written in C++ for one kind of input, and refuse others
// that their formulas would take. Such an op lists one of these in `implements`.
#pragma once

#include <array>

#include <llvm/ADT/STLExtras.h>

#include "core/types/scalar_type.h"

namespace oplens::op {

struct InputTrait {
  llvm::StringLiteral name;
  llvm::StringLiteral types;  ///< For the message "takes only ...".
  bool (*takes)(ScalarType element);
};

inline constexpr std::array kInputTraits{
    InputTrait{"FloatInputs", "floats", [](ScalarType type) { return type.isFloat(); }},
    InputTrait{"IntegerInputs", "integers",
               [](ScalarType type) { return type.isSignless() || type.isIndex(); }},
    InputTrait{"NarrowInputs", "integers of under 32 bits",
               [](ScalarType type) { return type.isSignless() && type.width() < 32; }},
    InputTrait{
        "SignlessInputs", "signless integers, floats and complex numbers",
        [](ScalarType type) { return type.isSignless() || type.isFloat() || type.isComplex(); }},
};

/// An op of any rank with this trait takes no input of a lower rank.
inline constexpr llvm::StringLiteral kNoBroadcastTrait = "NoBroadcast";

/// Null if there is none of that name.
inline const InputTrait* findInputTrait(StringRef name) {
  const auto* found =
      llvm::find_if(kInputTraits, [&](const InputTrait& trait) { return trait.name == name; });
  return found == kInputTraits.end() ? nullptr : found;
}

}  // namespace oplens::op
