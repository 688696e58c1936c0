// The conditions of upstream's op interfaces. Each function gives the first that fails, or nothing.
#include "core/source/text.h"
#include "core/spec/check/check.h"
#include "core/spec/check/map_facts.h"

namespace oplens::spec {
namespace {

using Failure = std::optional<std::string>;

class InterfaceChecker {
 public:
  explicit InterfaceChecker(const Definition& definition)
      : definition_(definition),
        operands_(definition.operands()),
        maps_(*definition.indexingMaps),
        outputCount_(definition.assignments->size()),
        inputCount_(operands_.size() - outputCount_) {}

  Failure contraction() const {
    if (inputCount_ != 2 || outputCount_ != 1) return wrongCounts("2 inputs");
    if (!definition_.hasReduction()) return "it has no reduction loop";
    for (size_t operand = 0; operand < operands_.size(); ++operand) {
      if (Failure failure = needsDistinctLoops(operand)) return failure;
    }
    // What a fork's own functions compute is not known here.
    const FunctionKind& binary = *definition_.schema->findFunctionKind(FnKind::Binary);
    if (!binary.find("add") || !binary.find("mul") || isSumOfProducts()) return std::nullopt;
    return formatted("its body is not {0} + {1} * {2}", operands_[2]->label(),
                     operands_[0]->label(), operands_[1]->label());
  }

  Failure convolution() const {
    if (inputCount_ < 2 || outputCount_ != 1) return wrongCounts("2 or more inputs");
    llvm::SmallBitVector summed(definition_.iterators->size());
    if (Failure failure = readWindowAccess(summed)) return failure;
    for (const size_t operand : {size_t{1}, inputCount_}) {
      if (Failure failure = needsDistinctLoops(operand)) return failure;
    }
    const MapFacts image(*maps_[0]);
    const MapFacts filter(*maps_[1]);
    const MapFacts output(*maps_.back());
    // The loop rules have passed, so the loops of the output are exactly the parallel ones.
    for (size_t loop = 0; loop < summed.size(); ++loop) {
      const auto failure = [&](const char* pattern) {
        return formatted(pattern, definition_.loopName(loop), operands_[0]->label(),
                         operands_[1]->label());
      };
      if (!output.loops[loop]) {
        if (image.loops[loop] && filter.loops[loop]) continue;
        return failure("the reduction loop '{0}' must index both '{1}' and '{2}'");
      }
      if (!image.loops[loop] && !filter.loops[loop]) {
        return failure("the loop '{0}' indexes neither '{1}' nor '{2}'");
      }
      if (summed[loop] && filter.loops[loop]) {
        return failure("the parallel loop '{0}' slides over '{1}', so it cannot index '{2}'");
      }
    }
    return std::nullopt;
  }

  Failure fill() const {
    if (inputCount_ != 1 || outputCount_ != 1) return wrongCounts("1 input");
    if (maps_[0]->results.empty()) return std::nullopt;
    return formatted("its input '{0}' must be a scalar", operands_[0]->label());
  }

 private:
  std::string wrongCounts(StringRef inputs) const {
    return formatted("it needs {0} and 1 output, but has {1} and {2}", inputs,
                     counted(inputCount_, "input"), counted(outputCount_, "output"));
  }

  Failure needsDistinctLoops(size_t operand) const {
    if (maps_[operand]->isProjectedPermutation()) return std::nullopt;
    return formatted("each index of '{0}' must be a different loop", operands_[operand]->label());
  }

  /// The loop of `d`, `d * s` or `d * 2`.
  static std::optional<unsigned> scaledLoop(const AffineExpr& term) {
    if (term.kind() != AffineKind::Mul) return term.asDim();
    const bool isOnLeft = term.lhs().hasDims();
    const AffineExpr& factor = isOnLeft ? term.rhs() : term.lhs();
    return factor.isBinary() ? std::nullopt : (isOnLeft ? term.lhs() : term.rhs()).asDim();
  }

  Failure readWindowAccess(llvm::SmallBitVector& summed) const {
    llvm::SmallBitVector seen(summed.size());
    for (const AffineExpr& index : maps_[0]->results) {
      const bool isSum = index.kind() == AffineKind::Add;
      SmallVector<std::optional<unsigned>, 2> loops{index.asDim()};
      if (isSum) loops = {scaledLoop(index.lhs()), scaledLoop(index.rhs())};
      for (const std::optional<unsigned> loop : loops) {
        if (!loop) {
          return formatted("the index '{0}' of '{1}' is neither a loop nor a sum of two",
                           definition_.textOf(index), operands_[0]->label());
        }
        if (seen[*loop]) {
          return formatted("the loop '{0}' indexes '{1}' twice", definition_.loopName(*loop),
                           operands_[0]->label());
        }
        seen.set(*loop);
        summed[*loop] = isSum;
      }
    }
    return std::nullopt;
  }

  static const Expression& skipUnary(const Expression& expression) {
    const Expression* inner = &expression;
    while (itemsOf(inner->operands).size() == 1) inner = &inner->operands->front();
    return *inner;
  }

  bool reads(const Expression& expression, size_t operand) const {
    const Expression& leaf = skipUnary(expression);
    return leaf.kind == Expression::Kind::Arg && *leaf.word == *operands_[operand]->name;
  }

  /// Whether it is that binary function, by name or by an attribute's default, of two operands that
  /// fit in either order.
  bool applies(const Expression& expression, StringRef function,
               function_ref<bool(const Expression&, const Expression&)> fit) const {
    const Expression& call = skipUnary(expression);
    const ArrayRef<Expression> operands = itemsOf(call.operands);
    if (operands.size() != 2) return false;
    const Word& name = call.word ? call.word : definition_.findArg(*call.callee())->defaultFn;
    return name.value == function &&
           (fit(operands[0], operands[1]) || fit(operands[1], operands[0]));
  }

  bool isSumOfProducts() const {
    const auto areInputs = [&](const Expression& a, const Expression& b) {
      return reads(a, 0) && reads(b, 1);
    };
    return applies(definition_.assignments->front().value, "add",
                   [&](const Expression& total, const Expression& product) {
                     return reads(total, 2) && applies(product, "mul", areInputs);
                   });
  }

  const Definition& definition_;
  SmallVector<const Arg*> operands_;
  ArrayRef<Written<AffineMap>> maps_;
  size_t outputCount_;
  size_t inputCount_;
};

}  // namespace

void checkInterfaces(Definition& definition) {
  for (const Word& interface : definition.implements) {
    const InterfaceChecker checker(definition);
    const auto report = [&](StringRef what, const Failure& failure) {
      if (!failure) return;
      definition
          .report(FaultKind::InterfaceNotSatisfied, interface,
                  formatted("this op is not a {0}: {1}", what, *failure))
          .keepsMeaning = true;
    };
    if (*interface == kContractionInterface) report("contraction", checker.contraction());
    if (*interface == kConvolutionInterface) report("convolution", checker.convolution());
    if (*interface == kFillInterface) report("fill", checker.fill());
  }
}

}  // namespace oplens::spec
