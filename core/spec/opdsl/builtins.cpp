#include "core/spec/opdsl/builtins.h"

#include <cmath>
#include <limits>
#include <memory>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "core/source/text.h"
#include "core/spec/opdsl/operators.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Kind = Value::Kind;

/// The kind of `UnaryFn`, `UnaryFnType` or `UnaryFnAttrDef`, given that suffix.
std::optional<FnKind> kindNamed(StringRef name, StringRef suffix) {
  if (!name.consume_back(suffix)) return std::nullopt;
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    if (name == namespaceOf(kind)) return kind;
  }
  return std::nullopt;
}

/// What a constructor such as `DimDef("m")` makes of a name.
std::optional<Kind> kindMadeBy(StringRef constructor) {
  return llvm::StringSwitch<std::optional<Kind>>(constructor)
      .Case("SymbolDef", Kind::Symbol)
      .Case("DimDef", Kind::Loop)
      .Case("TypeVar", Kind::TypeVar)
      .Case("OpInterfaceDef", Kind::Interface)
      .Case("OpDefinitionDef", Kind::Flag)
      .Default(std::nullopt);
}

/// Under its newest name. A name that oplens does not know is left for the checks to judge.
Value functionNamed(StringRef name, std::optional<FnKind> kind, Range range) {
  const ScalarFn* known = findScalarFn(name);
  Value function = Value::named(Kind::Function, known ? StringRef(known->name) : name, range);
  function.fnKind = known && !kind ? known->kind : kind;
  return function;
}

Value declare(Parameter parameter) {
  Kind kind = Kind::Declared;
  if (parameter.kind == ArgKind::Scalar) kind = Kind::Scalar;
  if (parameter.kind == ArgKind::FnAttribute) kind = Kind::Function;
  Value value = Value::named(kind, "", parameter.range);
  if (kind == Kind::Function) value.fnKind = parameter.defaultValue->fnKind;
  value.parameter = std::make_shared<const Parameter>(std::move(parameter));
  return value;
}

Value expectTypeVar(const Value& value) {
  return expect(value, Kind::TypeVar, "a type variable such as T");
}

/// For a function whose other arguments are gathered by `*args`.
std::vector<std::optional<Value>> bindKeywords(const Call& call, ArrayRef<StringRef> names) {
  return bindArguments({.range = call.range, .keywords = call.keywords}, names, 0);
}

Value declareTensor(const Call& call) {
  const auto keywords = bindKeywords(call, {"type_var", "index_dims", "output"});
  ArrayRef<Value> positional = call.positional;
  if (positional.empty() == !keywords[0]) {
    throw Refusal::invalid(call.range, "TensorDef takes one type variable, then the shape");
  }
  Parameter tensor{.range = call.range,
                   .typeVar = expectTypeVar(keywords[0] ? *keywords[0] : positional.front())};
  if (!keywords[0]) positional = positional.drop_front();
  for (const Value& size : positional) tensor.sizes.push_back(expectIndex(size));
  if (const auto& dims = keywords[1]; dims && !dims->is(Kind::None)) {
    for (const Value& dim : expectItems(*dims)) expect(dim, Kind::Loop, "a loop such as D.k");
    if (!dims->parts().empty()) tensor.indexDims = dims;
  }
  if (keywords[2] && expect(*keywords[2], Kind::Integer, "True or False").integer != 0) {
    tensor.kind = ArgKind::Output;
  }
  return declare(std::move(tensor));
}

Value declareIndexAttribute(const Call& call) {
  Parameter attribute{.range = call.range,
                      .kind = ArgKind::IndexAttribute,
                      .defaultValue = bindKeywords(call, {"default"})[0]};
  for (const Value& symbol : call.positional) {
    attribute.sizes.push_back(expect(symbol, Kind::Symbol, "a symbol such as S.SH"));
  }
  if (attribute.defaultValue) {
    for (const Value& item : expectItems(*attribute.defaultValue)) {
      expect(item, Kind::Integer, "an integer");
    }
  }
  return declare(std::move(attribute));
}

Value declareFunctionAttribute(FnKind kind, const Call& call) {
  const Value function = *bindArguments(call, {"default"}, 1)[0];
  if (!function.is(Kind::Function) || function.parameter || function.fnKind != kind) {
    throw Refusal::invalid(function.range, "the default must be one of " + namespaceOf(kind));
  }
  return declare({.range = call.range, .kind = ArgKind::FnAttribute, .defaultValue = function});
}

