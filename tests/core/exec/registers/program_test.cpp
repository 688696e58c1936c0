// The register program against the interpreter, which is its definition.
#include <chrono>

#include <gmock/gmock.h>

#include "core/exec/entries.h"
#include "core/exec/prepared_call.h"
#include "core/ir/file.h"
#include "tests/core/exec/registers/random_program.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

std::string placeText(Range range) { return formatted(" at {0}..{1}", range.begin, range.end); }

/// All that a caller can see of it. One NaN stands for any.
std::vector<std::string> linesOf(const Outcome& outcome) {
  std::vector<std::string> lines;
  if (outcome.stop) {
    lines.push_back(outcome.stop->message + placeText(outcome.stop->range));
    for (const Note& note : outcome.stop->notes)
      lines.push_back(note.message + placeText(note.range));
  }
  for (const NamedValue& result : outcome.results) {
    for (int64_t position = 0; position < result.data.count(); ++position) {
      const Scalar value = result.data.load(position);
      const bool isNan = value.type.isFloat() && value.asFloat().isNaN();
      lines.push_back(result.name + "[" + std::to_string(position) + "] = " +
                      (value.undefined ? "undefined" + placeText(value.undefined.range)
                       : isNan         ? "nan"
                                       : std::to_string(value.bits.getZExtValue())));
    }
  }
  return lines;
}

void expectEnginesAgree(std::string (ProgramMaker::*make)(), uint64_t count) {
  uint64_t finished = 0;
  uint64_t stopped = 0;
  const auto compare = [&](uint64_t seed) {
    ProgramMaker maker(seed);
    const std::string text = (maker.*make)();
    SCOPED_TRACE(formatted("seed {0}\n{1}", seed, text));
    const auto file = ir::File::parse(text);
    const Subject subject = entriesOf(*file).front().subject;
    PreparedCall exact(subject, {.engine = Engine::Exact, .keepsUndefined = true});
    PreparedCall fast(subject, {.engine = Engine::Fast, .keepsUndefined = true});
    // The second call finds the plans of the first.
    for (int call = 0; call < 2; ++call) {
      const std::vector<View> arguments = maker.arguments();
      const Outcome wanted = exact.call(arguments);
      if (wanted.stop) {
        ASSERT_EQ(wanted.stop->kind, Stop::Kind::UndefinedBehaviour) << wanted.stop->message;
      }
      ++(wanted.stop ? stopped : finished);
      const std::vector<std::string> got = linesOf(fast.call(arguments));
      const std::vector<std::string> expected = linesOf(wanted);
      for (const auto& [line, expectedLine] : llvm::zip(got, expected))
        ASSERT_EQ(line, expectedLine);
      ASSERT_EQ(got.size(), expected.size());
    }
  };
  onLargeStack([&] {
    for (uint64_t seed = 0; seed < seeds(count) && !testing::Test::HasFailure(); ++seed)
      compare(seed);
  });
  EXPECT_GT(finished, stopped);
}

TEST(RegisterProgram, AgreesOnLoops) { expectEnginesAgree(&ProgramMaker::loops, 40); }
TEST(RegisterProgram, AgreesOnTiledLoops) { expectEnginesAgree(&ProgramMaker::tiledLoops, 30); }
TEST(RegisterProgram, AgreesOnTiles) { expectEnginesAgree(&ProgramMaker::tiles, 30); }
TEST(RegisterProgram, AgreesOnVectorTiles) { expectEnginesAgree(&ProgramMaker::vectorTiles, 20); }
TEST(RegisterProgram, AgreesOnUnrolledVectors) {
  expectEnginesAgree(&ProgramMaker::unrolledVectors, 12);
}
TEST(RegisterProgram, AgreesOnVectorOps) { expectEnginesAgree(&ProgramMaker::vectorOps, 40); }

