#include "core/source/formatted.h"

#include <algorithm>
#include <array>
#include <tuple>

#include <llvm/Support/FormatVariadic.h>

template <>
struct llvm::format_provider<oplens::Printable> {
  static void format(const oplens::Printable& value, raw_ostream& out, StringRef style) {
    value.print(out, style);
  }
};

namespace oplens {

void Printable::printText(const void* text, llvm::raw_ostream& out, llvm::StringRef /*style*/) {
  out << static_cast<const char*>(text);
}

std::string fillPattern(const char* pattern, std::initializer_list<Printable> arguments) {
  std::array<Printable, Printable::kMostInOnePattern> padded;
  std::ranges::copy(arguments, padded.begin());
  const auto fill = [&](const auto&... all) {
    // With assertions on, newer LLVM refuses arguments that the pattern does not use.
    if constexpr (requires { llvm::formatv(/*Validate=*/false, pattern, all...); }) {
      return llvm::formatv(/*Validate=*/false, pattern, all...).str();
    } else {
      return llvm::formatv(pattern, all...).str();
    }
  };
  return std::apply(fill, padded);
}

}  // namespace oplens
