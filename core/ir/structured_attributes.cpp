#include "core/ir/structured_attributes.h"

#include <array>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/structured.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

constexpr StringRef kElementwiseKind = "linalg.elementwise_kind";
constexpr StringRef kIteratorType = "linalg.iterator_type";

/// The `add` of `#linalg.binary_fn<add>`, which may be in quotes.
StringRef caseOf(Attr choice) { return choice.dialectBody().trim().trim('"'); }

Fault faultAt(FaultKind kind, const Op& op, const NamedAttr& attribute, std::string message) {
  return {kind, placeOf(op, attribute), std::move(message), &op};
}

Fault missing(FaultKind kind, const Op& op, StringRef attribute) {
  Fault fault{kind, op.nameRange, formatted("'{0}' needs '{1}'", op.name, attribute), &op};
  for (const NamedAttr& other : op.attributes) {
    if (!nearMatch(other.name, attribute)) continue;
    fault.message += formatted(", not '{0}'", printable(other.name));
    // Behind an alias the name has no place of its own.
    if (other.nameRange == other.valueRange) break;
    fault.range = other.nameRange;
    fault.fix(Safety::Safe, formatted("Write '{0}'", attribute),
              Edit::replace(other.nameRange, attribute));
    break;
  }
  return fault;
}

/// A value that stands in an alias may serve other ops, and is left alone.
void offerValue(const Op& op, const NamedAttr& attribute, const std::string& value, Fault& fault,
                Safety safety = Safety::Safe) {
  if (!op.range.contains(attribute.valueRange) || attribute.valueRange.empty()) return;
  fault.fix(safety, "Write " + value, Edit::replace(attribute.valueRange, value));
}

std::string attributeNameOf(FnKind kind) { return formatted("linalg.{0}_fn", nameOf(kind)); }

std::optional<FnKind> functionKindOf(Attr value) {
  StringRef name = value.dialectName();
  if (!name.consume_front("linalg.") || !name.consume_back("_fn")) return std::nullopt;
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    if (name == nameOf(kind)) return kind;
  }
  return std::nullopt;
}

/// The parser gives the quoted attributes of February 2022 the names that came after them.
Release releaseOfFunctionNames(Release release) {
  const ReleaseSet withNewNames = releasesWith(Feature::SignedFunctionNames);
  return withNewNames.contains(release) ? release : withNewNames.oldest();
}

std::vector<StringRef> functionNames(FnKind kind, Release release) {
  return scalarFnNames(kind, releaseOfFunctionNames(release));
}

/// A value that is near, or that is the only one to hold the word: `unsigned`.
std::optional<StringRef> intendedValue(StringRef word, ArrayRef<StringRef> values) {
  if (const ScalarFn* renamed = findScalarFn(word);
      renamed != nullptr && llvm::is_contained(values, renamed->name)) {
    return renamed->name;
  }
  if (const std::optional<StringRef> near = nearMatch(word, values)) return near;
  const auto endsWithWord = [&](StringRef value) { return value.split('_').second == word; };
  if (word.empty() || llvm::count_if(values, endsWithWord) != 1) return std::nullopt;
  return *llvm::find_if(values, endsWithWord);
}

Fault notAFunction(const Op& op, const NamedAttr& written, StringRef attributeName) {
  Fault fault = faultAt(FaultKind::BadFunctionAttribute, op, written,
                        formatted("'{0}' must be a #{1}<...>", written.name, attributeName));
  const StringRef word = written.value.asString().value_or(caseOf(written.value));
  const ScalarFn* meant = findScalarFn(word);
  if (meant != nullptr &&
      (attributeName == kElementwiseKind ? meant->kind != FnKind::Type
                                         : attributeName == attributeNameOf(meant->kind))) {
    offerValue(op, written, formatted("#{0}<{1}>", attributeName, meant->name), fault);
  }
  return fault;
}

void passFunction(const Op& op, const NamedAttr& written, op::Arguments& arguments) {
  if (isStoredOnly(op, written)) return;
  arguments.attributes.push_back({written.name.str(), caseOf(written.value).str()});
}

