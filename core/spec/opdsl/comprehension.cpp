#include "core/spec/opdsl/comprehension.h"

#include <string>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "core/spec/opdsl/operators.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Kind = Value::Kind;
using Positions = llvm::StringMap<unsigned>;

Word wordOf(const Value& value) { return {value.name, value.nameRange}; }

Positions positionsOf(ArrayRef<std::string> names) {
  Positions positions;
  for (const auto& [position, name] : llvm::enumerate(names)) positions[name] = position;
  return positions;
}

struct Numbering {
  Positions loops;
  Positions symbols;

  AffineExpr exprOf(const Value& index) const {
    if (index.is(Kind::IndexConstant)) return AffineExpr::constant(index.integer);
    if (index.is(Kind::IndexOperation)) return operationOf(index);
    const bool isLoop = index.is(Kind::Loop);
    const Positions& known = isLoop ? loops : symbols;
    const auto found = known.find(index.name);
    if (found != known.end()) {
      return isLoop ? AffineExpr::dim(found->second) : AffineExpr::symbol(found->second);
    }
    throw Refusal::invalid(
        index.range,
        isLoop ? formatted("loop '{0}' indexes no element that is read or written", index.name)
               : formatted("symbol '{0}' is in no shape and no index attribute", index.name));
  }

  AffineExpr operationOf(const Value& index) const {
    const AffineExpr left = exprOf(index.parts()[0]);
    const AffineExpr right = exprOf(index.parts()[1]);
    const bool isProduct = index.operation == AffineKind::Mul;
    if (index.operation != AffineKind::Add && right.hasDims() && (!isProduct || left.hasDims())) {
      throw Refusal::invalid(index.range, isProduct ? "a product of two loops is not affine"
                                                    : "a division by a loop is not affine");
    }
    return AffineExpr::binary(index.operation, left, right);
  }

  Written<AffineMap> mapOf(ArrayRef<Value> indices, Range range) const {
    AffineMap map{.dimCount = loops.size(), .symbolCount = symbols.size()};
    for (const Value& index : indices) map.results.push_back(exprOf(index));
    return {std::move(map), range};
  }
};

Arg argOf(const Parameter& parameter, const Numbering& numbering, const Schema& schema) {
  const std::optional<Value>& fallback = parameter.defaultValue;
  const bool isFunction = parameter.kind == ArgKind::FnAttribute;
  Arg arg{.name = {parameter.name, parameter.nameRange},
          .role = schema.findRole(parameter.kind, isFunction ? *fallback->fnKind : FnKind::Other),
          .range = parameter.nameRange.through(parameter.range)};
  if (!arg.role) {
    throw Refusal::invalid(parameter.range, schema.describe() + " has no such attribute");
  }
  if (parameter.typeVar) arg.typeVar = wordOf(*parameter.typeVar);
  if (isFunction) {
    arg.defaultFn = wordOf(*fallback);
  } else if (parameter.kind == ArgKind::IndexAttribute) {
    arg.indexMap = numbering.mapOf(parameter.sizes, parameter.range);
    if (!fallback) return arg;
    arg.defaultIndices = {std::vector<int64_t>(), fallback->range};
    for (const Value& item : fallback->parts()) arg.defaultIndices.value->push_back(item.integer);
  } else if (parameter.kind != ArgKind::Scalar) {
    arg.shape = numbering.mapOf(parameter.sizes, parameter.range);
  }
  return arg;
}

/// The loops in their order: that of `domain`, or else of the alphabet.
std::vector<Value> loopsOf(const Comprehension& comprehension) {
  std::vector<Value> used =
      loopsIndexing(Value().with({comprehension.target, comprehension.value}));
  if (comprehension.domain.empty()) {
    llvm::sort(used, [](const Value& a, const Value& b) { return a.name < b.name; });
    return used;
  }
  llvm::StringSet<> unlisted;
  for (const Value& loop : used) unlisted.insert(loop.name);
  for (const Value& loop : comprehension.domain) {
    if (unlisted.erase(loop.name)) continue;
    throw Refusal::invalid(
        loop.range, formatted("loop '{0}' is listed twice, or indexes no element", loop.name));
  }
  for (const Value& loop : used) {
    if (!unlisted.contains(loop.name)) continue;
    throw Refusal::invalid(loop.range, formatted("loop '{0}' is not in domain(...)", loop.name));
  }
  return comprehension.domain;
}

class Builder {
 public:
  Builder(const Comprehension& comprehension, Definition& definition)
      : source_(comprehension), definition_(definition) {}

  void build() {
    defineLoops();
    defineMaps();
    const Value& target = source_.target;
    Assignment assignment{{target.parameter->name, target.nameRange}, expressionOf(source_.value)};
    definition_.assignments = {std::vector{std::move(assignment)},
                               target.range.through(source_.value.range)};
  }

