// Compares each built-in op with the `linalg.generic` that mlir-opt makes of it, and each refusal
// with mlir-opt's. OPLENS_MLIR_OPT names the mlir-opt of another release than 22.

#include <cstdlib>
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "core/affine/affine_parser.h"
#include "core/op/library.h"
#include "tests/core/op/support.h"
#include "tests/core/op/upstream_cases.h"
#include "tests/support/project.h"

namespace oplens::op::test {
namespace {

using oplens::test::Finished;
using oplens::test::runProgram;

constexpr llvm::StringLiteral kRefused = "refused";

StringRef between(StringRef text, StringRef opener, StringRef closer) {
  return text.split(opener).second.split(closer).first;
}

/// A value of a body as a tree, so that the order of the instructions does not matter. It undoes
/// what mlir-opt's folder does: convert constants, and move them to the right.
struct Term {
  std::string text;
  std::optional<double> constant;

  static Term number(double value, StringRef type) {
    return {formatted("{0:e9}:{1}", value, type), value};
  }
  static Term number(const ScalarConstant& value) {
    if (!value.type.isFloat()) return number(value.bits.signedRoundToDouble(), value.type.str());
    return number(llvm::APFloat(*value.type.semantics(), value.bits).convertToDouble(),
                  value.type.str());
  }
  static Term call(StringRef op, StringRef type, uint64_t predicate, std::vector<Term> operands) {
    const StringRef name = op.split('.').second;
    const bool isCast =
        name.starts_with("ext") || name.starts_with("trunc") || name.contains("tof");
    if (isCast && operands[0].constant) return number(*operands[0].constant, type);
    if (operands[0].constant && (name.starts_with("add") || name.starts_with("mul"))) {
      std::swap(operands[0], operands[1]);
    }
    const auto texts =
        llvm::map_range(operands, [](const Term& term) { return StringRef(term.text); });
    return {formatted("{0}{1}({2}):{3}", name, predicate != 0 ? std::to_string(predicate) : "",
                      llvm::join(texts, ", "), type)};
  }
};

/// Sums are compared by their factors, since mlir-opt may order the terms otherwise.
std::string describeMap(const AffineMap& map) {
  std::string text;
  for (const AffineExpr& index : map.results) {
    const LinearForm form = *linearize(index, map.dimCount);
    text +=
        formatted("[{0}]", llvm::make_range(form.coefficients.begin(), form.coefficients.end()));
  }
  return "map " + text + "\n";
}

std::string describeOurs(const Use& use) {
  const Result<Instance, Refusal> instance = instantiateBuiltin(use.op, use.arguments);
  if (!instance) return kRefused.str();
  std::string text;
  for (const AffineMap& map : instance->maps) text += describeMap(map);
  for (const LoopInstance& loop : instance->loops) text += nameOf(loop.loop.iterator).str() + " ";
  std::vector<Term> terms;
  for (const ScalarInstruction& instruction : instance->body->instructions) {
    std::vector<Term> operands;
    for (const ScalarId operand : instruction.operands) operands.push_back(terms[operand]);
    using enum ScalarInstruction::Kind;
    if (instruction.kind == Constant) {
      terms.push_back(Term::number({instruction.type, instruction.bits}));
    } else if (instruction.kind == Apply) {
      terms.push_back(Term::call(infoOf(instruction.op).name, instruction.type.str(),
                                 instruction.immediate, operands));
    } else {
      terms.push_back({formatted("{0}{1}", instruction.kind == Argument ? "operand" : "index",
                                 instruction.immediate)});
    }
  }
  return text + "\n" + terms[instance->body->yields.front()].text;
}

StringRef newestName(StringRef op) {
  return llvm::StringSwitch<StringRef>(op)
      .Case("std.sexti", "arith.extsi")
      .Case("std.fpext", "arith.extf")
      .Case("std.fptrunc", "arith.truncf")
      .Case("arith.maxf", "arith.maximumf")
      .Case("arith.minf", "arith.minimumf")
      .Case("math.abs", "math.absf")
      .Default(op);
}

/// Reads one function in generic form, a line at a time.
class GenericReader {
 public:
  std::string describe(StringRef function) {
    for (const StringRef line : llvm::split(function, '\n')) read(line.trim());
    return maps_ + iterators_ + "\n" + yielded_;
  }

 private:
  void read(StringRef line) {
    if (line.starts_with("^bb0")) {
      unsigned operand = 0;
      for (const StringRef argument : llvm::split(between(line, "(", ")"), ", ")) {
        values_[argument.split(':').first] = {formatted("operand{0}", operand++)};
      }
    } else if (line.starts_with("\"linalg.yield\"")) {
      yielded_ = values_[between(line, "(", ")")].text;
    } else if (line.starts_with("%")) {
      values_[line.split(' ').first] = readValue(line);
    } else if (line.contains("iterator_types")) {
      readLoops(line);
    }
  }