std::optional<Fault> readFunction(const Op& op, StringRef name, FnKind kind,
                                  op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr(name);
  if (written == nullptr) return std::nullopt;
  // A fork keeps its function attributes in a dialect of its own, under any name.
  const bool isForks =
      written->value.is(AttrKind::Dialect) && !functionKindOf(written->value) && !isBuiltin(op);
  if (!isForks && functionKindOf(written->value) != kind) {
    if (kind != FnKind::Other) return notAFunction(op, *written, attributeNameOf(kind));
    return faultAt(FaultKind::BadFunctionAttribute, op, *written,
                   formatted("'{0}' must be an enum attribute of the op's dialect", name));
  }
  passFunction(op, *written, arguments);
  return std::nullopt;
}

/// An attribute of a kind that a fork declares `boolean`.
std::optional<Fault> readBoolean(const Op& op, StringRef name, op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr(name);
  if (written == nullptr) return std::nullopt;
  if (written->value.is(AttrKind::Dialect)) return readFunction(op, name, FnKind::Other, arguments);
  const std::optional<ScalarConstant> value = written->value.asNumber();
  if (!value || !value->type.isBool()) {
    return faultAt(FaultKind::BadFunctionAttribute, op, *written,
                   formatted("'{0}' must be true or false", name));
  }
  if (!isStoredOnly(op, *written)) arguments.attributes.push_back({name.str(), value->literal()});
  return std::nullopt;
}

/// What the author of `2`, `[2, 2]` or a splat of another type must have meant.
std::optional<std::string> intendedIndices(Attr value, size_t count) {
  SmallVector<int64_t, 4> values;
  if (const std::optional<int64_t> only = value.asInteger()) {
    values.push_back(*only);
  } else if (value.is(AttrKind::Dense) && value.isSplat()) {
    if (!value.type().element().scalar().isInteger() && !value.type().element().isIndex()) {
      return std::nullopt;
    }
    value.forEachElement(
        [&](const llvm::APInt& bits) { values.push_back(bits.sextOrTrunc(64).getSExtValue()); });
  } else if (const auto listed = value.asIntegers(); listed && listed->size() == count) {
    values = *listed;
  }
  if (values.empty()) return std::nullopt;
  const std::string elements =
      llvm::all_equal(values)
          ? std::to_string(values[0])
          : formatted("[{0:$[, ]}]", llvm::make_range(values.begin(), values.end()));
  return formatted("dense<{0}> : tensor<{1}xi64>", elements, count);
}

std::optional<Fault> readIndices(const Op& op, const op::Attribute& attribute,
                                 op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr(attribute.name);
  if (written == nullptr) return std::nullopt;
  const Attr value = written->value;
  const auto count = static_cast<int64_t>(attribute.symbols.size());
  if (value.is(AttrKind::Dense) && value.type().element().scalar() == ScalarType::integer(64) &&
      value.type().shape() == ArrayRef(count)) {
    if (const auto values = value.asIntegers()) {
      arguments.attributes.push_back({attribute.name, {}, {values->begin(), values->end()}});
      return std::nullopt;
    }
  }
  Fault fault = faultAt(FaultKind::BadIndexAttribute, op, *written,
                        formatted("'{0}' of '{1}' must hold {2}, as dense<...> : tensor<{3}xi64>",
                                  attribute.name, op.name, counted(count, "value"), count));
  if (const auto intended = intendedIndices(value, count))
    offerValue(op, *written, *intended, fault);
  return fault;
}

std::optional<Fault> readDimList(const Op& op, StringRef name, op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr(name);
  if (written == nullptr) return missing(FaultKind::BadIndexAttribute, op, name);
  const auto dims = written->value.is(AttrKind::Dense) ? std::nullopt : written->value.asIntegers();
  if (!dims) {
    return faultAt(FaultKind::BadIndexAttribute, op, *written,
                   formatted("'{0}' must be a list of dims", name));
  }
  arguments.attributes.push_back({name.str(), {}, {dims->begin(), dims->end()}});
  return std::nullopt;
}

