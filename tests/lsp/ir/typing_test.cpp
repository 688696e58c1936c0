// Accepts suggestions over the protocol, as an editor with snippets does.
#include <map>
#include <random>
#include <regex>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/protocol/positions.h"
#include "tests/lsp/client.h"
#include "tests/lsp/ir/marked_ir.h"
#include "tests/lsp/samples.h"
#include "tests/support/marked_text.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class Typist {
 public:
  Typist() { client_.open(kIrUri, ""); }

  /// `‸` marks the cursor.
  void start(StringRef marked) {
    const MarkedText input(marked);
    text = input.text;
    selection_ = Range::at(input.points.at(0));
    stops_.clear();
    send();
  }

  /// Over the selection, and over each other place of its stop.
  void type(StringRef typed) { replace(selection_, typed); }

  /// False if nothing is suggested. With a label, that item; else the top one.
  bool accept(StringRef label = {}) {
    const lsp::Positions positions(text, ColumnUnit::Utf16);
    const Json items = client_.ask("completion", kIrUri,
                                   {{"position", positions.encode(selection_.end)}})["items"];
    if (items.empty()) return false;
    const Json edit =
        (label.empty() ? items[0] : itemWith(items, "label", label.str()))["textEdit"];
    const Range range = positions.rangeAt(edit).empty() ? selection_ : positions.rangeAt(edit);
    const std::string snippet = withLineBreaks(edit["newText"].get<std::string>(),
                                               "\n" + indentAt(text, range.begin).str());
    const bool takesStops = stops_.empty() && !isAtStop_;
    replace(range, lsp::snippetAsText(snippet));
    if (takesStops) noteStops(snippet, range.begin);
    return true;
  }

  /// Selects the next stop; false after the last.
  bool tab() {
    if (isAtStop_) stops_.erase(stops_.begin());
    isAtStop_ = !stops_.empty();
    if (isAtStop_) selection_ = stops_.begin()->second.front();
    return isAtStop_;
  }

  std::vector<std::string> errors() const {
    std::vector<std::string> found;
    for (const Json& diagnostic : diagnostics_) {
      if (diagnostic["severity"] == 1) found.push_back(diagnostic["code"]);
    }
    return found;
  }

  std::string text;

 private:
  void send() { diagnostics_ = client_.edit(kIrUri, ++version_, {{"text", text}}); }

  void noteStops(const std::string& snippet, Offset begin) {
    const std::regex stop(R"(\$([1-9]\d*)|\$\{(\d+):((\\.|[^}])*)\})");
    for (std::sregex_iterator match(snippet.begin(), snippet.end(), stop), end; match != end;
         ++match) {
      const size_t offset = lsp::snippetAsText(snippet.substr(0, match->position())).size();
      stops_[std::stoi(match->str(1) + match->str(2))].push_back(
          Range::at(begin + offset, lsp::snippetAsText(match->str(3)).size()));
    }
  }

  void replace(Range range, StringRef typed) {
    std::vector<Range> places{range};
    if (isAtStop_ && stops_.begin()->second.front() == range) places = stops_.begin()->second;
    for (const Range place : llvm::reverse(places)) {
      text.replace(place.begin, place.size(), typed);
      const auto shift = static_cast<Offset>(typed.size() - place.size());
      for (auto& [number, ranges] : stops_) {
        for (Range& stop : ranges) {
          if (stop.begin >= place.end && stop != place) stop.begin += shift;
          if (stop.end >= place.end) stop.end += shift;
        }
      }
    }
    selection_ = Range::at(range.begin + typed.size());
    send();
  }

  Client client_{Json::parse(
      R"({"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}}})")};
  int version_ = 1;
  Json diagnostics_;
  Range selection_;
  std::map<int, std::vector<Range>> stops_;
  bool isAtStop_ = false;
};