 private:
  void defineLoops() {
    llvm::StringSet<> reduced;
    if (source_.value.is(Kind::Reduction)) {
      for (const Value& loop : source_.value.parts()[0].parts()) reduced.insert(loop.name);
    }
    definition_.iterators = {std::vector<Written<op::Iterator>>(), source_.target.range};
    for (const Value& loop : loopsOf(source_)) {
      definition_.loopNames.push_back(loop.name);
      definition_.iterators.value->push_back(
          {reduced.contains(loop.name) ? op::Iterator::Reduction : op::Iterator::Parallel,
           loop.range});
    }
    numbering_ = {positionsOf(definition_.loopNames), positionsOf(definition_.symbolNames)};
  }

  void noteAccess(const Parameter& operand, ArrayRef<Value> indices, Range range) {
    const Written<AffineMap> map = numbering_.mapOf(indices, range);
    if (*maps_.try_emplace(&operand, map).first->second == *map) return;
    throw Refusal::invalid(
        range, formatted("'{0}' is already indexed another way; an operand has one indexing map",
                         operand.name));
  }

  void defineMaps() {
    for (const auto& parameter : source_.parameters) {
      const std::optional<Value>& dims = parameter->indexDims;
      if (dims) noteAccess(*parameter, dims->parts(), dims->range);
    }
    const auto noteUse = [&](const Value& use) {
      if (use.parameter && use.parameter->name.empty()) {
        throw Refusal::invalid(use.range, "this is not a parameter of the op");
      }
      if (use.is(Kind::Element) || use.is(Kind::Scalar)) {
        noteAccess(*use.parameter, use.parts(), use.range);
      }
    };
    source_.target.walk(noteUse);
    source_.value.walk(noteUse);

    std::vector<Written<AffineMap>> maps;
    for (const auto& parameter : source_.parameters) {
      if (parameter->kind > ArgKind::Output) continue;
      if (!maps_.contains(parameter.get())) {
        throw Refusal::invalid(
            parameter->nameRange,
            formatted("'{0}' is never used, so OpDSL finds no indexing map for it{1}",
                      parameter->name,
                      parameter->kind == ArgKind::Input ? "; give it index_dims" : ""));
      }
      maps.push_back(maps_[parameter.get()]);
    }
    definition_.indexingMaps = {std::move(maps), source_.target.range};
  }

  spec::Expression applicationOf(const Value& function, ArrayRef<Value> operands, Range range) {
    spec::Expression apply{.kind = spec::Expression::Kind::Apply,
                           .fnKind = definition_.schema->findFunctionKind(*function.fnKind),
                           .operands = {std::vector<spec::Expression>(), range},
                           .range = range};
    if (!apply.fnKind) {
      throw Refusal::invalid(function.nameRange,
                             formatted("{0} has no {1} functions", definition_.schema->describe(),
                                       nameOf(*function.fnKind)));
    }
    if (function.parameter) {
      apply.attributes.push_back({function.parameter->name, function.nameRange});
    } else {
      apply.word = wordOf(function);
    }
    for (const Value& operand : operands) {
      if (operand.is(Kind::TypeVar)) {
        apply.typeVar = wordOf(operand);
      } else {
        apply.operands.value->push_back(expressionOf(operand));
      }
    }
    return apply;
  }

  spec::Expression expressionOf(const Value& value) {
    using Form = spec::Expression::Kind;
    switch (value.kind) {
      case Kind::Constant:
        return {.kind = Form::Constant, .word = wordOf(value), .range = value.range};
      case Kind::LoopIndex:
        return {.kind = Form::LoopIndex,
                .loop = {*numbering_.exprOf(value.parts()[0]).asDim(), value.parts()[0].range},
                .range = value.range};
      case Kind::Apply:
        return applicationOf(value, value.parts(), value.range);
      case Kind::Reduction:
        return applicationOf(value.parts()[0], {source_.target, value.parts()[1]}, value.range);
      default:
        return {.kind = Form::Arg,
                .word = {value.parameter->name, value.nameRange},
                .range = value.range};
    }
  }

  const Comprehension& source_;
  Definition& definition_;
  Numbering numbering_;
  llvm::DenseMap<const Parameter*, Written<AffineMap>> maps_;
};

}  // namespace

void defineArgs(ArrayRef<std::shared_ptr<const Parameter>> parameters, Definition& definition) {
  Numbering numbering;
  for (const auto& parameter : parameters) {
    for (const Value& size : parameter->sizes) {
      size.walk([&](const Value& part) {
        if (part.is(Kind::Loop)) {
          throw Refusal::invalid(part.range, "a shape is made of symbols, not loops");
        }
        if (part.is(Kind::Symbol) &&
            numbering.symbols.try_emplace(part.name, numbering.symbols.size()).second) {
          definition.symbolNames.push_back(part.name);
        }
      });
    }
  }
  std::vector<Arg> args;
  args.reserve(parameters.size());
  for (const auto& parameter : parameters) {
    args.push_back(argOf(*parameter, numbering, *definition.schema));
  }
  definition.args = {std::move(args), definition.name.range};
}

void defineBody(const Comprehension& comprehension, Definition& definition) {
  Builder(comprehension, definition).build();
}

}  // namespace oplens::spec::python
