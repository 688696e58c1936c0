#include "core/ir/attribute.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "core/ir/elements.h"
#include "core/ir/lexer.h"
#include "core/ir/storage.h"

namespace oplens::ir {
namespace {

template <typename T>
T payloadOf(const AttrData* data) {
  const T* payload = data != nullptr ? std::get_if<T>(&data->payload) : nullptr;
  return payload != nullptr ? *payload : T();
}

std::optional<int64_t> integerValue(const llvm::APInt& bits, ScalarType type) {
  if (!type.isInteger() && !type.isIndex()) return std::nullopt;
  if (type.width() == 0) return 0;
  if (type.isBool() || type.signedness() == Signedness::Unsigned) return bits.tryZExtValue();
  return bits.trySExtValue();
}

std::string quoted(StringRef value) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::printEscapedString(value, out);
  return '"' + text + '"';
}

std::string nameText(StringRef name) { return isBareId(name) ? name.str() : quoted(name); }

std::string setText(const AffineSet& set) {
  SmallVector<std::string, 4> constraints;
  for (size_t at = 0; at < set.isEquality.size(); ++at) {
    constraints.push_back(set.constraints.results[at].str() +
                          (set.isEquality[at] ? " == 0" : " >= 0"));
  }
  const std::string map = set.constraints.str();
  return formatted("affine_set<{0} : ({1})>", StringRef(map).split(" -> ").first,
                   llvm::join(constraints, ", "));
}

std::string sparseText(const AttrData& data) {
  const int64_t rank = data.type.rank();
  const Result<std::vector<int64_t>> coordinates = decodeCoordinates(data.detail, rank);
  if (data.text.empty() || !coordinates || coordinates->empty()) {
    return data.text.empty() ? "" : formatted("{0}, {1}", data.detail, data.text);
  }
  const int64_t entries = std::ssize(*coordinates) / std::max<int64_t>(rank, 1);
  return normalisedLiteral(data.detail, ScalarType::integer(64), {entries, rank}) + ", " +
         normalisedLiteral(data.text, data.type.element().scalar(), entries);
}

std::string arrayText(const AttrData& data) {
  // Integers are kept as numbers, and floats as text.
  std::vector<std::string> values;
  const ScalarType element = data.type.scalar();
  for (const int64_t value : payloadOf<ArrayRef<int64_t>>(&data)) {
    values.push_back(element.isBool() ? (value != 0 ? "true" : "false") : std::to_string(value));
  }
  decodeNumbers(data.detail, element, [&](const llvm::APInt& bits) {
    values.push_back(ScalarConstant{element, bits}.literal());
  });
  return formatted("array<{0}{1}{2}>", data.type, values.empty() ? "" : ": ",
                   llvm::join(values, ", "));
}

/// The same tokens, with a space only after a comma and beside the `at` and `to` of a location.
std::string locationText(StringRef written) {
  std::string text;
  Lexer lexer(written);
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    const StringRef word = token.kind == Tok::Comment ? "" : token.range.in(written);
    text += word == "at" || word == "to" ? " " + word.str() + " " : word == "," ? ", " : word.str();
  }
  return text;
}

/// The text of an attribute that holds no others.
std::string leafText(const AttrData& data) {
  const Attr attribute(&data);
  switch (data.kind) {
    case AttrKind::Unit:
      return "unit";
    case AttrKind::Number:
      return attribute.asNumber()->str();
    case AttrKind::String:
      return quoted(data.text);
    case AttrKind::Type:
      return data.type.str().str();
    case AttrKind::SymbolRef:
      return "@" + llvm::join(llvm::map_range(attribute.asSymbolPath(), nameText), "::@");
    case AttrKind::AffineMap:
      return attribute.asAffineMap()->attributeText();
    case AttrKind::AffineSet:
      return setText(*attribute.asAffineSet());
    case AttrKind::Dense:
      return formatted(
          "dense<{0}> : {1}",
          normalisedLiteral(data.text, data.type.element().scalar(), data.type.shape()), data.type);
    case AttrKind::Sparse:
      return formatted("sparse<{0}> : {1}", sparseText(data), data.type);
    case AttrKind::DenseArray:
      return arrayText(data);
    case AttrKind::Strided:
      return attribute.asStrided()->str();
    case AttrKind::Location:
      return locationText(data.text);
    case AttrKind::Dialect:
      if (data.detail.empty()) return "#" + data.text.str();
      return formatted("#{0}<{1}>", data.text, data.detail);
    default:
      return data.text.str();
  }
}

/// Aliases can double an attribute's text at every line, so nested text is cut off.
void appendText(Attr attribute, std::string& text) {
  constexpr size_t kLongestText = 4096;
  const bool isArray = attribute.is(AttrKind::Array);
  if (!isArray && !attribute.is(AttrKind::Dictionary)) {
    text += attribute.str();
    return;
  }
  SmallVector<NamedAttr, 4> parts(attribute.entries());
  llvm::sort(parts, [](const NamedAttr& a, const NamedAttr& b) { return a.name < b.name; });
  for (const Attr item : attribute.items()) parts.push_back({.value = item});

  text += isArray ? '[' : '{';
  for (const NamedAttr& part : parts) {
    if (&part != parts.begin()) text += ", ";
    if (text.size() > kLongestText) {
      text += "...";
      break;
    }
    if (!isArray) text += nameText(part.name);
    if (!isArray && part.value.is(AttrKind::Unit)) continue;
    if (!isArray) text += " = ";
    appendText(part.value, text);
  }
  text += isArray ? ']' : '}';
}

}  // namespace