Value makeConstant(const Value& number, Range range) {
  constexpr unsigned kWidth = 64;
  const ScalarConstant constant =
      number.is(Kind::Float)
          ? ScalarConstant::ofDouble(number.real, ScalarType::f64())
          : ScalarConstant{ScalarType::integer(kWidth),
                           llvm::APInt(kWidth, expect(number, Kind::Integer, "a number").integer,
                                       /*isSigned=*/true)};
  Value value = Value::named(Kind::Constant, constant.str(), number.range);
  value.range = range;
  return value;
}

/// Python's `float`, which is the only way to write an infinity.
Value makeFloat(Value value) {
  if (value.is(Kind::Integer)) {
    value.real = static_cast<double>(value.integer);
  } else if (!value.is(Kind::Float) &&
             (!value.is(Kind::String) ||
              !llvm::to_float(StringRef(value.name).trim(), value.real))) {
    throw Refusal::notStatic(value.range, "this is not plainly a number");
  }
  value.kind = Kind::Float;
  return value;
}

Value callWithOneArgument(StringRef name, const Call& call) {
  const StringRef keyword = llvm::StringSwitch<StringRef>(name)
                                .Case("ScalarDef", "type_var")
                                .Case("index", "dim")
                                .Case("const", "value")
                                .Case("ReduceFnType", "binary_fn")
                                .Default("name");
  Value argument = *bindArguments(call, {keyword}, 1)[0];
  if (name == "const") return makeConstant(argument, call.range);
  if (name == "float") return makeFloat(argument);
  if (name == "ScalarDef") {
    return declare(
        {.range = call.range, .kind = ArgKind::Scalar, .typeVar = expectTypeVar(argument)});
  }
  if (name == "index") {
    return Value::named(Kind::LoopIndex, "", call.range)
        .with({expect(argument, Kind::Loop, "a loop such as D.m")});
  }
  if (name == "coerce_from") {
    if (argument.is(Kind::Integer)) argument.kind = Kind::IndexConstant;
    return expectIndex(argument);
  }
  if (name == "ReduceFnType") {
    expect(argument, Kind::Function, "one of BinaryFn");
    argument.kind = Kind::Reducer;
    return argument;
  }
  const std::string text = expect(argument, Kind::String, "a string").name;
  if (const std::optional<Kind> kind = kindMadeBy(name)) {
    return Value::named(*kind, text, argument.range);
  }
  return functionNamed(text, kindNamed(name, "Type"), argument.range);
}

Value callBuiltin(StringRef name, const Call& call) {
  if (name == "TensorDef") return declareTensor(call);
  if (name == "IndexAttrDef" || name == "AttributeDef") return declareIndexAttribute(call);
  if (const auto kind = kindNamed(name, "AttrDef")) return declareFunctionAttribute(*kind, call);
  if (name == "domain" || name == "implements" || name == "defines" || name == kDecorator) {
    throw Refusal::notStatic(call.range, formatted("'{0}' is used as a value", name));
  }
  return callWithOneArgument(name, call);
}

Value callFunction(Value function, const Call& call) {
  std::vector<Value> arguments = call.positional;
  if (!call.keywords.empty()) {
    throw Refusal::notStatic(call.keywords[0].second.range, "an operand is passed by keyword");
  }
  if (!function.fnKind) function.fnKind = arguments.size() == 1 ? FnKind::Unary : FnKind::Binary;
  const bool converts = function.fnKind == FnKind::Type;
  if (converts && arguments.empty()) {
    throw Refusal::invalid(call.range, "a conversion takes a type variable and a value");
  }
  if (converts) expectTypeVar(arguments.front());
  for (const Value& operand : llvm::drop_begin(arguments, converts ? 1 : 0)) {
    expectBodyExpression(operand);
  }
  function.kind = Kind::Apply;
  function.range = call.range;
  return function.with(std::move(arguments));
}

Value callReducer(const Value& reducer, const Call& call) {
  if (!reducer.hasParts()) {
    // Until LLVM 14 the loops stood in round brackets.
    return applySubscript(
        reducer, Value::named(Kind::Sequence, "", call.range).with(call.positional), call.range);
  }
  return Value::named(Kind::Reduction, "", call.range)
      .with({reducer, expectBodyExpression(*bindArguments(call, {"value"}, 1)[0])});
}

}  // namespace

