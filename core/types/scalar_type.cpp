#include "core/types/scalar_type.h"

#include <array>

#include <llvm/ADT/APFloat.h>
#include <llvm/Config/llvm-config.h>

namespace oplens {
namespace {

struct FloatInfo {
  StringRef name;
  unsigned width;
  Release since;
  const llvm::fltSemantics& (*semantics)();
};

using llvm::APFloat;

#if LLVM_VERSION_MAJOR >= 20
#define OPLENS_SINCE_LLVM_20(semantics) semantics
#else
#define OPLENS_SINCE_LLVM_20(semantics) nullptr
#endif

/// In the order of `FloatFormat`.
constexpr std::array<FloatInfo, 19> kFloats{{
    {"f16", 16, Release::V13, APFloat::IEEEhalf},
    {"bf16", 16, Release::V13, APFloat::BFloat},
    {"f32", 32, Release::V13, APFloat::IEEEsingle},
    {"f64", 64, Release::V13, APFloat::IEEEdouble},
    {"tf32", 19, Release::V17, APFloat::FloatTF32},
    {"f80", 80, Release::V13, APFloat::x87DoubleExtended},
    {"f128", 128, Release::V13, APFloat::IEEEquad},
    {"f8E5M2", 8, Release::V16, APFloat::Float8E5M2},
    {"f8E4M3", 8, Release::V18, APFloat::Float8E4M3},
    {"f8E4M3FN", 8, Release::V16, APFloat::Float8E4M3FN},
    {"f8E5M2FNUZ", 8, Release::V17, APFloat::Float8E5M2FNUZ},
    {"f8E4M3FNUZ", 8, Release::V17, APFloat::Float8E4M3FNUZ},
    {"f8E4M3B11FNUZ", 8, Release::V17, APFloat::Float8E4M3B11FNUZ},
    {"f8E3M4", 8, Release::V20, OPLENS_SINCE_LLVM_20(APFloat::Float8E3M4)},
    {"f8E8M0FNU", 8, Release::V20, OPLENS_SINCE_LLVM_20(APFloat::Float8E8M0FNU)},
    {"f8E5M3FNU", 8, Release::Main, nullptr},
    {"f6E2M3FN", 6, Release::V20, APFloat::Float6E2M3FN},
    {"f6E3M2FN", 6, Release::V20, APFloat::Float6E3M2FN},
    {"f4E2M1FN", 4, Release::V20, APFloat::Float4E2M1FN},
}};

std::optional<ScalarType> parseReal(StringRef text) {
  if (text == "index") return ScalarType::index();
  for (size_t format = 0; format < kFloats.size(); ++format) {
    if (kFloats[format].name == text) return ScalarType::floating(static_cast<FloatFormat>(format));
  }
  Signedness sign = Signedness::Signless;
  if (text.consume_front("s")) {
    sign = Signedness::Signed;
  } else if (text.consume_front("u")) {
    sign = Signedness::Unsigned;
  }
  unsigned width = 0;
  if (!text.consume_front("i") || text.getAsInteger(10, width) ||
      width > ScalarType::kMaxIntegerWidth) {
    return std::nullopt;
  }
  return ScalarType::integer(width, sign);
}

}  // namespace

std::optional<ScalarType> ScalarType::parse(StringRef text) {
  if (!text.consume_front("complex<")) return parseReal(text);
  const auto part = text.consume_back(">") ? parseReal(text.trim()) : std::nullopt;
  if (!part || part->isIndex()) return std::nullopt;
  return complex(*part);
}

unsigned ScalarType::width() const {
  if (kind_ == Kind::Float) return kFloats[payload_].width;
  return kind_ == Kind::Opaque ? 0 : payload_;
}

const llvm::fltSemantics* ScalarType::semantics() const {
  if (kind_ != Kind::Float || kFloats[payload_].semantics == nullptr) return nullptr;
  return &kFloats[payload_].semantics();
}

ReleaseSet ScalarType::releases() const {
  return ReleaseSet::since(kind_ == Kind::Float ? kFloats[payload_].since : kOldestRelease);
}

std::string ScalarType::str() const {
  if (isComplex_) return "complex<" + part().str() + ">";
  if (isFloat()) return kFloats[payload_].name.str();
  if (isIndex()) return "index";
  if (isOpaque()) return "a type that is no number";
  constexpr std::array kPrefixes{"i", "si", "ui"};
  return kPrefixes[static_cast<size_t>(sign_)] + std::to_string(payload_);
}

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, ScalarType type) { return out << type.str(); }

}  // namespace oplens
