#pragma once

#include <bit>
#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Endian.h>

#include "core/source/basics.h"

namespace oplens::ir {

/// LLVM's hash of a string is a call that costs more than the few bytes of a name.
struct SpellingInfo : llvm::DenseMapInfo<StringRef> {
  static unsigned getHashValue(StringRef text) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    uint64_t hash = text.size();
    for (; text.size() > sizeof(hash); text = text.drop_front(sizeof(hash))) {
      hash = std::rotl((hash ^ llvm::support::endian::read64le(text.data())) * kGoldenRatio, 32);
    }
    for (const uint8_t byte : text.bytes()) hash = std::rotl(hash, 8) ^ byte;
    return (hash * kGoldenRatio) >> 32;
  }
};

/// Its keys are parts of the text that is being parsed.
template <typename T>
using SpellingMap = llvm::DenseMap<StringRef, T, SpellingInfo>;

}  // namespace oplens::ir
