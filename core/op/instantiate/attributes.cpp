#include "core/op/instantiate/stages.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::op {
namespace {

Refusal refuse(const Attribute& attribute, std::string message) {
  return {.kind = attribute.kind == Attribute::Kind::Index ? Refusal::Kind::IndexAttribute
                                                           : Refusal::Kind::FunctionAttribute,
          .message = std::move(message),
          .attribute = attribute.name};
}

Refusal refuseUnknownFunction(const Instantiation& state, const Attribute& attribute,
                              StringRef name) {
  std::vector<StringRef> names = scalarFnNames(attribute.fnKind, state.arguments.release);
  if (state.op.ownFunctions) {
    for (const OwnFunction& own : *state.op.ownFunctions) {
      if (own.kind == attribute.fnKind && !llvm::is_contained(names, own.name)) {
        names.emplace_back(own.name);
      }
    }
  }
  const std::string noun = formatted("{0} function", nameOf(attribute.fnKind));
  Refusal refusal = refuse(attribute, unknownName(noun, name, names));
  if (const std::optional<StringRef> near = nearMatch(name, names)) {
    refusal.suggestion = *near;
  } else {
    refusal.message += formatted("; '{0}' may be {1}", attribute.name, quotedList(names));
  }
  return refusal;
}

Verdict resolveFunction(const Instantiation& state, const Attribute& attribute,
                        AttributeValue& value) {
  const AttributeValue* given = state.arguments.findAttribute(attribute.name);
  value.fn = given != nullptr ? given->fn : attribute.defaultFn;
  if (value.fn.empty()) {
    return refuse(attribute, formatted("'{0}' must name a {1} function", attribute.name,
                                       nameOf(attribute.fnKind)));
  }
  // IR spells the case `FLOOR` of an enum as `floor`.
  if (!llvm::is_contained(attribute.ownValues, value.fn)) {
    for (const std::string& declared : attribute.ownValues) {
      if (StringRef(declared).equals_insensitive(value.fn)) value.fn = declared;
    }
  }
  if (given == nullptr || attribute.fnKind == FnKind::Other ||
      state.op.findOwnFunction(value.fn, attribute.fnKind) != nullptr) {
    return std::nullopt;
  }
  const ScalarFn* fn = findScalarFn(value.fn);
  if (fn == nullptr) return refuseUnknownFunction(state, attribute, value.fn);
  if (fn->kind != attribute.fnKind) {
    return refuse(attribute,
                  formatted("'{0}' must name a {1} function, but '{2}' is a {3} function",
                            attribute.name, nameOf(attribute.fnKind), value.fn, nameOf(fn->kind)));
  }
  if (!fn->releases.contains(state.arguments.release)) {
    return refuse(attribute,
                  formatted("{0} has no function '{1}'; it is in {2}",
                            describe(state.arguments.release), value.fn, fn->releases.describe()));
  }
  value.fn = fn->name;
  return std::nullopt;
}

Verdict resolveIndices(const Instantiation& state, const Attribute& attribute,
                       AttributeValue& value) {
  const AttributeValue* given = state.arguments.findAttribute(attribute.name);
  const size_t length = attribute.symbols.size();
  if (given == nullptr) {
    value.indices.assign(attribute.defaultIndices.begin(), attribute.defaultIndices.end());
    if (value.indices.size() == length) return std::nullopt;
    return refuse(attribute, formatted("{0} needs '{1}', with {2}: it has no default in {3}",
                                       state.op.name, attribute.name, counted(length, "value"),
                                       describe(state.arguments.release)));
  }
  value.indices = given->indices;
  if (value.indices.size() != length) {
    return refuse(attribute,
                  formatted("'{0}' of {1} takes {2}, not {3}", attribute.name, state.op.name,
                            counted(length, "value"), value.indices.size()));
  }
  // A step of 0 drops a loop from the input's map, and the op is then no convolution.
  if (llvm::is_contained(value.indices, 0) &&
      has(state.arguments.release, Feature::ConvolutionRefusesZeroSteps) &&
      state.op.hasInterface(kConvolutionInterface)) {
    return refuse(attribute, formatted("'{0}' cannot hold 0", attribute.name));
  }
  return std::nullopt;
}

}  // namespace

Verdict resolveAttributes(const Instantiation& state) {
  state.instance.attributes.resize(state.op.attributes.size());
  for (const Attribute::Kind kind : {Attribute::Kind::Function, Attribute::Kind::Index}) {
    const auto resolve = kind == Attribute::Kind::Function ? resolveFunction : resolveIndices;
    for (auto [attribute, value] :
         llvm::zip_equal(state.op.attributes, state.instance.attributes)) {
      if (attribute.kind != kind) continue;
      value.name = attribute.name;
      if (Verdict refusal = resolve(state, attribute, value)) return refusal;
    }
  }
  return std::nullopt;
}

}  // namespace oplens::op