bool Attr::is(AttrKind kind) const { return data_ != nullptr && data_->kind == kind; }

Type Attr::type() const { return data_ != nullptr && !is(AttrKind::Type) ? data_->type : Type(); }

std::optional<ScalarConstant> Attr::asNumber() const {
  if (!is(AttrKind::Number)) return std::nullopt;
  const ScalarType scalar = data_->type.scalar();
  if (const auto* wide = payloadOf<const llvm::APInt*>(data_)) return ScalarConstant{scalar, *wide};
  const llvm::APInt bits(64, static_cast<uint64_t>(payloadOf<int64_t>(data_)));
  return ScalarConstant{scalar, bits.sextOrTrunc(scalar.width())};
}

std::optional<int64_t> Attr::asInteger() const {
  const std::optional<ScalarConstant> number = asNumber();
  return number ? integerValue(number->bits, number->type) : std::nullopt;
}

std::optional<StringRef> Attr::asString() const {
  return is(AttrKind::String) ? std::optional(data_->text) : std::nullopt;
}

Type Attr::asType() const { return is(AttrKind::Type) ? data_->type : Type(); }
const AffineMap* Attr::asAffineMap() const { return payloadOf<const AffineMap*>(data_); }
const AffineSet* Attr::asAffineSet() const { return payloadOf<const AffineSet*>(data_); }
const StridedLayout* Attr::asStrided() const { return payloadOf<const StridedLayout*>(data_); }
ArrayRef<StringRef> Attr::asSymbolPath() const { return payloadOf<ArrayRef<StringRef>>(data_); }
ArrayRef<Attr> Attr::items() const { return payloadOf<ArrayRef<Attr>>(data_); }
ArrayRef<NamedAttr> Attr::entries() const { return payloadOf<ArrayRef<NamedAttr>>(data_); }
StringRef Attr::dialectName() const { return is(AttrKind::Dialect) ? data_->text : StringRef(); }
StringRef Attr::dialectBody() const { return is(AttrKind::Dialect) ? data_->detail : StringRef(); }

std::optional<SmallVector<int64_t, 4>> Attr::asIntegers() const {
  // No list of sizes or positions is this long, and a splat's length costs nothing to write.
  constexpr int64_t kLongestList = 1 << 16;
  SmallVector<int64_t, 4> values;
  bool allFit = true;
  const auto add = [&](std::optional<int64_t> value) {
    allFit &= value.has_value();
    values.push_back(value.value_or(0));
  };
  const ScalarType element = type().element().scalar();
  const bool holdsIntegers = element.isInteger() || element.isIndex();
  if (is(AttrKind::Array)) {
    for (const Attr item : items()) add(item.asInteger());
  } else if (is(AttrKind::DenseArray) && holdsIntegers) {
    llvm::append_range(values, payloadOf<ArrayRef<int64_t>>(data_));
  } else if (is(AttrKind::Dense) && holdsIntegers) {
    const std::optional<int64_t> count = elementCount(type().shape());
    if (!count || *count > kLongestList) return std::nullopt;
    if (!forEachElement([&](const llvm::APInt& bits) { add(integerValue(bits, element)); })) {
      return std::nullopt;
    }
    if (values.size() == 1) values.assign(*count, int64_t{values.front()});
  } else {
    return std::nullopt;
  }
  return allFit ? std::optional(std::move(values)) : std::nullopt;
}

bool Attr::isSplat() const {
  if (!is(AttrKind::Dense)) return false;
  if (const std::optional<StringRef> digits = hexDigitsOf(data_->text)) {
    const int64_t count = elementCount(type().shape()).value_or(0);
    return hexElementCount(*digits, type().element().scalar(), count) == 1;
  }
  return !data_->text.empty() && !data_->text.starts_with("[");
}

bool Attr::forEachElement(function_ref<void(const llvm::APInt& bits)> visit) const {
  const ScalarType element = type().element().scalar();
  const std::optional<int64_t> count = elementCount(type().shape());
  if (!type().isRanked() || element.isOpaque() || !count) return false;
  if (is(AttrKind::Sparse)) {
    return decodeSparse(data_->detail, data_->text, type().shape(), element, visit);
  }
  if (is(AttrKind::Dense)) {
    const std::optional<StringRef> digits = hexDigitsOf(data_->text);
    return digits ? decodeHex(*digits, element, *count, visit)
                  : !decodeNumbers(data_->text, element, visit);
  }
  const auto* blob = payloadOf<const StringRef*>(data_);
  if (blob == nullptr) return false;
  constexpr size_t kAlignmentDigits = 8;
  const StringRef digits = hexDigitsOf(*blob).value_or("").substr(kAlignmentDigits);
  // A blob is never a splat, and has a whole byte for each i1.
  const ScalarType stored = element.isBool() ? ScalarType::integer(8) : element;
  return hexElementCount(digits, stored, *count) == count &&
         decodeHex(digits, stored, *count,
                   [&](const llvm::APInt& bits) { visit(bits.zextOrTrunc(element.width())); });
}

std::string Attr::str() const {
  if (data_ == nullptr) return "?";
  if (!is(AttrKind::Array) && !is(AttrKind::Dictionary)) return leafText(*data_);
  std::string text;
  appendText(*this, text);
  return text;
}

}  // namespace oplens::ir
