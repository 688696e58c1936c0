#include "core/spec/check/names.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::spec {
namespace {

// Those of C++17, in which MLIR is built.
constexpr llvm::StringLiteral kKeywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t"
    " char32_t class compl const const_cast constexpr continue decltype default delete do double"
    " dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public"
    " register reinterpret_cast return short signed sizeof static static_assert static_cast struct"
    " switch template this thread_local throw true try typedef typeid typename union unsigned"
    " using virtual void volatile wchar_t while xor xor_eq ";

constexpr StringRef kReserved[] = {
    "Inputs",
    "Outputs",
    "ResultTensors",
    "Region",
    "Attributes",
    "Properties",
    "OperandSegmentSizes",
    "IndexingMaps",
    "LibraryCallName",
    "RegionBuilder",
    "Operation",
    "Context",
    "Body",
    "ResultTensorTypes",
    "IteratorTypes",
    "GetRegionBuilder",
    "GetLibraryCallName",
};

bool isIdentifier(StringRef name, StringRef alsoAllowed) {
  return !name.empty() && (llvm::isAlpha(name.front()) || name.front() == '_') &&
         llvm::all_of(name, [&](char c) { return llvm::isAlnum(c) || alsoAllowed.contains(c); });
}

}  // namespace

bool isCppIdentifier(StringRef name) { return isIdentifier(name, "_"); }
bool isBareName(StringRef name) { return isIdentifier(name, "_$."); }

bool isCppKeyword(StringRef name) {
  // Spares the search for class names and for names such as `A`.
  const bool couldBeOne = isCppIdentifier(name) && name.size() > 1 && llvm::isLower(name.front());
  return couldBeOne && kKeywords.contains(" " + name.str() + " ");
}

bool isQualifiedCppName(StringRef name) {
  name.consume_front("::");
  return llvm::all_of(llvm::split(name, "::"),
                      [](StringRef part) { return isCppIdentifier(part) && !isCppKeyword(part); });
}

bool isDialectName(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
}

bool isReservedAttributeName(StringRef name) {
  return llvm::is_contained(kReserved, camelCase(name, true));
}

std::string camelCase(StringRef name, bool capitalize) {
  return llvm::convertToCamelFromSnakeCase(name, capitalize);
}

}  // namespace oplens::spec
