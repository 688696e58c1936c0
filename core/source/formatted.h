#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FormatProviders.h>
#include <llvm/Support/raw_ostream.h>

namespace oplens {

/// Refers to an argument of `formatted` without its type. A call of `llvm::formatv` would make a
/// tuple type for each list of argument types, which slows the build.
class Printable {
 public:
  static constexpr size_t kMostInOnePattern = 9;

  Printable() = default;
  explicit Printable(const char* text) : value_(text) {}
  template <typename T>
  explicit Printable(const T& value)
      : value_(static_cast<const void*>(&value)), print_(printValue<T>) {}

  void print(llvm::raw_ostream& out, llvm::StringRef style) const { print_(value_, out, style); }

 private:
  static void printText(const void* text, llvm::raw_ostream& out, llvm::StringRef style);

  template <typename T>
  static void printValue(const void* erased, llvm::raw_ostream& out, llvm::StringRef style) {
    const T& value = *static_cast<const T*>(erased);
    if constexpr (requires { llvm::format_provider<T>::format(value, out, style); }) {
      llvm::format_provider<T>::format(value, out, style);
    } else {
      out << value;
    }
  }

  const void* value_ = "";
  void (*print_)(const void*, llvm::raw_ostream&, llvm::StringRef) = printText;
};

std::string fillPattern(const char* pattern, std::initializer_list<Printable> arguments);

/// `formatted("{0} is {1}", name, size)`, with the patterns of `llvm::formatv`. Write a literal `{`
/// as `{{`; `}` needs no escape.
template <typename... Args>
std::string formatted(const char* pattern, const Args&... args) {
  static_assert(sizeof...(Args) <= Printable::kMostInOnePattern);
  return fillPattern(pattern, {Printable(args)...});
}

}  // namespace oplens