/// Each form of loop, with no end in sight.
constexpr const char* kEndlessLoops[] = {
    "%r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {\n"
    "  %t = arith.addi %s, %i overflow<nuw> : index\n  scf.yield %t : index\n}",
    "%r = scf.while (%i = %c0) : (index) -> index {\n"
    "  %more = arith.cmpi slt, %i, %n : index\n  scf.condition(%more) %i : index\n"
    "} do {\n^bb0(%i: index):\n  scf.yield %i : index\n}",
    "cf.br ^head(%c0 : index)\n^head(%r: index):\n%more = arith.cmpi slt, %r, %n : index\n"
    "cf.cond_br %more, ^head(%r : index), ^exit\n^exit:",
    "cf.br ^spin\n^spin:\ncf.br ^spin\n^exit(%r: index):",
    // Strips can run this one.
    "%m = arith.constant 200000000 : index\n"
    "%r = scf.for %i = %c0 to %m step %c1 iter_args(%s = %c0) -> index {\n"
    "  %u = scf.for %j = %c0 to %m step %c1 iter_args(%p = %s) -> index {\n"
    "    %t = arith.addi %p, %j : index\n    scf.yield %t : index\n  }\n  scf.yield %u : index\n}",
};

TEST(RegisterProgram, LoopsKeepToStepsAndDeadlines) {
  for (const std::string loop : kEndlessLoops) {
    SCOPED_TRACE(loop);
    const std::string text =
        mainReturning("index",
                      "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n"
                      "%n = arith.constant 9000000000000000000 : index\n" +
                          loop);
    const auto file = ir::File::parse(text);
    PreparedCall call(entriesOf(*file).front().subject, {});
    EXPECT_EQ(summaryOf(call.call({}, {.steps = 1000})), "it takes more than 1000 steps");
    EXPECT_EQ(summaryOf(call.call({}, {.deadline = std::chrono::steady_clock::now()})),
              "cancelled");
  }
}

/// Adds 1 to each of 30 x 30 elements, in tiles of 4 x 7, as lowering to blocks leaves that.
std::string tiledBranches(StringRef nextMemRef) {
  return mainReturning("i8", formatted(R"(
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c7 = arith.constant 7 : index
    %c29 = arith.constant 29 : index
    %c30 = arith.constant 30 : index
    %one = arith.constant 1 : i8
    %a = memref.alloc() : memref<30x30xi8>
    %b = memref.alloc() : memref<30x30xi8>
    linalg.fill ins(%one : i8) outs(%a : memref<30x30xi8>)
    linalg.fill ins(%one : i8) outs(%b : memref<30x30xi8>)
    cf.br ^rows(%c0, %a : index, memref<30x30xi8>)
  ^rows(%i: index, %m: memref<30x30xi8>):
    %hasRows = arith.cmpi slt, %i, %c30 : index
    cf.cond_br %hasRows, ^columns(%c0, %m : index, memref<30x30xi8>), ^done
  ^columns(%j: index, %n: memref<30x30xi8>):
    %hasColumns = arith.cmpi slt, %j, %c30 : index
    cf.cond_br %hasColumns, ^tile, ^nextRow
  ^tile:
    %h = affine.min affine_map<(d0) -> (30 - d0, 4)>(%i)
    %w = affine.min affine_map<(d0) -> (30 - d0, 7)>(%j)
    %at = affine.apply affine_map<(d0, d1) -> (d0 * 30 + d1)>(%i, %j)
    %t = memref.reinterpret_cast %n to offset: [%at], sizes: [%h, %w], strides: [30, 1] : memref<30x30xi8> to {1}
    linalg.map outs(%t : {1}) (%old: i8) {{
      %new = arith.addi %old, %one : i8
      linalg.yield %new : i8
    }
    %j2 = arith.addi %j, %c7 : index
    cf.br ^columns(%j2, %n : index, memref<30x30xi8>)
  ^nextRow:
    %i2 = arith.addi %i, %c4 : index
    cf.br ^rows(%i2, {0} : index, memref<30x30xi8>)
  ^done:
    %r = memref.load %a[%c29, %c29] : memref<30x30xi8>)",
                                       nextMemRef, "memref<?x?xi8, strided<[30, 1], offset: ?>>"));
}

TEST(RegisterProgram, RunsRaggedTilesAsOneNest) {
  expectResults(tiledBranches("%n"), "i8=2");
  expectResults(tiledBranches("%b"), "i8=1");
  // Each iteration that runs by itself is a step, and there are 8 rows of tiles.
  EXPECT_LE(runIr(tiledBranches("%n")).steps + 8, runIr(tiledBranches("%b")).steps);
}