std::optional<Fault> readElementwiseKind(const Op& op, op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr("kind");
  if (written == nullptr) return missing(FaultKind::BadFunctionAttribute, op, "kind");
  if (written->value.dialectName() != kElementwiseKind) {
    return notAFunction(op, *written, kElementwiseKind);
  }
  passFunction(op, *written, arguments);
  return std::nullopt;
}

/// How the op's form spells an iterator type in a release.
class IteratorSpelling {
 public:
  IteratorSpelling(const Op& op, Release release)
      : isAttribute_(op.isGenericForm && has(release, Feature::IteratorAttributes)),
        hasWindow_(has(release, Feature::WindowIterators)) {}

  static StringRef nameIn(Attr item) {
    if (item.dialectName() == kIteratorType) return caseOf(item);
    return item.asString().value_or("");
  }
  static bool isUnknown(Attr item) {
    return !nameIn(item).empty() && !llvm::is_contained(kNames, nameIn(item));
  }
  ArrayRef<StringRef> names() const { return ArrayRef(kNames).drop_back(hasWindow_ ? 0 : 1); }
  bool accepts(Attr item) const {
    return item.is(AttrKind::String) != isAttribute_ && llvm::is_contained(names(), nameIn(item));
  }
  std::string spell(StringRef name) const {
    return isAttribute_ ? formatted("#{0}<{1}>", kIteratorType, name) : formatted("\"{0}\"", name);
  }
  /// The whole list, if it is clear what each entry was meant to be.
  std::optional<std::string> mend(ArrayRef<Attr> items) const {
    std::vector<std::string> mended;
    for (const Attr item : items) {
      const std::optional<StringRef> name = intended(nameIn(item));
      if (!name) return std::nullopt;
      mended.push_back(spell(*name));
    }
    return "[" + llvm::join(mended, ", ") + "]";
  }

 private:
  static constexpr std::array<StringRef, 3> kNames{"parallel", "reduction", "window"};

  std::optional<StringRef> intended(StringRef word) const {
    for (const StringRef name : names()) {
      if (word.take_front(5) == name.take_front(5)) return name;
    }
    return nearMatch(word, names());
  }

  bool isAttribute_;
  bool hasWindow_;
};

}  // namespace

Range placeOf(const Op& op, const NamedAttr& attribute) {
  const Range value = attribute.valueRange.empty() ? attribute.nameRange : attribute.valueRange;
  return op.range.contains(value) && !value.empty() ? value : op.nameRange;
}

bool isStoredOnly(const Op& op, const NamedAttr& attribute) {
  return !op.isGenericForm && attribute.placement == Placement::Properties;
}

void suggestFunction(const Op& op, const NamedAttr& attribute, StringRef function, Fault& fault) {
  if (!has(op.release, Feature::FunctionAttributes)) return;
  const std::string value =
      has(op.release, Feature::BareElementwiseKind) && attribute.placement == Placement::Syntax
          ? formatted("<{0}>", function)
          : formatted("#{0}<{1}>", attribute.value.dialectName(), function);
  // The `sinh` of a later release is near `sin`, and computes something else.
  const bool isGuess =
      doubtAboutFunction(op, attribute) != Doubt::None && !function.starts_with("cast");
  offerValue(op, attribute, value, fault, isGuess ? Safety::Unsafe : Safety::Safe);
}

Doubt doubtAboutFunction(const Op& op, const NamedAttr& attribute) {
  const StringRef word = caseOf(attribute.value);
  return isBuiltin(op) && !word.empty() && findScalarFn(word) == nullptr ? Doubt::LaterRelease
                                                                         : Doubt::None;
}

std::optional<Fault> findUnknownFunction(const Op& op, Release release) {
  for (const NamedAttr& attribute : op.attributes) {
    const std::optional<FnKind> kind = functionKindOf(attribute.value);
    if (!kind) continue;
    const StringRef word = caseOf(attribute.value);
    if (findScalarFn(word, *kind, releaseOfFunctionNames(release)) != nullptr || !isBuiltin(op)) {
      continue;
    }
    const std::vector<StringRef> values = functionNames(*kind, release);
    const std::optional<StringRef> intended = intendedValue(word, values);
    Fault fault = faultAt(FaultKind::BadFunctionAttribute, op, attribute,
                          formatted("'{0}' is no {1} function; ", printable(word), nameOf(*kind)));
    fault.message +=
        intended ? formatted("did you mean '{0}'?", *intended) : "expected " + quotedList(values);
    if (intended) suggestFunction(op, attribute, *intended, fault);
    fault.doubt = doubtAboutFunction(op, attribute);
    return fault;
  }
  return std::nullopt;
}

