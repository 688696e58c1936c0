#include "tablegen/ods/constraints.h"

#include <llvm/ADT/StringExtras.h>

#include "tablegen/ods/cpp_text.h"

namespace oplens::tablegen::ods {
namespace {

bool decidesReading(StringRef test) {
  return llvm::is_contained({"unit", "number", "string", "symbolName", "symbol", "type",
                             "denseArray", "typed", "enum", "dialectAttribute", "dialectType"},
                            test.split('(').first);
}

/// Adds tests that must hold but must not change how a format reads the text. A format looks only
/// at the outermost tests, and takes a lone `unknown` to mean that C++ reads it.
Tests withFurtherTests(Tests reading, const Tests& further) {
  for (const std::string& test : further) {
    if (llvm::is_contained(reading, test)) continue;
    reading.push_back(decidesReading(test) ? applied("anyOf", {test}) : test);
  }
  if (reading == Tests{kUnknown}) reading.insert(reading.begin(), "anything");
  return reading;
}

/// Without the wrappers that make it optional, give it a default or confine it.
Def unwrapped(Def def, StringRef field) {
  while (const Def inner = def.def(field)) def = inner;
  return def;
}

/// `T` for `std::optional<T>`, and the like.
bool unwrapTemplate(StringRef& cppType, ArrayRef<StringRef> templates) {
  const auto [name, rest] = cppType.split('<');
  if (rest.empty() || !llvm::is_contained(templates, unqualified(name))) return false;
  cppType = rest.drop_back();
  // A vector may also name how many elements it holds in place.
  if (const auto [element, size] = cppType.rsplit(','); llvm::all_of(size, llvm::isDigit)) {
    cppType = element;
  }
  return true;
}

bool isNumberType(StringRef cppType) {
  StringRef name = unqualified(cppType);
  name.consume_front("unsigned");
  name.consume_front("u");
  return (name.starts_with("int") && name.ends_with("_t")) ||
         llvm::is_contained(
             {"", "int", "long", "short", "size_t", "bool", "float", "double", "APInt"}, name);
}

bool isStringType(StringRef cppType) {
  return llvm::is_contained({"string", "StringRef"}, unqualified(cppType));
}

/// The text that stands for a parameter's default; "?" if unknown, and empty if it is null.
std::string defaultTextOf(StringRef code, StringRef cppType, Def enumeration) {
  const bool isValueInitialized = code.ends_with("()") && code.count('(') == 1;
  if (enumeration) {
    for (const Def each : enumeration.defs("enumerants")) {
      if (isValueInitialized ? each.number("value") == 0
                             : each.text("symbol") == unqualified(code)) {
        return each.text("str").str();
      }
    }
    return "?";
  }
  if (isValueInitialized && isNumberType(cppType)) return cppType == "bool" ? "false" : "0";
  if (isValueInitialized || code == "nullptr") return isStringType(cppType) ? "\"\"" : "";
  int64_t number = 0;
  return code == "true" || code == "false" || !code.getAsInteger(10, number) ? code.str() : "?";
}

}  // namespace

Def namedEnumOf(Def property) {
  const Def base = unwrapped(property, "baseProperty");
  return base.text("mnemonic").empty() || base.text("parser") != property.text("parser") ? Def()
                                                                                         : base;
}

std::string Constraints::ofValues(Def constraint) {
  const StringRef arity = constraint.is("VariadicOfVariadic") ? "**"
                          : constraint.is("Variadic")         ? "*"
                          : constraint.is("Optional")         ? "?"
                                                              : "";
  const Def type = arity.empty() ? constraint : constraint.def("baseType");
  std::string& name = ofTypes_[type.record()];
  if (name.empty()) {
    Tests tests = predicates_.testsOf(type.def("predicate"));
    const Tests ofClass = classes_.testsFor(cppTypeOf(type)).value_or(Tests());
    if (!findTest(ofClass, "dialectType").empty()) addTests(tests, ofClass);
    const std::string built = classes_.typeBuiltBy(type.text("builderCall"));
    if (!built.empty() && findTest(tests, "is").empty()) {
      tests.push_back(appliedToText("built", built));
    }
    const bool isBare = type.text("summary").trim().empty() && type.is("TypeDef");
    name = shared_.constraint(tests, isBare ? "!" + nameInIr(type) : type.text("summary").str());
  }
  return formatted("{0}: {1}", arity, name);
}

Tests Constraints::testsOfAttribute(Def attribute, Def dialect) {
  const Def base = unwrapped(attribute, "baseAttr");
  const std::string valueType =
      classes_.typeBuiltBy(attribute.def("valueType").text("builderCall"));
  const std::string ofValueType = applied("typed", {appliedToText("is", valueType)});
  if (base.is("EnumAttrInfo")) {
    return withFurtherTests({shared_.enumeration(base)},
                            valueType.empty() ? Tests() : Tests{ofValueType});
  }
  const std::string storage = compact(attribute.text("storageType"));
  const std::optional<Tests> ofStorage =
      storage.empty() ? Tests() : classes_.testsFor(storage, dialect);
  // A class that is written by hand may have a parser of its own.
  if (!ofStorage) return {kUnknown};

  const Tests& predicate = predicates_.testsOf(attribute.def("predicate"));
  Tests reading;
  for (const std::string& test : *ofStorage) {
    if (decidesReading(test) && !test.starts_with("enum(")) reading.push_back(test);
  }
  if (base.name() == "SymbolNameAttr") reading = {"symbolName"};
  if (!findTest(reading, "number").empty() && !valueType.empty()) {
    const bool isTested = llvm::is_contained(predicate, ofValueType);
    reading = {"number",
               isTested ? ofValueType : applied("typed", {appliedToText("built", valueType)})};
  }
  return withFurtherTests(std::move(reading), predicate);
}

std::string Constraints::ofAttribute(Def attribute, Def dialect) {
  const bool isOptional = attribute.flag("isOptional") || !attribute.text("defaultValue").empty();
  const Def base = unwrapped(attribute, "baseAttr");
  const bool isBare = attribute.text("summary").trim().empty() && base.is("AttrDef");
  return formatted(
      "{0}: {1}", isOptional ? "?" : "",
      shared_.constraint(testsOfAttribute(attribute, dialect),
                         isBare ? "#" + nameInIr(base) : attribute.text("summary").str()));
}

std::string Constraints::ofProperty(Def property) {
  const Def base = unwrapped(property, "baseProperty");
  const std::string storage = compact(property.text("storageType"));
  Tests tests{kUnknown};
  if (base.text("summary") == "unit property") {
    tests = {"unit"};
  } else if (base.is("EnumProp") && base.text("parser") == property.text("parser")) {
    tests = {shared_.enumeration(base.def("enum"))};
  } else if (base.is("IntProp") && storage == compact(base.text("storageType"))) {
    tests = {"number", storage == "bool" ? "typed(built(i1))" : "typed(built(i64))"};
  } else if (storage == "std::string" && property.text("parser").contains("FieldParser")) {
    tests = {"string"};
  }
  // MLIR gives a property that is left out the default value of its C++ type.
  return "?: " + shared_.constraint(tests, property.text("summary"));
}

Tests Constraints::testsOfStorage(StringRef cppType, Def dialect) {
  if (isNumberType(cppType)) return {"number"};
  if (isStringType(cppType)) return {"string"};
  const std::optional<Tests> tests = classes_.testsFor(cppType, dialect);
  if (!tests) return {kUnknown};
  if (!findTest(*tests, "dialectType").empty()) return *tests;
  const Def def = classes_.find(cppType, dialect);
  if (def.is("TypeInterface") || (!def && cppType.ends_with("Type"))) {
    Tests ofType{"type"};
    if (!tests->empty()) ofType.push_back(applied("holding", *tests));
    return ofType;
  }
  // An attribute that holds a number or an enum is written in full: `4 : i32`.
  const bool holdsEnum = !findTest(*tests, "enum").empty() && cppType.ends_with("Attr") &&
                         unqualified(cppType) != def.text("className");
  const bool isInFull = holdsEnum || !findTest(*tests, "number").empty();
  return withFurtherTests(isInFull ? Tests() : *tests, *tests);
}

std::string Constraints::ofParameter(const DagArgument& parameter, Def dialect) {
  const Def def = parameter.def;
  const std::string whole = compact(
      !def ? parameter.text : def.optionalText("cppStorageType").value_or(def.text("storageType")));
  const std::string named = whole.empty() ? cppTypeOf(def) : whole;
  StringRef cppType = named;
  const bool isList = unwrapTemplate(cppType, {"ArrayRef", "SmallVector", "vector"});
  const bool mayBeAbsent = !isList && unwrapTemplate(cppType, {"optional", "Optional"});
  const bool hasOwnParser = !def.text("parser").empty() && !def.is("EnumParameter");
  const Tests tests =
      hasOwnParser || cppType.empty() ? Tests{kUnknown} : testsOfStorage(cppType, dialect);

  const std::string code = compact(def.text("defaultValue"));
  const StringRef arity = isList && !hasOwnParser ? "*" : code.empty() && !mayBeAbsent ? "" : "?";
  std::string item = formatted("{0}: {1}", arity, shared_.constraint(tests, def.text("summary")));
  if (code.empty()) return item;
  const bool isEmptyByDefault =
      (isList || mayBeAbsent) && (code.ends_with(">()") || code.ends_with("nullopt"));
  const Def enumeration = findTest(tests, "enum").empty() ? Def() : classes_.find(cppType, dialect);
  const std::string text = isEmptyByDefault ? "" : defaultTextOf(code, cppType, enumeration);
  return text.empty() ? item : item + " " + appliedToText("default", text);
}

}  // namespace oplens::tablegen::ods
