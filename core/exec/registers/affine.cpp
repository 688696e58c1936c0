// The ops of affine. A map becomes sums of registers, with a division wherever it has one.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

/// It wraps, and is undefined as its first undefined term is.
struct Sum {
  uint64_t offset = 0;
  SmallVector<std::pair<RegisterId, uint64_t>, 4> terms;

  void add(RegisterId id, uint64_t factor) {
    auto* known = llvm::find_if(terms, [&](const auto& term) { return term.first == id; });
    (known != terms.end() ? *known : terms.emplace_back(id, 0)).second += factor;
  }
};

class MapLowering {
 public:
  /// Takes the map's dims and symbols off the front of the operands.
  MapLowering(Compiler& compiler, const AffineMap& map, ArrayRef<ir::Use>& operands)
      : compiler_(compiler), map_(map) {
    const size_t count = map.dimCount + map.symbolCount;
    if (operands.size() < count) throw NotCompilable();
    for (const ir::Use& use : operands.take_front(count)) inputs_.push_back(compiler.indexIn(use));
    operands = operands.drop_front(count);
  }

  /// Some result is undefined if any operand is, as long as there is a result.
  SmallVector<RegisterId, 4> results() {
    SmallVector<RegisterId, 4> ids;
    for (const AffineExpr& result : map_.results) {
      Sum sum;
      for (unsigned input = 0; ids.empty() && input < inputs_.size(); ++input) {
        const bool isUsed =
            input < map_.dimCount ? map_.usesDim(input) : map_.usesSymbol(input - map_.dimCount);
        if (!isUsed) sum.add(inputs_[input], 0);
      }
      accumulate(result, 1, sum);
      ids.push_back(emit(sum));
    }
    return ids;
  }

  /// The least or the greatest result. It is undefined as the first undefined operand is.
  RegisterId extreme(bool greatest, std::optional<RegisterId> target = std::nullopt) {
    if (map_.results.empty()) throw NotCompilable();
    Sum sum;
    for (const RegisterId input : inputs_) sum.add(input, 0);
    if (map_.results.size() == 1) {
      accumulate(map_.results.front(), 1, sum);
      return emit(sum, target);
    }
    RegisterId best = lower(map_.results.front());
    for (const AffineExpr& result : llvm::drop_begin(map_.results)) {
      best = apply(greatest ? ScalarOp::MaxSI : ScalarOp::MinSI, best, lower(result));
    }
    sum.add(best, 1);
    return emit(sum, target);
  }

 private:
  RegisterId lower(const AffineExpr& expr) {
    Sum sum;
    accumulate(expr, 1, sum);
    return emit(sum);
  }

  void accumulate(const AffineExpr& expr, uint64_t factor, Sum& sum) {
    if (const auto dim = expr.asDim()) return sum.add(inputs_[*dim], factor);
    if (const auto symbol = expr.asSymbol())
      return sum.add(inputs_[map_.dimCount + *symbol], factor);
    if (const auto value = expr.asConstant()) {
      sum.offset += factor * static_cast<uint64_t>(*value);
      return;
    }
    const std::optional<int64_t> right = expr.rhs().asConstant();
    if (expr.kind() == AffineKind::Add) {
      accumulate(expr.lhs(), factor, sum);
      return accumulate(expr.rhs(), factor, sum);
    }
    if (expr.kind() == AffineKind::Mul) {
      if (right) return accumulate(expr.lhs(), factor * static_cast<uint64_t>(*right), sum);
      return sum.add(apply(ScalarOp::MulI, lower(expr.lhs()), lower(expr.rhs())), factor);
    }
    if (right.value_or(0) <= 0) throw NotCompilable();
    const RegisterId dividend = lower(expr.lhs());
    const RegisterId quotient =
        apply(expr.kind() == AffineKind::CeilDiv ? ScalarOp::CeilDivSI : ScalarOp::FloorDivSI,
              dividend, compiler_.constant(*right));
    if (expr.kind() != AffineKind::Mod) return sum.add(quotient, factor);
    sum.add(dividend, factor);
    sum.add(quotient, (0 - factor) * static_cast<uint64_t>(*right));
  }