std::optional<Fault> readNamedAttributes(const Op& op, const op::StructuredOp& definition,
                                         op::Arguments& arguments) {
  for (const op::Attribute& attribute : definition.attributes) {
    std::optional<Fault> fault =
        attribute.kind == op::Attribute::Kind::Index ? readIndices(op, attribute, arguments)
        : attribute.isBoolean() ? readBoolean(op, attribute.name, arguments)
                                : readFunction(op, attribute.name, attribute.fnKind, arguments);
    if (fault) return fault;
  }
  if (!definition.takesOwnMaps()) return std::nullopt;
  return readIndexingMaps(op, /*isRequired=*/false, arguments);
}

std::optional<Fault> readDerivedAttributes(const Op& op, op::Arguments& arguments) {
  switch (op.kind) {
    case OpKind::LinalgTranspose:
      return readDimList(op, "permutation", arguments);
    case OpKind::LinalgBroadcast:
    case OpKind::LinalgReduce:
      return readDimList(op, "dimensions", arguments);
    case OpKind::LinalgContract:
      if (auto fault = readFunction(op, "cast", FnKind::Type, arguments)) return fault;
      return readIndexingMaps(op, /*isRequired=*/true, arguments);
    case OpKind::LinalgElementwise:
      if (auto fault = readElementwiseKind(op, arguments)) return fault;
      return readIndexingMaps(op, /*isRequired=*/false, arguments);
    default:
      return std::nullopt;
  }
}

std::optional<Fault> readIndexingMaps(const Op& op, bool isRequired, op::Arguments& arguments) {
  const NamedAttr* written = op.findAttr("indexing_maps");
  if (written == nullptr) {
    if (isRequired) return missing(FaultKind::BadIndexingMaps, op, "indexing_maps");
    return std::nullopt;
  }
  const ArrayRef<Attr> items = written->value.items();
  if (!written->value.is(AttrKind::Array) ||
      llvm::any_of(items, [](Attr item) { return item.asAffineMap() == nullptr; })) {
    return faultAt(FaultKind::BadIndexingMaps, op, *written,
                   "'indexing_maps' must be a list of affine maps");
  }
  std::vector<AffineMap>& maps = arguments.indexingMaps.emplace();
  maps.reserve(items.size());
  for (const Attr item : items) maps.push_back(*item.asAffineMap());
  return std::nullopt;
}

Result<SmallVector<op::Iterator, 8>, Fault> readIterators(const Op& op, Release release) {
  const NamedAttr* written = op.findAttr("iterator_types");
  if (written == nullptr) return missing(FaultKind::BadIteratorType, op, "iterator_types");
  if (!written->value.is(AttrKind::Array)) {
    return faultAt(FaultKind::BadIteratorType, op, *written, "'iterator_types' must be a list");
  }
  const IteratorSpelling spelling(op, release);
  SmallVector<op::Iterator, 8> iterators;
  for (const Attr item : written->value.items()) {
    if (!spelling.accepts(item)) {
      Fault fault =
          faultAt(FaultKind::BadIteratorType, op, *written,
                  formatted("{0} is no iterator type here; expected {1} or {2}", item.str(),
                            spelling.spell("parallel"), spelling.spell("reduction")));
      if (const auto mended = spelling.mend(written->value.items())) {
        offerValue(op, *written, *mended, fault);
      }
      if (IteratorSpelling::isUnknown(item)) fault.doubt = Doubt::LaterRelease;
      return fault;
    }
    const bool isParallel = IteratorSpelling::nameIn(item) == "parallel";
    iterators.push_back(isParallel ? op::Iterator::Parallel : op::Iterator::Reduction);
  }
  return iterators;
}

}  // namespace oplens::ir
