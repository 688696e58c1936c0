#include "core/exec/compare/signature.h"

#include <llvm/ADT/StringExtras.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/subjects/attributes.h"

namespace oplens::exec::comparing {
namespace {

constexpr size_t kMaxMatchings = 8;
/// Bounds the search where many results have one type and no matching exists.
constexpr unsigned kMaxMatchingSteps = 100'000;

Port portOf(Type type, int64_t vscale, Range where) {
  return {.type = type.str().str(),
          .element = elementOf(type, where),
          .shape = dataShapeOf(type, vscale),
          .isRanked = !type.isShaped() || type.isRanked(),
          .isMemRef = type.isMemRef()};
}

/// The operand whose buffer the result would take over.
const ir::Value* destinationOf(const ir::Value& result) {
  using enum ir::OpKind;
  const ir::Op& op = *result.definingOp;
  if (op.operands.size() < op.results.size()) return nullptr;
  if (ir::isStructured(op) || llvm::is_contained({ScfFor, ScfForall, AffineFor}, op.kind)) {
    return op.operands.take_back(op.results.size())[result.position].value;
  }
  if (op.kind == TensorCast || op.kind == MemRefCast) return op.operand("source").value;
  if (!op.has(ir::Trait::DestinationStyle) && op.operandGroup("dest").empty()) return nullptr;
  for (const ir::Use& use : llvm::reverse(op.operands)) {
    if (use.value != nullptr && use.value->type == result.type) return use.value;
  }
  return nullptr;
}

std::optional<unsigned> parameterUpdatedBy(const ir::Value* value, const ir::Block& entry) {
  while (value != nullptr && value->definingOp != nullptr) {
    const ir::Value* destination = destinationOf(*value);
    // Unreachable code may use a value before it defines it, and so go round in a circle.
    const bool goesBack = destination != nullptr && destination->slot != value->slot &&
                          destination->nameRange.begin < value->nameRange.begin;
    value = goesBack ? destination : nullptr;
  }
  if (value == nullptr || value->ownerBlock != &entry) return std::nullopt;
  return value->position;
}

class Matcher {
 public:
  Matcher(const Signature& before, const Signature& after)
      : before_(before),
        after_(after),
        shared_(std::min(before.parameters.size(), after.parameters.size())) {}

  std::vector<Matching> run() {
    for (unsigned n = 0; n < shared_; ++n) {
      if (!before_.parameters[n].fits(after_.parameters[n])) return {};
    }
    const auto isOutput = [](const Port& port) { return port.isMemRef || port.isDestination; };
    if (llvm::all_of(llvm::drop_begin(before_.parameters, shared_), isOutput) &&
        llvm::all_of(llvm::drop_begin(after_.parameters, shared_), isOutput)) {
      placeResults(0, 0, shared_);
    }
    return std::move(found_);
  }

 private:
  bool isDone() { return found_.size() == kMaxMatchings || ++steps_ > kMaxMatchingSteps; }

  void with(Link link, function_ref<void()> goOn) {
    links_.push_back(link);
    goOn();
    links_.pop_back();
  }

  bool isLinked(Place before) const {
    return llvm::any_of(links_, [&](const Link& link) { return link.before == before; });
  }

  /// Finds a place for BEFORE's results from `position` on. `result` and `extra` are AFTER's next
  /// free result and out-parameter.
  void placeResults(unsigned position, unsigned result, unsigned extra) {
    if (isDone()) return;
    if (position == before_.results.size()) {
      const auto isFree = [](const Port& port) { return port.isMemRef; };
      if (llvm::none_of(llvm::drop_begin(after_.parameters, extra), isFree)) claimResults(result);
      return;
    }
    const Port& port = before_.results[position];
    const Place place{true, position};
    if (result < after_.results.size() && port.fits(after_.results[result])) {
      with({place, {true, result}}, [&] { placeResults(position + 1, result + 1, extra); });
    }
    const auto couldHold = [&](unsigned parameter) {
      return parameter < after_.parameters.size() && after_.parameters[parameter].isMemRef &&
             port.fits(after_.parameters[parameter]);
    };
    if (couldHold(extra)) {
      with({place, {false, extra}}, [&] { placeResults(position + 1, result, extra + 1); });
    }
    for (unsigned parameter = shared_; parameter-- > 0;) {
      if (!couldHold(parameter) || port.updates.value_or(parameter) != parameter) continue;
      with({place, {false, parameter}}, [&] { placeResults(position + 1, result, extra); });
    }
  }

