// Writes upstream's scalar functions as C++ without restating their rules: it applies each one, as
// `instantiate` does, to a sample of every class of type, and prints the scalar ops that come out.
//
//   emitFn(add, f32, f32) gives arith.addf, so `fn_add` gets
//   if (body.all(isFloat, {x0, x1})) return body.create("arith.addf", x0.getType(), {x0, x1});
#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include "core/spec/generate/writers.h"
#include "core/types/scalar_fn.h"

namespace oplens::spec::codegen {
namespace {

/// Types that the rules treat alike but for their widths, and the generated test for them.
struct TypeClass {
  StringRef test;
  std::vector<ScalarType> samples;
};

std::vector<ScalarType> floatSamples() {
  return {ScalarType::floating(FloatFormat::F16), ScalarType::floating(FloatFormat::BF16),
          ScalarType::f32()};
}

TypeClass complexClass() {
  TypeClass complex{"isComplex", floatSamples()};
  for (ScalarType& sample : complex.samples) sample = ScalarType::complex(sample);
  return complex;
}

std::string valueList(unsigned first, unsigned end) {
  return llvm::join(llvm::map_range(llvm::seq(first, end),
                                    [](unsigned position) { return formatted("x{0}", position); }),
                    ", ");
}

/// What follows an `if`: the instructions after the arguments, of which the last is the result.
std::string statementsOf(const ScalarProgram& program,
                         function_ref<std::string(ScalarType)> spellType) {
  std::vector<std::string> statements;
  for (const auto& [id, step] : llvm::enumerate(program.instructions)) {
    if (step.kind == ScalarInstruction::Kind::Argument) continue;
    std::string value;
    if (step.kind == ScalarInstruction::Kind::Constant) {
      value = formatted("body.constant({0}, {1})", spellType(step.type),
                        llvm::APFloat(*step.type.semantics(), step.bits).convertToDouble());
    } else {
      const auto operands = llvm::map_range(
          step.operands, [](ScalarId operand) { return formatted("x{0}", operand); });
      value = formatted("body.create(\"{0}\", {1}, {{{2}})", infoOf(step.op).name,
                        spellType(step.type), llvm::join(operands, ", "));
    }
    const bool isLast = id + 1 == program.instructions.size();
    statements.push_back((isLast ? "return " : formatted("Value x{0} = ", id)) + value + ";");
  }
  if (statements.size() == 1) return "\n    " + statements.front() + "\n";
  return " {\n    " + llvm::join(statements, "\n    ") + "\n  }\n";
}

std::string arithmeticFunction(const ScalarFn& fn, Release release) {
  const unsigned arity = arityOf(fn.kind);
  // A ternary function takes a condition first. The others are the operands that share a type.
  const unsigned first = fn.kind == FnKind::Ternary ? 1 : 0;
  const TypeClass classes[] = {{"isAny", {ScalarType()}},
                               {"isFloat", floatSamples()},
                               {"isWideInteger", {ScalarType::integer(32)}},
                               {"isBool", {ScalarType::i1()}},
                               {"isIndex", {ScalarType::index()}},
                               complexClass()};
  std::string cases;
  for (const TypeClass& types : classes) {
    ScalarProgram program;
    SmallVector<ScalarId, 3> operands;
    for (unsigned position = 0; position < arity; ++position) {
      operands.push_back(
          program.argument(position, position < first ? ScalarType::i1() : types.samples.back()));
    }
    if (!emitFn(program, fn, operands, release)) continue;
    cases +=
        formatted("  if ({0}body.all({1}, {{{2}}))", first > 0 ? "body.all(isBool, {x0}) && " : "",
                  types.test, valueList(first, arity));
    cases += statementsOf(program, [&](ScalarType) { return formatted("x{0}.getType()", first); });
    if (types.samples.back().isOpaque()) break;
  }
  const auto parameters = llvm::map_range(
      llvm::seq(0U, arity), [](unsigned position) { return formatted("Value x{0}", position); });
  return formatted(
      "\ninline Value fn_{0}(Body &body, {1}) {{\n{2}  return body.refuse(\"{0}\", {{{3}});\n}\n",
      fn.name, llvm::join(parameters, ", "), cases, valueList(0, arity));
}

/// As the generated `stepOf` tells it.
StringRef stepBetween(ScalarType from, ScalarType to) {
  if (from.part() == to.part()) return "SamePart";
  if (from.width() == to.width()) return "SameWidth";
  return from.width() < to.width() ? "Widens" : "Narrows";
}

std::string castCases(const ScalarFn& fn, const TypeClass& from, const TypeClass& to,
                      Release release) {
  std::map<StringRef, std::string> byStep;  // Empty where the cast is refused.
  for (const ScalarType source : from.samples) {
    for (const ScalarType target : to.samples) {
      if (source == target) continue;
      const auto spellType = [&](ScalarType type) -> std::string {
        if (type == target) return "to";
        return type == target.part() ? "partOf(to)" : "partOf(x0.getType())";
      };
      ScalarProgram program;
      const bool isAllowed =
          bool(emitCast(program, fn, program.argument(0, source), target, release));
      byStep[stepBetween(source, target)] = isAllowed ? statementsOf(program, spellType) : "";
    }
  }
  const std::string test = formatted("  if (body.all({0}, x0) && {1}(to)", from.test, to.test);
  const bool ignoresWidth = llvm::all_equal(llvm::make_second_range(byStep));
  std::string cases;
  for (const auto& [step, statements] : byStep) {
    if (statements.empty()) continue;
    if (ignoresWidth) return test + ")" + statements;
    cases += test + formatted(" && stepOf(x0, to) == Step::{0})", step) + statements;
  }
  return cases;
}

std::string castFunction(const ScalarFn& fn, Release release) {
  const TypeClass classes[] = {{"isSignless", {ScalarType::integer(8), ScalarType::integer(32)}},
                               {"isIndex", {ScalarType::index()}},
                               {"isFloat", floatSamples()},
                               complexClass()};
  std::string cases = "  if (body.typeOf(x0) == to)\n    return x0;\n";
  for (const TypeClass& from : classes) {
    for (const TypeClass& to : classes) cases += castCases(fn, from, to, release);
  }
  return formatted(
      "\ninline Value fn_{0}(Body &body, Value x0, Type to) {{\n{1}  return body.refuse(\"{0}\", "
      "x0, to);\n}\n",
      fn.name, cases);
}

}  // namespace

std::string upstreamFunctions(Release release) {
  std::string text;
  // A fork's formulas may use any function, so each is written as in the nearest release that has
  // it.
  for (const ScalarFn& fn : allScalarFns()) {
    const Release rules = fn.releases.contains(release) ? release : fn.releases.oldest();
    text += fn.kind == FnKind::Type ? castFunction(fn, rules) : arithmeticFunction(fn, rules);
  }
  return text;
}

}  // namespace oplens::spec::codegen