std::string withValues(StringRef body, StringRef moreArguments = {}) {
  return "memref.global @g : memref<4xf32>\nfunc.func private @callee(f32) -> i32\n"
         "func.func @f(%t: tensor<4x4xf32>, %m: memref<4x4xf32>, %i: i32, %x: f32, %n: index, %c: "
         "i1" +
         moreArguments.str() + ") {\n  " + body.str() + "\n  return\n}\n";
}

/// The op's text once its snippet is accepted, and the top suggestion at each of its stops.
std::string completed(StringRef marked, StringRef label) {
  Typist typist;
  typist.start(marked);
  typist.accept(label);
  while (typist.tab()) typist.accept();
  EXPECT_THAT(typist.errors(), IsEmpty()) << typist.text;
  return typist.text;
}

TEST(Typing, TheCommonVectorOpsComeOutSound) {
  for (const StringRef op : {"load", "store", "maskedload", "transfer_read", "transfer_write",
                             "extract", "insert", "reduction", "multi_reduction", "contract"}) {
    const std::string name = "vector." + op.str();
    completed(
        "func.func @f(%m: memref<4xf32>, %n: index, %x: f32, %on: vector<4xi1>, "
        "%row: vector<4xf32>, %tile: vector<4x4xf32>) {\n  " +
            name + "‸\n  return\n}\n",
        name);
  }
}

TEST(Typing, EveryOpsSnippetParsesAndNoTopSuggestionAddsAnError) {
  Typist typist;
  size_t count = 0;
  size_t sound = 0;
  for (const ir::OpDefinition* op : ir::DialectSet::builtin()->ops()) {
    if (!op->releases.contains(kNewestRelease) || op->has(ir::Trait::GenericOnly)) continue;
    const bool needsVectors = op->name.starts_with("vector.");
    typist.start(withValues(op->name.str() + "‸",
                            needsVectors ? ", %v: vector<4xf32>, %on: vector<4xi1>" : ""));
    ASSERT_TRUE(typist.accept()) << op->name.str();
    const std::vector<std::string> errors = typist.errors();
    EXPECT_THAT(errors, testing::Not(testing::Contains("syntax-error"))) << typist.text;
    ++count;
    sound += errors.empty() ? 1 : 0;
    for (size_t before = errors.size(); typist.tab(); before = typist.errors().size()) {
      const std::string old = typist.text;
      typist.accept();
      EXPECT_LE(typist.errors().size(), before) << old << "became\n" << typist.text;
    }
  }
  // The others are terminators, or need values or attributes that this function does not suggest.
  EXPECT_GT(sound * 100 / count, 60);
}

TEST(Typing, TheTopSuggestionKeepsSoundTextSound) {
  const std::string text = R"(#id = affine_map<(i, j) -> (i, j)>
!real = f32
memref.global "private" constant @table : memref<2xf32> = dense<1.0>
func.func private @helper(f32) -> (f32, i1)
func.func @main(%a: tensor<4x8xi8>, %b: tensor<8x2xi8>, %m: memref<?x4xf32>, %s: !real) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32

  %n = memref.dim %m, %c0 : memref<?x4xf32>
  %empty = tensor.empty() : tensor<4x2xi32>
  %init = linalg.fill ins(%zero : i32) outs(%empty : tensor<4x2xi32>) -> tensor<4x2xi32>
  %p = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<4x8xi8>, tensor<8x2xi8>)
      outs(%init : tensor<4x2xi32>) -> tensor<4x2xi32>
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]}
      outs(%m : memref<?x4xf32>) {
  ^bb0(%old: f32):
    %new = arith.addf %old, %s fastmath<fast> : f32
    linalg.yield %new : f32
  }
  %r:2 = call @helper(%s) : (f32) -> (f32, i1)
  %sum = scf.for %i = %c0 to %n step %n iter_args(%acc = %r#0) -> (f32) {
    %x = memref.load %m[%i, %c0] : memref<?x4xf32>
    %big = arith.cmpf ogt, %x, %acc : f32
    %wide = arith.extf %x : f32 to f64
    acme.note %wide, %big {why = "test"} : f64
    scf.yield %x : f32
  }
  cf.cond_br %r#1, ^done(%sum : f32), ^done(%s : f32)

