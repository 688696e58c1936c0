#include "core/exec/compare/clues.h"

#include <llvm/ADT/SetVector.h>

#include "core/exec/interpreter/handlers.h"

namespace oplens::exec::comparing {
namespace {

constexpr size_t kMaxConstants = 256;
constexpr int64_t kMaxElementsRead = 64;
constexpr int64_t kLargestSizeClue = 1024;

class ClueReader {
 public:
  void read(const Subject& subject, bool isBefore) {
    isBefore_ = isBefore;
    if (subject.op == nullptr) {
      for (const op::Expr& value : subject.definition->body) readExpr(value);
      return;
    }
    for (const ir::Op* symbol : reachedFrom(subject)) {
      readOp(*symbol);
      for (const ir::Region& region : symbol->regions) {
        for (const ir::Block* block : region.blocks) {
          ir::walk(*block, [&](const ir::Op& op) { readOp(op); });
        }
      }
    }
  }

  Clues clues;

 private:
  void readExpr(const op::Expr& expr) {
    if (expr.kind == op::Expr::Kind::Constant) add({expr.constant.type, expr.constant.bits});
    for (const op::Expr& operand : expr.operands) readExpr(operand);
  }

  void readOp(const ir::Op& op) {
    using enum ir::OpKind;
    ++clues.opCount;
    clues.mayBreakAssumptions |= isBefore_ && assumptionCheckOf(op) != nullptr;
    clues.hasSubscripts |= !llvm::is_contained({Func, FuncReturn, Scalar, Constant}, op.kind) &&
                           !op.has(ir::Trait::ConstantLike) &&
                           llvm::any_of(op.operands, [](const ir::Use& use) {
                             return use.value != nullptr && use.value->type.isIndex();
                           });
    for (const ir::Value& result : op.results) {
      for (const int64_t size : result.type.shape()) addSize(size);
      clues.hasScalableVectors |= result.type.isVector() && !result.type->scalable.empty();
    }
    clues.hasScalableVectors |= op.kind == VectorScale;
    for (const ir::NamedAttr& attribute : op.attributes) {
      if (attribute.name == "fastmath" && isBefore_) readFastMath(attribute.value.dialectBody());
      if (attribute.name != "predicate" && attribute.name != "alignment") readAttr(attribute.value);
    }
  }

  void readFastMath(StringRef flags) {
    const auto has = [&](StringRef flag) { return flags.contains(flag) || flags.contains("fast"); };
    clues.assumesFinite |= has("nnan") || has("ninf");
    clues.allowsOtherCasts |= has("contract") || has("reassoc") || has("afn");
  }

  void readAttr(ir::Attr attribute) {
    if (const std::optional<ScalarConstant> number = attribute.asNumber()) {
      add({number->type, number->bits});
    } else if (const AffineMap* map = attribute.asAffineMap()) {
      readMap(*map);
    } else if (const AffineSet* set = attribute.asAffineSet()) {
      readMap(set->constraints);
    } else if (attribute.is(ir::AttrKind::Dense)) {
      readElements(attribute);
    } else if (const auto integers = attribute.asIntegers()) {
      for (const int64_t value : *integers) {
        if (value != kDynamic) add(Scalar::ofIndex(value));
      }
    } else {
      for (const ir::Attr item : attribute.items()) readAttr(item);
    }
  }

  void readElements(ir::Attr dense) {
    const ScalarType part = dense.type().element().scalar().part();
    const int64_t count = elementCount(dense.type().shape()).value_or(INT64_MAX);
    if (!isSupported(part) || (!dense.isSplat() && count > kMaxElementsRead)) return;
    dense.forEachElement(
        [&](const llvm::APInt& bits) { add({part, bits.zextOrTrunc(part.width())}); });
  }

  void readMap(const AffineMap& map) {
    for (const AffineExpr& result : map.results) {
      result.forEachLeaf([&](const AffineExpr& leaf) {
        if (const std::optional<int64_t> value = leaf.asConstant()) add(Scalar::ofIndex(*value));
      });
    }
  }

  void add(const Scalar& value) {
    const auto isSame = [&](const Scalar& known) {
      return known.type == value.type && known.bits == value.bits;
    };
    if (!isSupported(value.type) || clues.constants.size() == kMaxConstants ||
        llvm::any_of(clues.constants, isSame)) {
      return;
    }
    clues.constants.push_back(value);
    if (!value.type.isFloat()) addSize(value.bits.abs().trySExtValue().value_or(0));
  }

  void addSize(int64_t size) {
    if (size > 1 && size <= kLargestSizeClue && !llvm::is_contained(clues.sizes, size)) {
      clues.sizes.push_back(size);
    }
  }

  bool isBefore_ = true;
};

}  // namespace

Clues cluesOf(const Subject& before, const Subject& after) {
  ClueReader reader;
  reader.read(before, /*isBefore=*/true);
  reader.read(after, /*isBefore=*/false);
  return std::move(reader.clues);
}

std::vector<const ir::Op*> reachedFrom(const Subject& function) {
  const auto facts = function.facts ? function.facts : std::make_shared<FileFacts>(*function.file);
  llvm::SetVector<const ir::Op*> reached;
  reached.insert(function.op);
  const auto follow = [&](const ir::Op& op) {
    for (const ir::NamedAttr& attribute : op.attributes) {
      if (!attribute.value.is(ir::AttrKind::SymbolRef)) continue;
      try {
        if (const ir::Op* symbol = facts->symbolNamedBy(op, attribute.name)) reached.insert(symbol);
      } catch (const Stop&) {
        continue;  // A run that comes to this op reports it.
      }
    }
  };
  // The list grows meanwhile.
  for (size_t next = 0; next < reached.size();) {
    for (const ir::Region& region : reached[next++]->regions) {
      for (const ir::Block* block : region.blocks) ir::walk(*block, follow);
    }
  }
  return {reached.begin(), reached.end()};
}

}  // namespace oplens::exec::comparing
