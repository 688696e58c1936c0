// The types that are worth trying where an op needs one.
#pragma once

#include <vector>

#include "core/types/type.h"

namespace oplens::lsp {

/// Each once, in the order in which they were first added.
class LikelyTypes {
 public:
  explicit LikelyTypes(TypeContext& context) : context_(context) {}

  void add(Type type);
  /// What an op often makes of an operand: its element, a slice, a cast, a container of it.
  void addRelativesOf(Type type);
  /// A tensor and a memref of that shape.
  void addContainers(ArrayRef<int64_t> shape, Type element);
  void addCommon();

  const std::vector<Type>& all() const { return types_; }

 private:
  Type shaped(TypeKind kind, ArrayRef<int64_t> shape, Type element);

  TypeContext& context_;
  std::vector<Type> types_;
};

}  // namespace oplens::lsp
