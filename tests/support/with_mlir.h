#pragma once

#include <string>

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>

namespace oplens::test {

inline const std::string kMlirIncludes = "/usr/lib/llvm-22/include";

/// The opening of a `.td` file that defines the dialect `d`, whose ops derive from `DOp`.
inline const std::string kDialectOpening = R"(include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
def D : Dialect { let name = "d"; let cppNamespace = "::d"; }
class DOp<string name, list<Trait> traits = []> : Op<D, name, traits>;
)";

/// For tests that need MLIR's `.td` files.
class WithMlir : public testing::Test {
  void SetUp() override {
    if (!llvm::sys::fs::exists(kMlirIncludes + "/mlir/IR/OpBase.td")) {
      GTEST_SKIP() << "libmlir-22-dev is not installed";
    }
  }
};

}  // namespace oplens::test