  Term readValue(StringRef line) {
    const StringRef op = newestName(between(line, "\"", "\""));
    if (op.ends_with(".constant"))
      return Term::number(*parseScalarConstant(between(line, "value = ", "}")));
    if (op == "linalg.index") return {"index" + between(line, "dim = ", " ").str()};
    std::vector<Term> operands;
    for (const StringRef name : llvm::split(between(line, "(", ")"), ", "))
      operands.push_back(values_[name]);
    uint64_t predicate = 0;
    between(line, "predicate = ", " ").getAsInteger(10, predicate);
    return Term::call(op, line.rsplit("-> ").second, predicate, operands);
  }

  void readLoops(StringRef line) {
    const StringRef maps = between(line, "indexing_maps = [", "]");
    for (size_t start = maps.find("<("); start != StringRef::npos;
         start = maps.find("<(", start + 1)) {
      auto position = static_cast<Offset>(start + 1);
      maps_ += describeMap(*parseAffineMap(maps, position));
    }
    for (const StringRef entry : llvm::split(between(line, "iterator_types = [", "]"), ", ")) {
      if (!entry.empty()) iterators_ += entry.contains("parallel") ? "parallel " : "reduction ";
    }
  }

  std::map<StringRef, Term> values_;
  std::string maps_;
  std::string iterators_;
  std::string yielded_;
};

class Upstream {
 public:
  Upstream(std::string tool, ArrayRef<Use> uses)
      : tool_(std::move(tool)), uses_(uses), answers_(uses.size(), kRefused.str()) {}

  /// A crash counts as a refusal. It loses the whole batch, which is then asked in halves.
  void ask(ArrayRef<size_t> batch) {
    std::string input;
    for (const size_t index : batch) {
      input += uses_[index].asFunction(formatted("use{0}", index)) + "// -----\n";
    }
    const Finished run = runProgram(
        {"LLVM_DISABLE_SYMBOLIZATION=1", tool_, "--split-input-file", "--mlir-disable-threading",
         "--linalg-generalize-named-ops", "--mlir-print-op-generic", "--mlir-print-local-scope"},
        input);
    if (run.status == 0 || run.status == 1) return readAnswers(run.out);
    if (batch.size() == 1) return;
    ask(batch.take_front(batch.size() / 2));
    ask(batch.drop_front(batch.size() / 2));
  }

  const std::string& answer(size_t index) const { return answers_[index]; }

 private:
  void readAnswers(StringRef output) {
    for (const StringRef module : llvm::split(output, "module\"")) {
      size_t index = 0;
      if (between(module, "sym_name = \"use", "\"").getAsInteger(10, index)) continue;
      answers_[index] = GenericReader().describe(module);
    }
  }

  std::string tool_;
  ArrayRef<Use> uses_;
  std::vector<std::string> answers_;
};

TEST(Upstream, AgreesOnEveryBuiltinOp) {
  const char* chosen = std::getenv("OPLENS_MLIR_OPT");
  const auto tool = chosen != nullptr ? chosen : oplens::test::findProgram("mlir-opt-22");
  if (!tool) GTEST_SKIP() << "mlir-opt-22 is not on PATH; Debian's mlir-22-tools has it";
  const std::string version = runProgram({*tool, "--version"}).out;
  const std::optional<Release> release = parseRelease(between(version, "version ", "."));
  ASSERT_TRUE(release) << version;

  const std::vector<Use> uses = usesIn(*release);
  std::vector<std::string> ours;
  std::vector<size_t> accepted;
  std::vector<size_t> refused;
  std::set<StringRef> comparedOps;
  for (const auto& [index, use] : llvm::enumerate(uses)) {
    ours.push_back(describeOurs(use));
    (ours.back() == kRefused ? refused : accepted).push_back(index);
    if (ours.back() != kRefused) comparedOps.insert(use.op);
  }
  Upstream upstream(*tool, uses);
  upstream.ask(accepted);
  upstream.ask(refused);
  for (const auto& [index, use] : llvm::enumerate(uses)) {
    const StringRef theirs = upstream.answer(index);
    // LLVM 16 leaves transpose and broadcast as they are, which shows only their bodies.
    const size_t start = theirs.starts_with("\n") ? ours[index].rfind('\n') : 0;
    EXPECT_EQ(StringRef(ours[index]).substr(start).str(), theirs.str()) << use.asFunction("f");
  }
  for (const BuiltinOp& builtin : builtinOps()) {
    if (builtin.form != BuiltinOp::Form::Formula || !builtin.releases.contains(*release)) continue;
    EXPECT_TRUE(comparedOps.contains(builtin.name)) << builtin.name.str();
  }
  RecordProperty("accepted", accepted.size());
  RecordProperty("refused", refused.size());
}

}  // namespace
}  // namespace oplens::op::test
