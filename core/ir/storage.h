// What the nodes of a file are made of. Only the parser and `Attr` look inside.
#pragma once

#include <deque>
#include <memory>
#include <type_traits>
#include <variant>
#include <vector>

#include <llvm/Support/Allocator.h>

#include "core/ir/attribute.h"

namespace oplens::ir {

struct AttrData {
  /// A number's bits are an `int64_t` if its type has at most 64. The `StringRef` pointed to is a
  /// resource's blob, which the text gives only later.
  using Payload =
      std::variant<std::monostate, int64_t, const llvm::APInt*, const AffineMap*, const AffineSet*,
                   const StridedLayout*, const StringRef*, ArrayRef<Attr>, ArrayRef<NamedAttr>,
                   ArrayRef<StringRef>, ArrayRef<int64_t>>;

  AttrKind kind = AttrKind::Unit;
  Type type;
  /// A string's value, a dialect attribute's name, the literal of dense elements, or the values of
  /// sparse ones. For the kinds that are not taken apart, all of the attribute as written.
  StringRef text;
  /// A dialect attribute's body, the indices of sparse elements, or the floats of a dense array.
  StringRef detail;
  Payload payload;
};

/// Asks for huge pages for big slabs: page faults are otherwise a third of a big file's time.
struct SlabAllocator : llvm::AllocatorBase<SlabAllocator> {
  // NOLINTBEGIN(readability-identifier-naming): LLVM's allocators have these names.
  static void* Allocate(size_t size, size_t alignment);
  static void Deallocate(const void* slab, size_t size, size_t alignment);
  // NOLINTEND(readability-identifier-naming)
};

struct Storage {
  explicit Storage(std::shared_ptr<TypeContext> context = std::make_shared<TypeContext>())
      : sharedTypes(std::move(context)), types(*sharedTypes) {}

  template <typename T>
  T* make(const T& value = {}) {
    static_assert(std::is_trivially_destructible_v<T>, "the arena runs no destructors");
    return new (arena.Allocate<T>()) T(value);
  }

  template <typename T>
  MutableArrayRef<T> makeArray(size_t size) {
    static_assert(std::is_trivially_destructible_v<T>, "the arena runs no destructors");
    if (size == 0) return {};
    T* items = arena.Allocate<T>(size);
    std::uninitialized_default_construct_n(items, size);
    return {items, size};
  }

  template <typename Items>
  auto copy(const Items& items) {
    const auto copied = makeArray<typename Items::value_type>(items.size());
    llvm::copy(items, copied.begin());
    return copied;
  }

  StringRef save(StringRef text) { return text.copy(arena); }

  Attr attribute(const AttrData& data) { return Attr(make(data)); }
  Attr unit() { return attribute({}); }
  Attr integer(int64_t value, ScalarType type = ScalarType::integer(64)) {
    return attribute({.kind = AttrKind::Number, .type = types.scalar(type), .payload = value});
  }
  Attr string(StringRef value) { return attribute({.kind = AttrKind::String, .text = value}); }
  Attr typeAttribute(Type type) {
    return type ? attribute({.kind = AttrKind::Type, .type = type}) : Attr();
  }
  Attr array(ArrayRef<Attr> items) {
    return attribute({.kind = AttrKind::Array, .payload = ArrayRef<Attr>(copy(items))});
  }
  Attr dictionary(ArrayRef<NamedAttr> entries) {
    return attribute({.kind = AttrKind::Dictionary, .payload = ArrayRef<NamedAttr>(copy(entries))});
  }
  Attr denseArray(ArrayRef<int64_t> values, ScalarType element = ScalarType::integer(64)) {
    return attribute({.kind = AttrKind::DenseArray,
                      .type = types.scalar(element),
                      .payload = ArrayRef<int64_t>(copy(values))});
  }
  Attr affineMap(AffineMap map) {
    return attribute({.kind = AttrKind::AffineMap, .payload = &maps.emplace_back(std::move(map))});
  }
  Attr dialectAttribute(StringRef name, StringRef body) {
    return attribute({.kind = AttrKind::Dialect, .text = name, .detail = body});
  }

  llvm::BumpPtrAllocatorImpl<SlabAllocator, 64 << 10, 64 << 10, 1> arena;
  std::shared_ptr<TypeContext> sharedTypes;
  TypeContext& types;
  /// The storage of the parts of the file that other threads have parsed.
  std::vector<std::unique_ptr<Storage>> ofThreads;
  // These own heap memory, so they cannot live in the arena.
  std::deque<AffineMap> maps;
  std::deque<AffineSet> sets;
  std::deque<StridedLayout> layouts;
  std::deque<llvm::APInt> wideNumbers;
};

}  // namespace oplens::ir
