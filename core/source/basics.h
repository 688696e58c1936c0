// The LLVM vocabulary types that every layer uses.
#pragma once

#include <string>
#include <utility>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FormatVariadic.h>

namespace oplens {

using llvm::ArrayRef;
using llvm::function_ref;
using llvm::MutableArrayRef;
using llvm::SmallVector;
using llvm::SmallVectorImpl;
using llvm::StringRef;

/// `formatted("{0} is {1}", name, size)`. Write a literal `{` as `{{`; `}` needs no escape.
template <typename... Args>
std::string formatted(const char* pattern, Args&&... args) {
  return llvm::formatv(pattern, std::forward<Args>(args)...).str();
}

}  // namespace oplens
