#include "core/types/type.h"

#include <array>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CheckedArithmetic.h>

namespace oplens {
namespace {

std::string sizeText(int64_t size) { return size == kDynamic ? "?" : std::to_string(size); }

/// The dialect and the mnemonic, which all spellings share: `#d.a<x>` and `#d<a>` give `#d.a`.
std::string withoutDialectBody(StringRef text) {
  const size_t sigil = text.find_first_of("#!");
  if (sigil == StringRef::npos) return text.str();
  // Within a list or a dictionary, a name may have more than its body after it.
  const StringRef rest = text.drop_front(sigil);
  const auto [name, body] = rest.take_front(rest.find_first_of(",]}")).split('<');
  if (name.contains('.')) return text.take_front(sigil + name.size()).str();
  const StringRef mnemonic =
      body.ltrim(" \"").take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  return text.take_front(sigil + name.size()).str() + "." + mnemonic.str();
}

void appendTerms(const AffineExpr& sum, const AffineMap& map, std::vector<std::string>& terms) {
  if (sum.kind() != AffineKind::Add)
    return terms.push_back(AffineMap{map.dimCount, map.symbolCount, {sum}}.str());
  appendTerms(sum.lhs(), map, terms);
  appendTerms(sum.rhs(), map, terms);
}

/// Since LLVM 21 MLIR reorders some sums, so `j + i * 4` and `i * 4 + j` may be one layout.
std::string withSortedTerms(const AffineMap& map) {
  std::string text;
  for (const AffineExpr& result : map.results) {
    std::vector<std::string> terms;
    appendTerms(result, map, terms);
    llvm::sort(terms);
    text += llvm::join(terms, " + ") + ";";
  }
  return text;
}

/// Prints a type from its parts. What it does with nested types, layout maps and dialect text
/// varies, so that the same code gives a type's text and the key of its representative.
class TypePrinter {
 public:
  explicit TypePrinter(bool isExact) : isExact_(isExact) {}

  std::string print(const TypeParts& type) && {
    switch (type.kind) {
      case TypeKind::Scalar:
        return type.scalar.str();
      case TypeKind::Tensor:
        shaped("tensor<", type);
        break;
      case TypeKind::MemRef:
        shaped("memref<", type);
        break;
      case TypeKind::Vector:
        shaped("vector<", type);
        break;
      case TypeKind::Function: {
        const bool bare = type.results.size() == 1 && !type.results[0].is(TypeKind::Function);
        list("(", type.inputs, ") -> ");
        list(bare ? "" : "(", type.results, bare ? "" : ")");
        break;
      }
      case TypeKind::Tuple:
        list("tuple<", type.inputs, ">");
        break;
      case TypeKind::Dialect:
        return foreign(type.dialectText);
      case TypeKind::None:
        return "none";
      case TypeKind::Token:
        return "token";
    }
    return std::string(text_);
  }

 private:
  std::string foreign(StringRef text) const {
    return isExact_ ? text.str() : withoutDialectBody(text);
  }
  void parameter(StringRef text) {
    if (!text.empty()) text_.append({", ", foreign(text)});
  }

  void nested(Type type) {
    // Aliases can double a type's text at every line, so a nested type's text is cut off.
    constexpr size_t kLongestNestedText = 4096;
    if (isExact_) {
      text_ += type.str().size() > kLongestNestedText ? "..." : type.str();
    } else {
      text_ += "@" + llvm::utohexstr(reinterpret_cast<uintptr_t>(type->representative));
    }
  }

  void shaped(StringRef opener, const TypeParts& type) {
    text_ += opener;
    if (!type.ranked) text_ += "*x";
    for (size_t dim = 0; dim < type.shape.size(); ++dim) {
      const bool scalable = dim < type.scalable.size() && type.scalable[dim];
      if (scalable) text_ += '[';
      text_ += sizeText(type.shape[dim]);
      if (scalable) text_ += ']';
      text_ += 'x';
    }
    nested(type.element);
    // A dialect may read one encoding under several names.
    if (type.kind == TypeKind::Tensor) {
      const bool isOfDialect = !isExact_ && StringRef(type.encoding).starts_with("#");
      parameter(isOfDialect ? StringRef(type.encoding).take_until([](char c) {
        return c == '.' || c == '<';
      })
                            : StringRef(type.encoding));
    }
    if (type.kind == TypeKind::MemRef) {
      layout(type);
      parameter(type.memorySpace);
    }
    text_ += '>';
  }

  void layout(const TypeParts& type) {
    if (const std::optional<AffineMap>& map = type.layoutMap) {
      text_.append({", ", isExact_ ? map->attributeText() : withSortedTerms(*map)});
    } else if (type.strided) {
      text_.append({", ", type.strided->str()});
    } else {
      parameter(type.dialectLayout);
    }
  }

  void list(StringRef opener, ArrayRef<Type> types, StringRef closer) {
    text_ += opener;
    llvm::interleave(types, [&](Type type) { nested(type); }, [&] { text_ += ", "; });
    text_ += closer;
  }

