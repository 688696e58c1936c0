#include "core/exec/values/npy.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include "core/exec/values/convert.h"
#include "core/source/text.h"
#include "core/types/type.h"

namespace oplens::exec {
namespace {

constexpr llvm::StringLiteral kMagic = "\x93NUMPY";
constexpr size_t kVersionBytes = 2;

struct Dtype {
  llvm::StringLiteral code;
  llvm::StringLiteral element;
};

constexpr Dtype kDtypes[] = {
    {"b1", "i1"},
    {"i1", "i8"},
    {"i2", "i16"},
    {"i4", "i32"},
    {"i8", "i64"},
    {"u1", "ui8"},
    {"u2", "ui16"},
    {"u4", "ui32"},
    {"u8", "ui64"},
    {"f2", "f16"},
    {"f4", "f32"},
    {"f8", "f64"},
    {"c8", "complex<f32>"},
    {"c16", "complex<f64>"},
    // As `ml_dtypes` saves them. They are never written, since NumPy cannot load them as numbers.
    {"V2", "bf16"},
    {"f1", "f8E5M2"},
};

struct Header {
  ScalarType element;
  bool isBigEndian = false;
  bool isFortranOrder = false;
  Indices shape;
};

/// What follows `'key':` in the header's Python dictionary.
StringRef valueOf(StringRef dictionary, StringRef key) {
  StringRef rest = dictionary.split(key).second.ltrim("'\" ");
  return rest.consume_front(":") ? rest.ltrim() : StringRef();
}

Result<ScalarType, std::string> elementOfDtype(StringRef code,
                                               std::optional<ScalarType> oneByteType) {
  const StringRef plain = code.ltrim("<>|=");
  if (plain == "V1") {
    if (oneByteType && isSupported(*oneByteType) && bytesOf(*oneByteType) == 1) return *oneByteType;
    return std::string(
        "it does not say which one-byte type it holds; write that first, as in f8E4M3FN=@FILE");
  }
  for (const Dtype& dtype : kDtypes) {
    if (dtype.code == plain) return *ScalarType::parse(dtype.element);
  }
  return formatted("its dtype '{0}' is not a boolean, integer, float or complex type",
                   printable(code));
}

Result<Header, std::string> parseHeader(StringRef dictionary,
                                        std::optional<ScalarType> oneByteType) {
  const StringRef descr = valueOf(dictionary, "descr");
  const StringRef order = valueOf(dictionary, "fortran_order");
  StringRef sizes = valueOf(dictionary, "shape");
  if (descr.starts_with("[")) return std::string("it holds records, not numbers");
  if (descr.empty() || !(order.starts_with("True") || order.starts_with("False")) ||
      !sizes.consume_front("(") || !sizes.contains(')')) {
    return std::string("its header is damaged");
  }
  const StringRef code = descr.drop_front().split(descr.front()).first;
  const Result<ScalarType, std::string> element = elementOfDtype(code, oneByteType);
  if (!element) return element.error();
  Header header{*element, code.starts_with(">"), order.starts_with("T")};
  SmallVector<StringRef, 4> items;
  llvm::SplitString(sizes.split(')').first, items, ", L");
  for (const StringRef item : items) {
    int64_t& size = header.shape.emplace_back();
    if (item.getAsInteger(10, size) || size < 0) return std::string("its shape is damaged");
  }
  return header;
}

/// Takes the header off the front of the bytes.
Result<Header, std::string> takeHeader(StringRef& bytes, std::optional<ScalarType> oneByteType) {
  if (bytes.starts_with("PK")) return std::string("it is an .npz archive; save one array as .npy");
  if (!bytes.consume_front(kMagic) || bytes.size() < kVersionBytes + 4) {
    return std::string("it is not a .npy file");
  }
  const int version = static_cast<unsigned char>(bytes.front());
  if (version < 1 || version > 3) return formatted("its format version {0} is unknown", version);
  bytes = bytes.drop_front(kVersionBytes);
  const size_t length = version == 1 ? llvm::support::endian::read16le(bytes.data())
                                     : llvm::support::endian::read32le(bytes.data());
  bytes = bytes.drop_front(version == 1 ? 2 : 4);
  if (length > bytes.size()) return std::string("its header is cut short");
  const StringRef dictionary = bytes.take_front(length);
  bytes = bytes.drop_front(length);
  return parseHeader(dictionary, oneByteType);
}

void copyElements(StringRef data, const Header& header, const View& view) {
  std::byte* const begin = view.data();
  const size_t bytes = bytesOf(view.element);
  if (header.isFortranOrder) {
    const char* next = data.data();
    View transposed = view;
    std::reverse(transposed.shape.begin(), transposed.shape.end());
    std::reverse(transposed.strides.begin(), transposed.strides.end());
    forEachIndex(transposed.shape, [&](ArrayRef<int64_t> index) {
      std::memcpy(begin + transposed.positionOf(index) * bytes, next, bytes);
      next += bytes;
    });
  } else {
    std::memcpy(begin, data.data(), data.size());
  }
  std::byte* const end = begin + data.size();
  if (header.isBigEndian) {
    const size_t part = bytesOf(view.element.part());
    for (std::byte* at = begin; at != end; at += part) std::reverse(at, at + part);
  }
  if (view.element.isBool()) {
    std::replace_if(begin, end, [](std::byte byte) { return byte != std::byte{0}; }, std::byte{1});
  } else if (view.element.width() < 8) {
    const std::byte used{llvm::maskTrailingOnes<uint8_t>(view.element.width())};
    for (std::byte* at = begin; at != end; ++at) *at &= used;
  }
}

ScalarType storedTypeOf(ScalarType type) {
  if (type.isComplex()) {
    if (!type.part().isFloat() || type.width() > 32) return type;
    return ScalarType::complex(ScalarType::f32());
  }
  if (type.isFloat()) {
    return type.width() > 32 || type.format() == FloatFormat::F16 ? type : ScalarType::f32();
  }
  if (type.isBool()) return type;
  const bool isUnsigned = type.signedness() == Signedness::Unsigned;
  return ScalarType::integer(std::bit_ceil(std::max(type.width(), 8U)),
                             isUnsigned ? Signedness::Unsigned : Signedness::Signless);
}

std::string headerFor(StringRef code, const View& view) {
  const std::string sizes = StringRef(indexText(view.shape)).trim("[]").str();
  std::string dictionary =
      formatted("{{'descr': '{0}{1}', 'fortran_order': False, 'shape': ({2}{3}), }",
                bytesOf(view.element) == 1 ? '|' : '<', code, sizes, view.rank() == 1 ? "," : "");
  // NumPy leaves room for the first size to grow to 21 digits, and aligns the data to 64 bytes.
  if (view.rank() > 0) dictionary.append(21 - llvm::itostr(view.shape[0]).size(), ' ');
  const bool isLong = dictionary.size() > UINT16_MAX - 128;
  std::string prefix = kMagic.str() + std::string{isLong ? '\2' : '\1', '\0'};
  const size_t lengthBytes = isLong ? 4 : 2;
  dictionary.append(64 - (prefix.size() + lengthBytes + dictionary.size() + 1) % 64, ' ');
  dictionary += '\n';
  for (size_t n = 0; n < lengthBytes; ++n) prefix += static_cast<char>(dictionary.size() >> 8 * n);
  return prefix + dictionary;
}

}  // namespace

Result<View, std::string> readNpy(StringRef bytes, const std::shared_ptr<MemoryBudget>& budget,
                                  std::optional<ScalarType> oneByteType) {
  const Result<Header, std::string> header = takeHeader(bytes, oneByteType);
  if (!header) return header.error();
  const auto wanted = llvm::SaturatingMultiply<uint64_t>(View{.shape = header->shape}.count(),
                                                         bytesOf(header->element));
  if (wanted != bytes.size()) {
    return formatted("its shape {0} takes {1} of data, but it has {2}", indexText(header->shape),
                     counted(wanted, "byte"), bytes.size());
  }
  const std::optional<View> view = View::allocate(budget, header->element, header->shape);
  if (!view) return std::string("it does not fit in the memory limit");
  copyElements(bytes, *header, *view);
  return *view;
}

Result<std::string> writeNpy(const View& view) {
  const ScalarType type = storedTypeOf(view.element);
  const auto* dtype = llvm::find_if(
      kDtypes, [name = type.str()](const Dtype& candidate) { return candidate.element == name; });
  if (dtype == std::end(kDtypes)) {
    return Problem{.message = formatted("NumPy has no type that holds {0}", view.element)};
  }
  const auto unlimited = std::make_shared<MemoryBudget>(MemoryBudget{.limit = UINT64_MAX});
  const Result<View, std::string> stored = convertElements(view, type, Loss::Refuse, unlimited);
  if (!stored) return Problem{.message = stored.error()};
  return headerFor(dtype->code, *stored)
      .append(reinterpret_cast<const char*>(stored->data()), stored->count() * bytesOf(type));
}

}  // namespace oplens::exec
