#include "tablegen/ods/cpp_classes.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

#include "core/types/scalar_type.h"
#include "tablegen/ods/cpp_text.h"

namespace oplens::tablegen::ods {
namespace {

struct BuiltinClass {
  StringRef name;
  StringRef tests;  ///< With semicolons between them.
};

constexpr BuiltinClass kBuiltinClasses[] = {
    {"Type", ""},
    {"IntegerType", "integer"},
    {"IndexType", "is(index)"},
    {"FloatType", "float"},
    {"NoneType", "is(none)"},
    {"ComplexType", "complex"},
    {"TupleType", "tuple"},
    {"FunctionType", "function"},
    {"ShapedType", "shaped"},
    {"TensorType", "tensor"},
    {"RankedTensorType", "tensor;ranked"},
    {"UnrankedTensorType", "tensor;not(ranked)"},
    {"BaseMemRefType", "memref"},
    {"MemRefType", "memref;ranked"},
    {"UnrankedMemRefType", "memref;not(ranked)"},
    {"VectorType", "vector"},
    {"FixedVectorType", "vector;not(scalable)"},
    {"ScalableVectorType", "vector;scalable"},

    {"Attribute", ""},
    {"TypedAttr", "unknown"},
    {"UnitAttr", "unit"},
    {"BoolAttr", "number;typed(is(i1))"},
    {"IntegerAttr", "number;not(typed(float))"},
    {"FloatAttr", "number;typed(float)"},
    {"StringAttr", "string"},
    {"TypeAttr", "type"},
    {"ArrayAttr", "array"},
    {"DictionaryAttr", "dictionary"},
    {"SymbolRefAttr", "symbol"},
    {"FlatSymbolRefAttr", "symbol;count(equals(1))"},
    {"AffineMapAttr", "affineMap"},
    {"IntegerSetAttr", "affineSet"},
    {"LocationAttr", "location"},
    {"ElementsAttr", "elements"},
    {"DenseElementsAttr", "dense"},
    {"DenseIntElementsAttr", "dense;typed(element(anyOf(integer, is(index))))"},
    {"DenseFPElementsAttr", "dense;typed(element(float))"},
    {"DenseArrayAttr", "anyOf(denseArray)"},
    {"DenseBoolArrayAttr", "denseArray;typed(is(i1))"},
    {"DenseI8ArrayAttr", "denseArray;typed(is(i8))"},
    {"DenseI16ArrayAttr", "denseArray;typed(is(i16))"},
    {"DenseI32ArrayAttr", "denseArray;typed(is(i32))"},
    {"DenseI64ArrayAttr", "denseArray;typed(is(i64))"},
    {"DenseF32ArrayAttr", "denseArray;typed(is(f32))"},
    {"DenseF64ArrayAttr", "denseArray;typed(is(f64))"},
    {"DenseResourceElementsAttr", "elements;not(dense);unknown"},
    {"DistinctAttr", "unknown"},
    {"FusedLoc", "location;unknown"},
    {"StridedLayoutAttr", "unknown"},
};

std::string withLeadingColons(StringRef name) {
  return name.empty() ? "" : "::" + name.ltrim(':').str();
}

std::optional<Tests> builtinTestsFor(StringRef name) {
  name = name.ltrim(':');
  name.consume_front("mlir::");
  for (const BuiltinClass& known : kBuiltinClasses) {
    if (known.name != name) continue;
    SmallVector<StringRef, 4> tests;
    known.tests.split(tests, ';', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    return Tests(tests.begin(), tests.end());
  }
  const std::string format = name.consume_back("Type") ? floatNamed(name) : "";
  return format.empty() ? std::nullopt : std::optional(Tests{applied("is", {format})});
}

/// From the arguments of `getIntegerType`.
std::string integerNamed(ArrayRef<StringRef> arguments) {
  if (arguments.empty() || !llvm::all_of(arguments[0], llvm::isDigit)) return {};
  if (arguments.size() == 1) return "i" + arguments[0].str();
  if (arguments[1] != "true" && arguments[1] != "false") return {};
  return (arguments[1] == "true" ? "si" : "ui") + arguments[0].str();
}

}  // namespace

std::string floatNamed(StringRef word) {
  std::string name = word.lower();
  if (word == "BFloat16") return "bf16";
  if (word == "FloatTF32") return "tf32";
  if (word.consume_front("Float")) name = "f" + word.str();
  const std::optional<ScalarType> type = ScalarType::parse(name);
  return type && type->isFloat() ? name : "";
}

std::string cppTypeOf(Def def) {
  // A type constraint's field had the second name until LLVM 20.
  return compact(def.optionalText("cppType").value_or(def.text("cppClassName")));
}

CppClasses::CppClasses(ArrayRef<Def> defs, SharedRecords& shared) : shared_(shared) {
  for (const Def def : defs) {
    const StringRef space = def.text("cppNamespace");
    if (def.is("Op")) {
      // The class is what follows the first `_` of the record's name.
      const StringRef afterPrefix = def.name().split('_').second;
      add(space, afterPrefix.empty() || def.name().starts_with("_") ? def.name() : afterPrefix,
          def);
    } else if (def.is("AttrOrTypeDef")) {
      if (dialectOf(def).text("name") != "builtin") add("", cppTypeOf(def), def);
    } else if (def.is("EnumInfo") || def.is("EnumAttrInfo")) {
      add(space, def.text("className"), def);
      if (def.flag("genSpecializedAttr")) add(space, def.text("specializedAttrClassName"), def);
    } else if (def.is("Interface") && !def.record()->isAnonymous()) {
      add(space, def.text("cppInterfaceName"), def);
    }
  }
}

void CppClasses::add(StringRef space, StringRef name, Def def) {
  byLastName_[unqualified(name)].push_back(
      {withLeadingColons(space) + withLeadingColons(name), def});
}

Def CppClasses::find(StringRef name, Def dialect) const {
  const auto candidates = byLastName_.find(unqualified(name));
  if (candidates == byLastName_.end()) return {};
  const std::string written = withLeadingColons(name);
  const std::string own = withLeadingColons(dialect.text("cppNamespace")) + written;
  SmallVector<Def, 2> matches;
  for (const Class& each : candidates->second) {
    if (each.qualifiedName == own) return each.def;
    // A record's namespace may itself be relative to `mlir`.
    if (each.qualifiedName.ends_with(written) || "::mlir" + each.qualifiedName == written) {
      matches.push_back(each.def);
    }
  }
  return matches.size() == 1 ? matches.front() : Def();
}

std::optional<Tests> CppClasses::testsFor(StringRef name, Def dialect) const {
  std::optional<Tests> builtin = builtinTestsFor(name);
  const Def def = find(name, dialect);
  if (!def || (builtin && (name.contains("mlir::") || def.is("Interface")))) return builtin;
  // An unqualified name that could be either, or an interface, which anyone can attach.
  if (builtin || def.is("Interface")) return Tests{kUnknown};
  if (!def.is("AttrOrTypeDef"))
    return def.is("Op") ? std::nullopt : std::optional(Tests{shared_.enumeration(def)});
  const std::string term = nameInIr(def);
  if (term.empty()) return std::nullopt;
  return Tests{applied(def.is("TypeDef") ? "dialectType" : "dialectAttribute", {term})};
}

std::string CppClasses::opNamed(StringRef name, Def dialect) const {
  if (const Def def = find(name, dialect)) return def.is("Op") ? nameInIr(def) : "";
  // These two are often named by files that do not include them.
  name = name.ltrim(':');
  name.consume_front("mlir::");
  if (name == "ModuleOp") return "builtin.module";
  return name == "func::FuncOp" ? "func.func" : "";
}

std::string CppClasses::onlyTypeOf(StringRef className) const {
  const Tests tests = testsFor(className).value_or(Tests());
  if (StringRef exact = findTest(tests, "is"); exact.consume_front("is(")) {
    return exact.drop_back().str();
  }
  const Def def = find(className);
  const auto hasDefault = [](const DagArgument& parameter) {
    return !parameter.def.text("defaultValue").empty();
  };
  if (findTest(tests, "dialectType").empty()) return {};
  return llvm::all_of(def.arguments("parameters"), hasDefault) ? "!" + nameInIr(def) : "";
}

std::string CppClasses::typeBuiltBy(StringRef code) const {
  const std::string whole = compact(code);
  StringRef rest = StringRef(whole).rtrim(';');
  const bool isMethod = rest.consume_front("$_builder.");
  const std::optional<Call> call = takeCall(rest);
  if (!call || !rest.empty()) return {};
  const auto arguments = splitOutsideBrackets(call->arguments, ",");
  StringRef name = call->name;
  if (isMethod) {
    if (name == "getIntegerType") return integerNamed(arguments);
    if (!arguments.empty() || !name.consume_front("get") || !name.consume_back("Type")) return {};
    if (name.empty()) return onlyTypeOf(call->type);
    if (name == "None" || ScalarType::parse(name.lower())) return name.lower();
    return floatNamed(name);
  }
  if (!name.consume_back("::get") || arguments.empty()) return {};
  if (call->arguments == "$_builder.getContext()") return onlyTypeOf(name);
  const std::string element = typeBuiltBy(arguments.back());
  if (element.empty()) return {};
  if (unqualified(name) == "ComplexType") return "complex<" + element + ">";
  StringRef first = arguments.front();
  std::string shape = takeBracketed(first, '{').value_or(first).str();
  std::ranges::replace(shape, ',', 'x');
  const bool isPlain = !shape.empty() && shape.find_first_not_of("0123456789x") == StringRef::npos;
  if (unqualified(name) != "VectorType" || arguments.size() != 2 || !isPlain) return {};
  return formatted("vector<{0}x{1}>", shape, element);
}

}  // namespace oplens::tablegen::ods