  bool isExact_;
  llvm::SmallString<128> text_;
};

SmallVector<Type, 4> nestedTypes(const TypeParts& type) {
  SmallVector<Type, 4> nested(ArrayRef<Type>(type.inputs));
  nested.append(type.results);
  if (llvm::is_contained({TypeKind::Tensor, TypeKind::MemRef, TypeKind::Vector}, type.kind)) {
    nested.push_back(type.element);
  }
  return nested;
}

/// Distinct for distinct types, and far cheaper to make than their text.
llvm::SmallString<128> keyOf(const TypeParts& type, ArrayRef<Type> nested) {
  llvm::SmallString<128> key;
  const auto add = [&](const auto& list) {
    const uint32_t bytes = list.size() * sizeof(list[0]);
    key.append(StringRef(reinterpret_cast<const char*>(&bytes), sizeof(bytes)));
    key.append(StringRef(reinterpret_cast<const char*>(list.data()), bytes));
  };
  add(std::array<uint64_t, 4>{static_cast<uint64_t>(type.kind), type.scalar.key(),
                              type.ranked ? 1U : 0U, type.inputs.size()});
  add(nested);
  add(type.shape);
  // Most types have none of the other parts, so each is marked by its number instead.
  char part = 0;
  const auto addIfAny = [&](const auto& list) {
    ++part;
    if (list.empty()) return;
    key += part;
    add(list);
  };
  addIfAny(type.scalable);
  for (const std::string* text :
       {&type.encoding, &type.memorySpace, &type.dialectLayout, &type.dialectText}) {
    addIfAny(*text);
  }
  addIfAny(type.layoutMap ? type.layoutMap->str() : std::string());
  if (type.strided) {
    addIfAny(std::array{type.strided->offset});
    add(type.strided->strides);
  }
  return key;
}

uint64_t parameterHashOf(const TypeParts& type, ArrayRef<Type> nested) {
  if (type.kind == TypeKind::Dialect && !type.parameterKey) return 0;
  llvm::hash_code hash = llvm::hash_value(type.parameterKey.value_or(""));
  for (const Type each : nested) {
    if (each->parameterHash == 0) return 0;
    hash = llvm::hash_combine(hash, each->parameterHash);
  }
  return static_cast<size_t>(hash) | 1U;
}

void normalise(TypeParts& type) {
  // Parts copied from a type hold the stand-in that `get` gave it.
  if (type.kind != TypeKind::Scalar) type.scalar = {};
  if (type.layoutMap && type.layoutMap->isIdentity()) type.layoutMap.reset();
  if (type.memorySpace == "0" || type.memorySpace.starts_with("0 : ")) type.memorySpace.clear();
  if (!llvm::is_contained(type.scalable, true)) type.scalable.clear();
}

int64_t timesOrDynamic(int64_t a, int64_t b) {
  return a == kDynamic || b == kDynamic ? kDynamic : llvm::checkedMul(a, b).value_or(kDynamic);
}

/// Adds `expr * factor` to a layout; false if it is not a sum of strides and an offset.
bool addToLayout(const AffineExpr& expr, int64_t factor, StridedLayout& layout) {
  const auto addTo = [&](int64_t& sum, int64_t value) {
    const int64_t term = timesOrDynamic(value, factor);
    const bool dynamic = sum == kDynamic || term == kDynamic;
    sum = dynamic ? kDynamic : llvm::checkedAdd(sum, term).value_or(kDynamic);
    return true;
  };
  if (!expr.hasDims()) return addTo(layout.offset, expr.asConstant().value_or(kDynamic));
  if (const auto dim = expr.asDim()) {
    return *dim < layout.strides.size() && addTo(layout.strides[*dim], 1);
  }
  if (expr.kind() == AffineKind::Add) {
    return addToLayout(expr.lhs(), factor, layout) && addToLayout(expr.rhs(), factor, layout);
  }
  if (expr.kind() != AffineKind::Mul || expr.rhs().hasDims()) return false;
  const int64_t scale = expr.rhs().asConstant().value_or(kDynamic);
  return addToLayout(expr.lhs(), timesOrDynamic(factor, scale), layout);
}

}  // namespace

std::string StridedLayout::str() const {
  return "strided<[" + llvm::join(llvm::to_vector(llvm::map_range(strides, sizeText)), ", ") + "]" +
         (offset == 0 ? "" : ", offset: " + sizeText(offset)) + ">";
}

struct TypeContext::Tables {
  std::mutex mutex;  ///< The parts of a large file are read on several threads.
  llvm::SpecificBumpPtrAllocator<TypeData> storage;
  llvm::StringMap<const TypeData*, llvm::BumpPtrAllocator> byKey;
  llvm::StringMap<const TypeData*> representatives;
  llvm::DenseSet<const TypeData*> represented;  ///< Those that may equal a type of another text.
  /// Filled at the start and then only read, so that these need no lock.
  llvm::SmallDenseMap<uint64_t, Type, 16> commonScalars;
};

TypeContext::TypeContext() : tables_(std::make_unique<Tables>()) {
  for (const ScalarType type : {ScalarType::i1(), ScalarType::integer(32), ScalarType::integer(64),
                                ScalarType::index(), ScalarType::f32(), ScalarType::f64()}) {
    tables_->commonScalars.try_emplace(type.key(), scalar(type));
  }
}

TypeContext::~TypeContext() = default;

Type TypeContext::get(TypeParts parts) {
  const SmallVector<Type, 4> nested = nestedTypes(parts);
  if (llvm::any_of(nested, [](Type type) { return !type; })) return {};
  normalise(parts);

  const llvm::SmallString<128> identity = keyOf(parts, nested);
  const uint32_t hash = llvm::StringMapImpl::hash(identity);
  // It is held for a microsecond, and waking from a sleep on it takes far longer.
  std::unique_lock lock(tables_->mutex, std::defer_lock);
  while (!lock.try_lock()) std::this_thread::yield();
  const TypeData*& interned = tables_->byKey.try_emplace_with_hash(identity, hash).first->second;
  if (interned != nullptr) return Type(interned);

  TypeData& data = *new (tables_->storage.Allocate()) TypeData{std::move(parts)};
  interned = &data;
  data.text = TypePrinter(/*isExact=*/true).print(data);
  data.hasDialectPart =
      llvm::any_of(nested, [](Type type) { return type->hasDialectPart; }) ||
      llvm::any_of(ArrayRef<StringRef>{data.dialectText, data.dialectLayout, data.encoding,
                                       data.memorySpace},
                   [](StringRef text) { return text.contains('#') || text.contains('!'); });
  data.parameterHash = parameterHashOf(data, nested);
  data.representative = &data;
  if (data.hasDialectPart || data.layoutMap || llvm::any_of(nested, [&](Type type) {
        return tables_->represented.contains(type.operator->());
      })) {
    tables_->represented.insert(&data);
    const std::string key = TypePrinter(/*isExact=*/false).print(data);
    data.representative = tables_->representatives.try_emplace(key, &data).first->second;
  }
  if (data.kind != TypeKind::Scalar) {
    data.scalar = data.representative == &data ? ScalarType::opaque(tables_->byKey.size())
                                               : data.representative->scalar;
  }
  return Type(&data);
}

Type TypeContext::scalar(ScalarType type) {
  const Type common = tables_->commonScalars.lookup(type.key());
  return common ? common : get({.kind = TypeKind::Scalar, .scalar = type});
}

Type TypeContext::tensor(ArrayRef<int64_t> shape, Type element, StringRef encoding) {
  return get({.kind = TypeKind::Tensor,
              .element = element,
              .shape = SmallVector<int64_t, 4>(shape),
              .encoding = encoding.str()});
}

Type TypeContext::function(ArrayRef<Type> inputs, ArrayRef<Type> results) {
  return get({.kind = TypeKind::Function,
              .inputs = SmallVector<Type, 2>(inputs),
              .results = SmallVector<Type, 1>(results)});
}

Type TypeContext::withElement(Type type, Type element) {
  if (!type) return {};
  if (!type.isShaped()) return element;
  TypeParts parts = static_cast<const TypeParts&>(*type.operator->());
  parts.element = element;
  return get(std::move(parts));
}

std::optional<StridedLayout> stridesOf(Type memref) {
  if (!memref.isMemRef() || !memref.isRanked() || !memref->dialectLayout.empty()) {
    return std::nullopt;
  }
  if (memref->strided) return memref->strided;
  StridedLayout layout;
  layout.strides.resize(memref.rank());
  if (const std::optional<AffineMap>& map = memref->layoutMap) {
    if (map->results.size() != 1 || !addToLayout(map->results[0], 1, layout)) return std::nullopt;
    return layout;
  }
  int64_t stride = 1;
  for (unsigned dim = memref.rank(); dim-- > 0;) {
    layout.strides[dim] = stride;
    // MLIR treats what lies outside an empty dim as dynamic.
    stride = memref.shape()[dim] == 0 ? kDynamic : timesOrDynamic(stride, memref.shape()[dim]);
  }
  return layout;
}

bool compatibleShapes(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  return std::ranges::equal(
      a, b, [](int64_t x, int64_t y) { return x == y || x == kDynamic || y == kDynamic; });
}

std::optional<int64_t> elementCount(ArrayRef<int64_t> shape) {
  if (llvm::is_contained(shape, kDynamic)) return std::nullopt;
  if (llvm::is_contained(shape, 0)) return 0;
  int64_t count = 1;
  for (const int64_t size : shape) count = timesOrDynamic(count, size);
  return count == kDynamic ? std::nullopt : std::optional(count);
}

std::string shapeText(ArrayRef<int64_t> shape) {
  return llvm::join(llvm::to_vector(llvm::map_range(shape, sizeText)), "x");
}

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Type type) { return out << type.str(); }

}  // namespace oplens
