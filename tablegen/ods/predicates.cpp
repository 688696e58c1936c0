#include "tablegen/ods/predicates.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "tablegen/ods/cpp_text.h"

namespace oplens::tablegen::ods {
namespace {

Tests undecided() { return {kUnknown}; }

/// For a test such as `element`, which only passes something else on to the inner tests.
Tests through(StringRef name, const Tests& inner) {
  return inner.empty() || inner == undecided() ? inner : Tests{applied(name, inner)};
}

Tests negated(const Tests& inner) {
  return inner == undecided() ? inner : Tests{applied("not", inner)};
}

/// For `>=2` and the like.
Tests ofComparison(StringRef code) {
  const StringRef sign = code.take_while([](char c) { return StringRef("<>=!").contains(c); });
  int32_t bound = 0;
  if (code.drop_front(sign.size()).getAsInteger(10, bound)) return undecided();
  const auto test = [&](StringRef name, int64_t added) {
    return Tests{applied(name, {std::to_string(bound + added)})};
  };
  if (sign == "==") return test("equals", 0);
  if (sign == "!=") return negated(test("equals", 0));
  if (sign == ">=" || sign == ">") return test("atLeast", sign == ">" ? 1 : 0);
  if (sign == "<=" || sign == "<") return test("atMost", sign == "<" ? -1 : 0);
  return undecided();
}

/// For `==ArrayRef<int64_t>({2,4})`.
Tests ofShapeComparison(StringRef code) {
  if (!code.consume_front("==")) return undecided();
  const std::optional<Call> call = takeCall(code);
  if (!call || !code.empty() || unqualified(call->name) != "ArrayRef") return undecided();
  std::string shape = call->arguments.trim("{}").str();
  if (shape.find_first_not_of("0123456789,") != std::string::npos) return undecided();
  std::ranges::replace(shape, ',', 'x');
  return {appliedToText("shape", shape)};
}

/// For a method that answers yes or no.
Tests ofQuestion(const Call& call) {
  const auto integer = [&](StringRef test, StringRef prefix) -> Tests {
    if (call.arguments.empty()) return {test.str()};
    if (!llvm::all_of(call.arguments, llvm::isDigit)) return undecided();
    if (prefix.empty()) return {"integer", formatted("width(equals({0}))", call.arguments)};
    return {formatted("is({0}{1})", prefix, call.arguments)};
  };
  StringRef name = call.name;
  if (name == "isInteger") return integer("integer", "");
  if (name == "isSignlessInteger") return integer("signless", "i");
  if (name == "isSignedInteger") return integer("signed", "si");
  if (name == "isUnsignedInteger") return integer("unsigned", "ui");
  if (!call.arguments.empty()) return undecided();
  if (name == "hasTrait" && unqualified(call.type) == "ValueSemantics") {
    return {"anyOf(tensor, vector, all(shaped, not(memref)))"};
  }
  const StringRef test =
      llvm::StringSwitch<StringRef>(name)
          .Case("isIndex", "is(index)")
          .Case("isFloat", "float")
          .Case("isSignless", "signless")
          .Case("isSigned", "signed")
          .Case("isUnsigned", "unsigned")
          .Case("isIntOrIndex", "anyOf(integer, is(index))")
          .Case("isIntOrFloat", "anyOf(integer, float)")
          .Case("isIntOrIndexOrFloat", "anyOf(integer, is(index), float)")
          .Case("isSignlessIntOrIndex", "anyOf(signless, is(index))")
          .Case("isSignlessIntOrFloat", "anyOf(signless, float)")
          .Case("isSignlessIntOrIndexOrFloat", "anyOf(signless, is(index), float)")
          .Case("hasRank", "ranked")
          .Case("hasStaticShape", "static")
          .Case("isStrided", "strided")
          .Case("isScalable", "scalable")
          .Case("isNegative", "atMost(-1)")
          .Case("isStrictlyPositive", "atLeast(1)")
          .Case("isPowerOf2", "powerOfTwo")
          .Default("");
  if (!test.empty()) return {test.str()};
  const std::string format = name.consume_front("is") ? floatNamed(name) : "";
  return format.empty() ? undecided() : Tests{applied("is", {format})};
}

/// For `all_of(cast<T>($_self).getShape(), [](auto v) { return v > 0; })`.
Tests ofEachNumber(const Call& call) {
  const auto arguments = splitOutsideBrackets(call.arguments, ",");
  if (arguments.size() != 2) return undecided();
  const std::string list = asMethodCalls(arguments[0]);
  StringRef comparison = arguments[1].split("(autov){returnv").second;
  if (!list.starts_with("$_self.cast<") || llvm::count(list, '.') != 2 ||
      !comparison.consume_back(";}")) {
    return undecided();
  }
  if (list.ends_with(".getShape()")) return through("sizes", ofComparison(comparison));
  return list.ends_with(".asArrayRef()") ? through("value", ofComparison(comparison)) : undecided();
}

}  // namespace

const Tests& Predicates::testsOf(Def predicate) {
  const auto found = known_.find(predicate.record());
  if (found != known_.end()) return found->second;
  return known_.emplace(predicate.record(), translate(predicate)).first->second;
}

Tests Predicates::translate(Def predicate) {
  if (!predicate) return {};
  if (predicate.is("CPred")) return ofExpression(compact(predicate.text("predExpr")));
  if (predicate.is("Concat")) return ofLambda(predicate);
  std::vector<Tests> parts;
  for (const Def child : predicate.defs("children")) parts.push_back(testsOf(child));
  if (predicate.is("Or")) return anyOf(parts);
  Tests all;
  for (const Tests& part : parts) addTests(all, part);
  if (predicate.is("And")) return all;
  if (predicate.is("Neg")) return negated(all);
  if (predicate.text("pattern") != "$_self") return undecided();
  return ofSelf(compact(predicate.text("replacement")), &all);
}

/// ODS tests the parts of something with a lambda: text, a predicate about its parameter, text.
Tests Predicates::ofLambda(Def concatenation) {
  const std::vector<Def> children = concatenation.defs("children");
  if (children.size() != 1 || children[0].text("pattern") != "$_self") return undecided();
  const std::vector<Def> body = children[0].defs("children");
  if (body.size() != 1) return undecided();
  const Tests& inner = testsOf(body[0]);
  const std::string parameter = compact(children[0].text("replacement"));
  const std::string before = compact(concatenation.text("prefix"));
  const std::string after = compact(concatenation.text("suffix"));

  if (StringRef argument = after; before.starts_with("[") &&
                                  before.ends_with(parameter + "){return") &&
                                  argument.consume_front(";}(") && argument.consume_back(")")) {
    return ofSelf(argument, &inner);
  }
  if (!before.ends_with(formatted("{0}){{return{0}&&(", parameter)) || after != ");})") {
    return undecided();
  }
  const std::string list =
      asMethodCalls(StringRef(before).split("all_of(").second.split(",[").first);
  const auto [className, rest] = StringRef(list).split("$_self.cast<").second.split(">()");
  if (unqualified(className) == "ArrayAttr" && rest.empty()) return {applied("array", inner)};
  if (unqualified(className) == "TupleType" && rest == ".getTypes()") {
    return {applied("tuple", inner)};
  }
  return undecided();
}

Tests Predicates::ofExpression(StringRef code) const {
  if (splitOutsideBrackets(code, "?").size() != 1) return undecided();
  if (const auto choices = splitOutsideBrackets(code, "||"); choices.size() > 1) {
    std::vector<Tests> parts;
    for (const StringRef choice : choices) parts.push_back(ofExpression(choice));
    return anyOf(parts);
  }
  if (const auto parts = splitOutsideBrackets(code, "&&"); parts.size() > 1) {
    Tests all;
    for (const StringRef part : parts) addTests(all, ofExpression(part));
    return all;
  }
  if (code == "true") return {};
  if (code.consume_front("!")) return negated(ofExpression(code));
  StringRef rest = code;
  if (const std::optional<Call> call = takeCall(rest); call && rest.empty()) {
    if (call->name.empty()) return ofExpression(call->arguments);
    if (unqualified(call->name) == "all_of") return ofEachNumber(*call);
  }
  return ofSelf(code, nullptr);
}

Tests Predicates::ofSelf(StringRef code, const Tests* ofResult) const {
  const std::string text = asMethodCalls(code);
  StringRef calls = text;
  return calls.consume_front("$_self") ? ofCalls(calls, "", ofResult) : undecided();
}

Tests Predicates::ofCalls(StringRef calls, StringRef castClass, const Tests* ofResult) const {
  if (calls.empty()) return ofResult != nullptr ? *ofResult : undecided();
  const std::optional<Call> call = calls.consume_front(".") ? takeCall(calls) : std::nullopt;
  if (!call) return undecided();
  const StringRef name = call->name;
  const auto rest = [&] { return ofCalls(calls, "", ofResult); };

  if (name == "cast" || name == "dyn_cast") {
    // The methods of a dialect's class may mean anything.
    const Tests tests = classes_.testsFor(call->type).value_or(undecided());
    if (tests == undecided() || StringRef(llvm::join(tests, "")).starts_with("dialect")) {
      return undecided();
    }
    return ofCalls(calls, unqualified(call->type), ofResult);
  }
  if (name == "getElementType" || name == "getElementTypeOrSelf") {
    return through(castClass == "ComplexType" ? "complex" : "element", rest());
  }
  if (name == "getType") return through("typed", rest());
  if (name == "getValue" && castClass == "TypeAttr") return through("holding", rest());
  if (name == "getValue" && castClass == "IntegerAttr") return through("value", rest());
  if (ofResult != nullptr) return undecided();

  if (name == "getRank") return through("rank", ofComparison(calls));
  if (name == "getNumElements" || name == "size") return through("count", ofComparison(calls));
  if (name == "getInt") return through("value", ofComparison(calls));
  if (name == "getWidth" || name == "getIntOrFloatBitWidth") {
    return through("width", ofComparison(calls));
  }
  if (name == "getShape") return ofShapeComparison(calls);
  if (!calls.empty()) return undecided();
  return name.starts_with("isa") ? ofClasses(call->type) : ofQuestion(*call);
}

Tests Predicates::ofClasses(StringRef names) const {
  std::vector<Tests> choices;
  for (const StringRef name : llvm::split(names, ',')) {
    choices.push_back(classes_.testsFor(name).value_or(undecided()));
  }
  return anyOf(choices);
}

}  // namespace oplens::tablegen::ods
