#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/linter/ir/ir_checks.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

const std::string kPiped = "// RUN: acme-opt %s | FileCheck %s\n";

void expectDirective(const std::string& slip, const std::string& meant) {
  expectIrFix("misspelled-directive", kPiped + "// «" + slip + "» arith.addf\r\n",
              kPiped + "// " + meant + " arith.addf\r\n");
}

TEST(MisspelledDirective, MendsEachKindOfSlip) {
  for (const char* slip : {"CHEKC:", "CHECK :", "CHECK", "CHECK;", "check:", "CHCK:"}) {
    expectDirective(slip, "CHECK:");
  }
  for (const char* slip : {"CHECK_NEXT:", "CHECK-next:", "CHECK-NXET:", "CHECK NEXT:", "CHECKNEXT:",
                           "CHEKC-NEXT:", "CHECK-NEXT"}) {
    expectDirective(slip, "CHECK-NEXT:");
  }
  expectDirective("CHECK-SANE:", "CHECK-SAME:");
  expectDirective("CHECK-LITERAL:", "CHECK{LITERAL}:");
  expectDirective("CHECK-DAG{literal}:", "CHECK-DAG{LITERAL}:");
  expectDirective("CHECK-COUNT3:", "CHECK-COUNT-3:");
  expectDirective("CHECK-CONUT-3:", "CHECK-COUNT-3:");
  expectIrFix("misspelled-directive", kPiped + "// «RNU:» acme-opt %s\n",
              kPiped + "// RUN: acme-opt %s\n");
}

TEST(MisspelledDirective, SaysWhyWhereNoOneDirectiveIsMeant) {
  EXPECT_THAT(findingsIn(kPiped + "// CHECK-DAG-SAME: a\n"), HasSubstr("only one suffix"));
  EXPECT_THAT(findingsIn(kPiped + "// CHECK-COUNT: a\n"), HasSubstr("needs a count"));
}

TEST(MisspelledDirective, FollowsTheEnabledPrefixes) {
  const std::string run = "// RUN: FileCheck %s --check-prefixes=CHECK-NET,FOLD\n// CHECK-NET: a\n";
  expectIrFix("misspelled-directive", run + "// «FLOD-NOT:» a\n", run + "// FOLD-NOT: a\n");
  expectCleanIr(run + "// Fold: what is left.\n// FOLD means that it is gone.\n");
  EXPECT_THAT(findingsIn("// RUN: FileCheck %s --check-prefix=A\n// A: @g\n// B-NOT: @f\n"),
              testing::Not(HasSubstr("did you mean")));
}

TEST(MisspelledDirective, LeavesProseAndWhatIsSwitchedOff) {
  expectCleanIr(kPiped +
                "// Check that arith.addf stays.\n// CHECK lines follow\n// Check: it stays.\n"
                "// CHECK-NOT is not enough here.\n// COM: CHEKC: a\n// TODO: CHECK a\n"
                "// C-HECK: %a\n// XCHECK-NEXT: %a\n// Run: the pass twice.\n// CHECK\n"
                "// RUN-DISABLED: acme-opt %s\n// NOTE: %a is dead.\n");
}

TEST(LitRules, SkipAFileThatIsNotRunOrMayFail) {
  const std::string slips = "// CHEKC: %a\n// A-NEXT: [[B]]\n// expected-note {{c}}\n";
  expectCleanIr(slips);
  expectCleanIr(kPiped + "// XFAIL: *\n" + slips);
}

TEST(UnusedCheckPrefix, IsReportedOnceAndEnabled) {
  expectIrFix("unused-check-prefix", kPiped + "// CHECK: a\n// «FOLD»: b\n// FOLD-NEXT: c\n",
              "// RUN: acme-opt %s | FileCheck %s --check-prefixes=CHECK,FOLD\n"
              "// CHECK: a\n// FOLD: b\n// FOLD-NEXT: c\n");
  expectIrFix("unused-check-prefix", "// RUN: FileCheck %s -check-prefix A\n// «CHECK»: a\n",
              "// RUN: FileCheck %s -check-prefix A --check-prefix=CHECK\n// CHECK: a\n");
  expectIrFindings("unused-check-prefix",
                   "// RUN: FileCheck %s --check-prefix=CHECK1\n// «CHECK2»: a\n");
  expectIrFindings("unused-check-prefix",
                   kPiped + "// CHECK: a\n// «SCHECK»-LABEL: a\n// SCHECK: b\n");
}

TEST(UnusedCheckPrefix, OffersNoFixThatWouldNotTakeEffect) {
  const std::vector<Diagnostic> found = lintIr("// RUN: acme-opt %s \"--cse\n// CHECK: a\n");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_TRUE(found[0].fixes.empty());
}