  RegisterId apply(ScalarOp op, RegisterId a, RegisterId b) {
    const ScalarType index = ScalarType::index();
    const RegisterId result = compiler_.temporary();
    compiler_.emitScalar({op, index}, result, {{a, index}, {b, index}});
    return result;
  }

  RegisterId emit(const Sum& sum, std::optional<RegisterId> target = std::nullopt) {
    if (!target && sum.terms.empty()) return compiler_.constant(static_cast<int64_t>(sum.offset));
    if (!target && sum.offset == 0 && sum.terms.size() == 1 && sum.terms.front().second == 1) {
      return sum.terms.front().first;
    }
    const RegisterId result = target ? *target : compiler_.temporary();
    compiler_.hoist(instruction([sum, result](Register* r) {
                      Register total{sum.offset};
                      for (const auto& [id, factor] : sum.terms) {
                        total.bits += r[id].bits * factor;
                        if (total.undefined == 0) total.undefined = r[id].undefined;
                      }
                      r[result] = total;
                    }),
                    result, llvm::to_vector(llvm::make_first_range(sum.terms)));
    return result;
  }

  Compiler& compiler_;
  const AffineMap& map_;
  SmallVector<RegisterId, 4> inputs_;
};

void compileAffineFor(Compiler& compiler, const ir::Op& op) {
  const auto [lowerMap, upperMap] = boundMapsOf(op);
  ArrayRef<ir::Use> operands = op.operands;
  const RegisterId lower = MapLowering(compiler, *lowerMap, operands).extreme(true);
  const RegisterId upper = MapLowering(compiler, *upperMap, operands).extreme(false);
  const RegisterId step = compiler.constant(op.attr("step").asInteger().value_or(1));
  compileCountedLoop(compiler, op, {lower, upper, step}, operands);
}

bool compileAffineIf(Compiler& compiler, const ir::Op& op) {
  const AffineSet* set = op.attr("condition").asAffineSet();
  if (set == nullptr || set->constraints.results.empty()) return false;
  ArrayRef<ir::Use> operands = op.operands;
  const SmallVector<RegisterId, 4> values =
      MapLowering(compiler, set->constraints, operands).results();
  const RegisterId condition = compiler.temporary();
  compiler.hoist(instruction([=](Register* r) {
                   Register holds{1};
                   for (size_t n = 0; n < values.size(); ++n) {
                     const auto value = static_cast<int64_t>(r[values[n]].bits);
                     if (set->isEquality[n] ? value != 0 : value < 0) holds.bits = 0;
                     if (holds.undefined == 0) holds.undefined = r[values[n]].undefined;
                   }
                   r[condition] = holds;
                 }),
                 condition, values);
  compileChoice(compiler, op, condition);
  return true;
}

}  // namespace

bool compileAffine(Compiler& compiler, const ir::Op& op) {
  switch (op.kind) {
    case OpKind::AffineApply:
    case OpKind::AffineMin:
    case OpKind::AffineMax: {
      ArrayRef<ir::Use> operands = op.operands;
      MapLowering(compiler, mapOf(op, "map"), operands)
          .extreme(op.kind == OpKind::AffineMax, compiler.registerOf(op.results.front()).id);
      return true;
    }
    case OpKind::AffineLoad:
    case OpKind::AffineStore: {
      ArrayRef<ir::Use> operands = op.operandGroup("indices");
      const AffineMap& map = mapOf(op, "map");
      if (map.results.empty() && !operands.empty()) return false;
      return compileAccess(compiler, op, MapLowering(compiler, map, operands).results());
    }
    case OpKind::AffineFor:
      compileAffineFor(compiler, op);
      return true;
    case OpKind::AffineIf:
      return compileAffineIf(compiler, op);
    default:
      return false;
  }
}

}  // namespace oplens::exec::registers
