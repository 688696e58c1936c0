#include "lsp/ir/completion/likely_types.h"

namespace oplens::lsp {

void LikelyTypes::add(Type type) {
  const auto isIt = [&](Type known) { return known.str() == type.str(); };
  if (type && llvm::none_of(types_, isIt)) types_.push_back(type);
}

Type LikelyTypes::shaped(TypeKind kind, ArrayRef<int64_t> shape, Type element) {
  return context_.get({.kind = kind, .element = element, .shape = SmallVector<int64_t, 4>(shape)});
}

void LikelyTypes::addContainers(ArrayRef<int64_t> shape, Type element) {
  add(shaped(TypeKind::Tensor, shape, element));
  add(shaped(TypeKind::MemRef, shape, element));
}

void LikelyTypes::addRelativesOf(Type type) {
  if (type.isScalar()) {
    addContainers({4}, type);
    addContainers({1}, type);
    add(shaped(TypeKind::Vector, {4}, type));
  }
  if (!type.isShaped() || !type.isRanked()) return;
  const Type element = type.element();
  add(element);
  if (type.isVector() && type.rank() > 1) {
    add(shaped(TypeKind::Vector, type.shape().drop_front(), element));
  }
  addContainers(type.shape(), element);
  for (const int64_t size : {int64_t{1}, kDynamic}) {
    addContainers(SmallVector<int64_t, 4>(type.rank(), size), element);
  }
  addContainers({elementCount(type.shape()).value_or(kDynamic)}, element);
  if (type.rank() == 1) addContainers({1, type.shape()[0]}, element);
  for (const ScalarType other : {ScalarType::f32(), ScalarType::integer(32), ScalarType::i1()}) {
    add(context_.withElement(type, context_.scalar(other)));
  }
  if (element.isScalar()) add(shaped(TypeKind::Vector, {4}, element));
}

void LikelyTypes::addCommon() {
  for (const char* name : {"f32", "i32", "index", "i1", "i64", "f64", "f16", "bf16", "i16", "i8"}) {
    add(context_.scalar(*ScalarType::parse(name)));
  }
  const Type f32 = context_.scalar(ScalarType::f32());
  addContainers({4, 4}, f32);
  addContainers({4}, f32);
  add(shaped(TypeKind::Vector, {4}, f32));
  add(shaped(TypeKind::Vector, {4}, context_.scalar(ScalarType::i1())));
  add(context_.scalar(ScalarType::complex(ScalarType::f32())));
}

}  // namespace oplens::lsp