TEST(UnusedCheckPrefix, LeavesHeadingsAndCommandsThatItCannotRead) {
  expectCleanIr(kPiped +
                "// CASE: one loop\n// CRITICAL: Must use %[[A]].\n// FLOPS: 12\n"
                "// XXX-NEXT: a\n// DISABLED-LABEL: @f\n");
  for (const std::string command :
       {"%{run}", "%check %s", "bash %S/run.sh %s", "acme-opt %s | FileCheck %s %prefixes",
        "acme-opt %s | FileCheck %t.checks", "acme-opt %s | AcmeFileCheck %s"}) {
    expectCleanIr("// RUN: " + command + "\n// FOLD-NEXT: a\n");
  }
  expectIrFindings("unused-check-prefix", "// RUN: %python %s | FileCheck %s\n// «A»-NOT: a\n");
}

TEST(UndefinedCheckVariable, SuggestsANameThatIsDefined) {
  const std::string start = kPiped + "// CHECK: [[AREA:.+]] [[@LINE+1]] [[#@LINE]]\n";
  expectIrFix("undefined-check-variable", start + "// CHECK: [[«ARAE»]] [[ARAE]]\n",
              start + "// CHECK: [[AREA]] [[AREA]]\n");
}

TEST(UndefinedCheckVariable, GoesByEachCommand) {
  expectCleanIr("// RUN: FileCheck %s -DT=f32 -D#%x,N=1\n// CHECK: [[T]] [[#N+1]]\n");
  expectCleanIr("// RUN: FileCheck %s %flags\n// CHECK: [[T]]\n");
  expectIrFindings("undefined-check-variable",
                   kPiped +
                       "// RUN: FileCheck %s --check-prefixes=CHECK,A\n// A: [[X:a]]\n"
                       "// CHECK: [[«X»]]\n");
  const std::string start = "// CHECK: [[X:a]] [[$Y:b]]\n// CHECK-LABEL: @f\n// CHECK: [[$Y]] ";
  expectCleanIr(kPiped + start + "[[X]]\n");
  expectIrFindings("undefined-check-variable",
                   "// RUN: FileCheck %s -enable-var-scope\n" + start + "[[«X»]]\n");
}

TEST(UndefinedCheckVariable, MakesANestedListPlainText) {
  expectIrFix("undefined-check-variable", kPiped + "// CHECK-DAG: «[[0], [1]]» : f32\n",
              kPiped + "// CHECK-DAG{LITERAL}: [[0], [1]] : f32\n");
  expectIrFix("undefined-check-variable", kPiped + "// CHECK: {{.*}} «[[0, 1]]»\n",
              kPiped + "// CHECK: {{.*}} {{\\[\\[}}0, 1]]\n");
}

TEST(UnverifiedExpectation, AsksForTheFlagOnce) {
  const std::string second = " {{a}}\n// expected-remark @below {{b}}\n";
  expectIrFix("unverified-expectation", kPiped + "// «expected-note»" + second,
              "// RUN: acme-opt --verify-diagnostics %s | FileCheck %s\n// expected-note" + second);
  expectCleanIr("// RUN: %acme_opt %s\n// expected-note" + second);
  expectCleanIr(kPiped + "// An expected-error would not do here.\n");
}

TEST(UnverifiedExpectation, FindsWhatTheFlagDoesNotRead) {
  const std::string run = "// RUN: acme-opt %s -verify-diagnostics\n// ";
  for (const std::string slip : {"expcted-warning", "expected warning", "expected-warn",
                                 "Expected-warning", "expected-warning:"}) {
    expectIrFix("unverified-expectation", run + "«" + slip + "» @+1 {{a}}\n",
                run + "expected-warning @+1 {{a}}\n");
  }
  expectIrFix("unverified-expectation", run + "expected-note«@bellow» {{a}}\n",
              run + "expected-note@below {{a}}\n");
  expectIrFindings("unverified-expectation", run + "expected-note «@1» {{a}}\n");
  expectIrFindings("unverified-expectation", run + "expected-note «{{a}} too»\n");
  expectCleanIr(run + "expected-note-re@-1{{a {{.*}}}} \r\n");
}

TEST(StaleCheck, NeedsATargetThatLostTheOp) {
  const std::string text = kPiped + "// CHECK-NOT: tensor.pack\n";
  expectIrFix("stale-check", kPiped + "// CHECK-NOT: «tensor.pack»\n",
              kPiped + "// CHECK-NOT: linalg.pack\n", Release::V22);
  EXPECT_THAT(findingsIn(text, Release::V22), HasSubstr("can never fail"));
  expectCleanIr(text, Release::V19);
  expectCleanIr(text, Release::V15);
  expectCleanIr(text, std::nullopt);
  expectIrFindings("stale-check", kPiped + "// CHECK: «linalg.matmul_transpose_b» ins\n",
                   Release::V22);
  expectCleanIr(kPiped +
                    "// CHECK: linalg.conv\n// CHECK: linalg.iterator_type @tensor.pack\n"
                    "// CHECK: kind = and\n",
                Release::V22);
}

}  // namespace
}  // namespace oplens::test