std::vector<std::optional<Value>> bindArguments(const Call& call, ArrayRef<StringRef> names,
                                                size_t required) {
  if (call.positional.size() > names.size()) {
    throw Refusal::invalid(call.positional[names.size()].range,
                           "this call takes only " + counted(names.size(), "argument"));
  }
  std::vector<std::optional<Value>> bound(call.positional.begin(), call.positional.end());
  bound.resize(names.size());
  for (const auto& [keyword, value] : call.keywords) {
    const size_t position = llvm::find(names, keyword) - names.begin();
    if (position == names.size()) {
      throw Refusal::invalid(value.range, unknownName("argument", keyword, names));
    }
    if (bound[position]) {
      throw Refusal::invalid(value.range, formatted("'{0}' is given twice", keyword));
    }
    bound[position] = value;
  }
  for (size_t position = 0; position < required; ++position) {
    if (bound[position]) continue;
    throw Refusal::invalid(call.range, formatted("this call lacks its '{0}'", names[position]));
  }
  return bound;
}

std::string namespaceOf(FnKind kind) {
  const StringRef name = nameOf(kind);
  return llvm::toUpper(name.front()) + name.drop_front().str() + "Fn";
}

std::optional<Value> findBuiltin(StringRef name, Range range) {
  for (const Marker& marker : kMarkers) {
    if (name == marker.python) return Value::named(marker.kind, marker.yaml, range);
  }
  if (name == "cast" || name == "cast_unsigned") return functionNamed(name, FnKind::Type, range);
  std::optional<Kind> kind =
      llvm::StringSwitch<std::optional<Kind>>(name)
          .Cases("T", "U", "V", "I32", "I64", "F32", "F64", Kind::TypeVar)
          .Cases("S", "D", "TV", "ReduceFn", "ArithFn", "PrimFn", "AffineExprDef", Kind::Namespace)
          .Cases("TensorDef", "ScalarDef", "IndexAttrDef", "AttributeDef", Kind::Builtin)
          .Cases("const", "index", "float", "ReduceFnType", Kind::Builtin)
          .Cases("domain", "implements", "defines", kDecorator, Kind::Builtin)
          .Default(std::nullopt);
  if (kindNamed(name, "")) kind = Kind::Namespace;
  if (kindNamed(name, "Type") || kindNamed(name, "AttrDef") || kindMadeBy(name)) {
    kind = Kind::Builtin;
  }
  return kind ? std::optional(Value::named(*kind, name, range)) : std::nullopt;
}

Value memberOf(const Value& base, StringRef name, Range nameRange) {
  if (base.is(Kind::Module)) {
    if (std::optional<Value> builtin = findBuiltin(name, nameRange)) return *builtin;
    if (llvm::is_contained({"dialects", "linalg", "opdsl", "lang", "dsl"}, name)) return base;
  }
  const StringRef space = base.is(Kind::Namespace) ? StringRef(base.name) : "";
  if (space == "S") return Value::named(Kind::Symbol, name, nameRange);
  if (space == "D") return Value::named(Kind::Loop, name, nameRange);
  if (space == "TV") return Value::named(Kind::TypeVar, name, nameRange);
  if (space == "AffineExprDef" && name == "coerce_from") {
    return Value::named(Kind::Builtin, name, nameRange);
  }
  if (!space.ends_with("Fn")) {
    throw Refusal::notStatic(nameRange, formatted("'.{0}' is not OpDSL", name));
  }
  if (space != "ReduceFn") return functionNamed(name, kindNamed(space, ""), nameRange);
  Value reducer = functionNamed(name, FnKind::Binary, nameRange);
  reducer.kind = Kind::Reducer;
  return reducer;
}

Value applyCall(const Value& callee, const Call& call) {
  if (callee.is(Kind::Builtin)) return callBuiltin(callee.name, call);
  if (callee.is(Kind::Function)) return callFunction(callee, call);
  if (callee.is(Kind::Reducer)) return callReducer(callee, call);
  throw Refusal::invalid(callee.range, formatted("{0} cannot be called", callee.noun()));
}

}  // namespace oplens::spec::python
