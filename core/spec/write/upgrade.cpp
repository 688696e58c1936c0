#include "core/spec/write/upgrade.h"

namespace oplens::spec {

std::vector<int64_t> neutralIndices(size_t count) { return std::vector<int64_t>(count, 1); }

Note neutralIndicesNote(const Arg& attribute) {
  const std::vector<int64_t> values = neutralIndices(attribute.indexMap->results.size());
  return {attribute.name.range,
          formatted("'{0}' has no default, so it gets [{1}]", attribute.label(),
                    llvm::make_range(values.begin(), values.end()))};
}

Note anyRankNote(const Definition& definition) {
  return {definition.iterators.keyRange(),
          "an op with no loops had rank 0, and now takes operands of any rank"};
}

StringRef functionNameIn(const Schema& schema, StringRef name, const Schema& from) {
  for (const FunctionKind& kind : from.functionKinds()) {
    const Function* function = kind.find(name);
    if (function && function->upstream && !function->isForks) {
      return function->upstream->nameIn(schema.release());
    }
  }
  return name;
}

}  // namespace oplens::spec