  /// Each result that AFTER has left stands for a buffer of BEFORE that it no longer takes.
  void claimResults(unsigned result) {
    if (isDone()) return;
    if (result == after_.results.size()) return finish();
    const Port& port = after_.results[result];
    for (unsigned parameter = before_.parameters.size(); parameter-- > 0;) {
      const Port& buffer = before_.parameters[parameter];
      const bool isKept = parameter < shared_ && after_.parameters[parameter].isMemRef;
      if (!buffer.isMemRef || isKept || !buffer.fits(port) || isLinked({false, parameter}) ||
          port.updates.value_or(parameter) != parameter) {
        continue;
      }
      with({{false, parameter}, {true, result}}, [&] { claimResults(result + 1); });
    }
  }

  void finish() {
    Matching matching = links_;
    for (unsigned parameter = 0; parameter < before_.parameters.size(); ++parameter) {
      const Place place{false, parameter};
      if (!before_.parameters[parameter].isMemRef || isLinked(place)) continue;
      if (parameter >= shared_) return;
      matching.push_back({place, place});
    }
    found_.push_back(std::move(matching));
  }

  const Signature& before_;
  const Signature& after_;
  const unsigned shared_;
  Matching links_;
  std::vector<Matching> found_;
  unsigned steps_ = 0;
};

}  // namespace

bool Port::fits(const Port& other) const {
  return element == other.element &&
         (!isRanked || !other.isRanked || compatibleShapes(shape, other.shape));
}

std::string Signature::str() const {
  const auto typesOf = [](ArrayRef<Port> ports) {
    return llvm::join(llvm::map_range(ports, [](const Port& port) { return port.type; }), ", ");
  };
  return formatted(results.size() == 1 ? "({0}) -> {1}" : "({0}) -> ({1})", typesOf(parameters),
                   typesOf(results));
}

Signature signatureOfFunction(const Subject& function, const Request& request) {
  const ir::Op& op = *function.op;
  const Type type = op.attr("function_type").asType();
  if (!type || op.regions.empty() || op.regions.front().blocks.empty()) {
    cannotEvaluate(op.nameRange, "a function with no type or no body");
  }
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  Signature signature;
  for (const ir::Value& argument : blocks.front()->arguments) {
    signature.parameters.push_back(portOf(argument.type, request.vscale, argument.nameRange));
  }
  for (const Type result : type->results) {
    signature.results.push_back(portOf(result, request.vscale, op.nameRange));
  }
  if (blocks.size() > 1 || blocks.front()->ops.empty()) return signature;
  for (auto [port, use] : llvm::zip(signature.results, blocks.front()->ops.back()->operands)) {
    port.updates = parameterUpdatedBy(use.value, *blocks.front());
  }
  return signature;
}

Signature signatureOfDefinition(const Subject& definition, const Request& request,
                                const Outcome& dryRun) {
  const op::StructuredOp& model = *definition.definition;
  op::Arguments arguments{.release = definition.release.value_or(kNewestRelease)};
  applyAttributes(request.attributes, attributeNamesOf(model), arguments);
  expandSplats(model, arguments);
  Signature signature;
  for (const auto [position, input] : llvm::enumerate(dryRun.inputs)) {
    const View& data = input.data;
    arguments.operands.push_back({data.element, input.type != data.element.str(), data.shape});
    Port port{.element = data.element, .shape = Indices(data.rank(), kDynamic)};
    port.type = data.rank() == 0
                    ? input.type
                    : formatted("tensor<{0}x{1}>", shapeText(port.shape), data.element);
    port.isDestination = position >= model.inputCount();
    signature.parameters.push_back(port);
    port.updates = position;
    if (port.isDestination) signature.results.push_back(std::move(port));
  }
  const Result<op::Instance, op::Refusal> instance = op::instantiate(model, arguments);
  if (!instance) refuseRequest(instance.error().message);
  signature.maps = instance->maps;
  return signature;
}

std::vector<Matching> matchingsOf(const Signature& before, const Signature& after) {
  return Matcher(before, after).run();
}

}  // namespace oplens::exec::comparing