TEST(RegisterProgram, HoistsNothingThatCanStopTheRun) {
  expectResults(mainReturning("index", R"(
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %r = scf.for %i = %c1 to %c0 step %c1 iter_args(%s = %c1) -> index {
      %q = arith.divui %c1, %c0 : index
      scf.yield %q : index
    })"),
                "index=1");
}

TEST(RegisterProgram, LeavesAnUnknownOpToTheInterpreter) {
  expectStop(mainReturning("index", R"(
    %r = arith.constant 1 : index
    scf.for %i = %r to %r step %r { acme.never %i as %nothing }
    «acme.note» %r as %name)"),
             Stop::Kind::Unsupported, "cannot evaluate");
}

TEST(RegisterProgram, PassesArgumentsAllAtOnce) {
  expectResults(R"(func.func @main() -> (index, tensor<i8>, vector<2xi8>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %t = arith.constant dense<1> : tensor<i8>
    %u = arith.constant dense<2> : tensor<i8>
    %v = arith.constant dense<[3, 4]> : vector<2xi8>
    %w = arith.constant dense<[5, 6]> : vector<2xi8>
    %r:6 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %c0, %b = %c3, %c = %t, %d = %u, %e = %v, %f = %w)
        -> (index, index, tensor<i8>, tensor<i8>, vector<2xi8>, vector<2xi8>) {
      scf.yield %b, %a, %d, %c, %f, %e : index, index, tensor<i8>, tensor<i8>, vector<2xi8>, vector<2xi8>
    }
    return %r#0, %r#2, %r#4 : index, tensor<i8>, vector<2xi8>
  })",
                "index=3 i8=2 2xi8=5,6");
}

/// Four ops in a chain, which give `3 * scale + 1` plus an element of `%ones`, or of `%changed` if
/// `between` defines that.
std::string fusedChain(StringRef scale, StringRef between) {
  return mainReturning("i8", formatted(R"(
    %c3 = arith.constant 3 : index
    %c100 = arith.constant 100 : index
    %scale = arith.constant {0} : f32
    %ones = arith.constant dense<1> : tensor<256x128xi8>
    %e = tensor.empty() : tensor<128x256xi8>
    %x = linalg.map outs(%e : tensor<128x256xi8>) (%old: i8) {{
      %j = linalg.index 1 : index
      %low = arith.remui %j, %c100 : index
      %n = arith.index_cast %low : index to i32
      %f = arith.sitofp %n : i32 to f32
      %p = arith.mulf %f, %scale : f32
      %v = arith.fptosi %p : f32 to i8
      linalg.yield %v : i8
    }
    %t = linalg.transpose ins(%x : tensor<128x256xi8>) outs(%ones : tensor<256x128xi8>) permutation = [1, 0]
    %y = linalg.add ins(%t, %ones : tensor<256x128xi8>, tensor<256x128xi8>) outs(%ones : tensor<256x128xi8>) -> tensor<256x128xi8>
    {1}
    %z = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]} ins(%y : tensor<256x128xi8>) outs({2} : tensor<256x128xi8>) {{
    ^bb0(%a: i8, %b: i8):
      %s = arith.addi %a, %b : i8
      linalg.yield %s : i8
    } -> tensor<256x128xi8>
    %r = tensor.extract %z[%c3, %c100] : tensor<256x128xi8>)",
                                       scale, between, between.empty() ? "%ones" : "%changed"));
}

TEST(RegisterProgram, MakesNoTensorThatOneOpReadsOnce) {
  const Outcome fused = runIr(fusedChain("1.0", ""));
  EXPECT_EQ(summaryOf(fused), "i8=5");
  // A step is a point of a nest, and the four ops have the same number.
  EXPECT_LT(fused.steps, 2U * 128 * 256);
  // Some elements are poison, but not the one that is returned.
  EXPECT_EQ(summaryOf(runIr(fusedChain("2.0", ""))), "i8=8");
  EXPECT_THAT(summaryOf(runIr(fusedChain("50.0", ""))), testing::HasSubstr("poison"));
  EXPECT_EQ(summaryOf(runIr(fusedChain("1.0",
                                       "%nine = arith.constant 9 : i8\n%changed = tensor.insert "
                                       "%nine into %ones[%c3, %c100] : tensor<256x128xi8>"))),
            "i8=13");
}

}  // namespace
}  // namespace oplens::exec::test