^done(%v: f32):
  return %v : f32
}
)";
  Typist typist;
  std::mt19937 random(3);
  size_t accepted = 0;
  for (size_t round = 0; round < 400; ++round) {
    const size_t cursor = random() % text.size();
    const std::string marked = text.substr(0, cursor) + "‸" + text.substr(cursor);
    typist.start(marked);
    accepted += typist.accept() ? 1 : 0;
    EXPECT_THAT(typist.errors(), IsEmpty())
        << lineAt(marked, cursor).in(marked).str() << "\nbecame\n"
        << lineAt(typist.text, cursor).in(typist.text).str();
  }
  EXPECT_GT(accepted, 150);
}

TEST(Typing, ASnippetSuitsTheValuesInScope) {
  EXPECT_THAT(completed(inFunction("linalg.matm‸"), "linalg.matmul"),
              HasSubstr("%result = linalg.matmul" + kMatmulOperands + "\n"));
  EXPECT_THAT(
      completed("func.func @f(%m: memref<4xf32>) {\n  linalg.ab‸\n  return\n}", "linalg.abs"),
      HasSubstr("\n  linalg.abs ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)\n"));
  EXPECT_THAT(completed(withValues("%mine = linalg.ab‸"), "linalg.abs"),
              HasSubstr("%mine = linalg.abs ins(%t : tensor<4x4xf32>) outs("));
  EXPECT_THAT(completed(withValues("cal‸"), "call"),
              HasSubstr("%result = call @callee(%x) : (f32) -> i32\n"));
  EXPECT_THAT(completed("func.func @f(%x: f32, %i: i8) -> f32 {\n  ret‸\n}", "return"),
              HasSubstr("return %x : f32\n"));
}

TEST(Typing, TypesFollowTheValuesThatAreTypedOverASnippets) {
  Typist typist;
  typist.start(
      "func.func @f(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>, %c: tensor<2x4xi32>, %near: "
      "tensor<4x4xf32>) {\n  linalg.matmul‸\n  return\n}");
  typist.accept();
  for (const StringRef value : {"%a", "%b", "", "", "%c", ""}) {
    typist.tab();
    if (value.empty()) {
      typist.accept();
    } else {
      typist.type(value);
    }
  }
  EXPECT_THAT(typist.text, HasSubstr("ins(%a, %b : tensor<2x3xi8>, tensor<3x4xi8>) outs(%c : "
                                     "tensor<2x4xi32>) -> tensor<2x4xi32>\n"));
}

TEST(Typing, AnOpThatMakesAContainerIsOfferedOne) {
  for (const auto& [op, type] : {std::pair("tensor.empty(%n)", "tensor<?xf32>"),
                                 {"memref.alloc(%n, %n)", "memref<?x?xf32>"},
                                 {"tensor.splat %i", "tensor<4xi32>"},
                                 {"tensor.from_elements %x, %x", "tensor<2xf32>"}}) {
    EXPECT_THAT(completed(withValues(formatted("%r = {0} : ‸", op)), ""),
                HasSubstr(formatted("{0} : {1}\n", op, type)));
  }
}

TEST(Typing, NothingThatFollowsTheCursorIsDoubled) {
  const std::string copy =
      "%r = linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%t : tensor<4x4xf32>) outs(%t : "
      "tensor<4x4xf32>) -> tensor<4x4xf32>";
  for (const auto& [whole, cut] : {std::pair("cast =", "cas‸ ="),
                                   {"ins(", "in‸("},
                                   {"outs(", "o‸("},
                                   {": tensor<", ": te‸<"},
                                   {"type_fn<", "ty‸<"},
                                   {"cast_signed", "cast_s‸"},
                                   {"linalg.copy", "linalg.cop‸"}}) {
    EXPECT_EQ(completed(withValues(replaced(copy, whole, cut)), ""), withValues(copy)) << cut;
  }
}

}  // namespace
}  // namespace oplens::test
