// Each case is a sound function and one replacement that breaks it. MLIR is asked about both.

#include "core/ir/verify/verify.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/ir/lexer.h"
#include "tests/support/project.h"

namespace oplens::ir {
namespace {

struct Case {
  StringRef arguments;
  StringRef body;
  StringRef sound;  ///< Wherever it occurs, it gives way to `broken`.
  StringRef broken;
  FaultKind kind;
  StringRef message;             ///< A part of it.
  Release since = Release::V19;  ///< Releases from 19 up to this one accept the broken text.

  std::string soundText(StringRef name = "f") const {
    return ("func.func @" + name + "(" + arguments + ") {\n" + body + "\nreturn\n}\n").str();
  }
  std::string brokenText(StringRef name = "f") const {
    const std::string text = soundText(name);
    SmallVector<StringRef, 4> parts;
    StringRef(text).split(parts, sound);
    return llvm::join(parts, broken);
  }
};

using enum FaultKind;

// clang-format off
const std::vector<Case> kCases{
  {"%a: i32", "%r = arith.addi %a, %a : i32", "i32", "f32", UnsupportedElementType, "did you mean 'arith.addf'"},
  {"%a: i8", "%r = arith.extsi %a : i8 to i32", "i32", "f32", InvalidCast, "use 'arith.sitofp' or 'arith.uitofp'"},
  {"%a: tensor<4xf16>", "%r = arith.extf %a : tensor<4xf16> to tensor<4xf32>", "4xf32", "?xf32", InvalidCast, "shape"},
  {"%a: tensor<4xf32>, %b: tensor<?xf32>", R"(%r = "arith.addf"(%a, %b) : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>)", "?", "5", SameTypeRequired, "one type"},
  {"%a: i32", R"(%r = "arith.cmpi"(%a, %a) <{predicate = 9}> : (i32, i32) -> i1)", "= 9", "= 10", BadAttribute, "no predicate 10"},
  {"%c: vector<2xi1>, %a: vector<2xf32>", "%r = arith.select %c, %a, %a : vector<2xi1>, vector<2xf32>", "2xi1", "3xi1", WrongType, "condition"},
  {"", "%c = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>", "2.0 : f32", "2.0 : f64", BadConstant, "part type"},
  {"%t: tensor<4xf32>, %i: index", "%r = tensor.extract %t[%i] : tensor<4xf32>", "[%i]", "[%i, %i]", OperandCount, "rank 1, but is given 2 indices"},
  {"%t: tensor<4xf32>, %i: index", "%r = tensor.extract %t[%i] : tensor<4xf32>", "tensor<4xf32>", "f32", WrongType, "ranked tensor"},
  {"%t: tensor<4xf32>", "%r = tensor.cast %t : tensor<4xf32> to tensor<?xf32>", "?", "5", InvalidCast, "one shape"},
  {"%t: tensor<4x3xf32>", "%r = tensor.concat dim(0) %t, %t : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<8x3xf32>", "dim(0)", "dim(1)", ResultTypeMismatch, "join into 4x6"},
  {"%t: tensor<4xf32>, %v: f32", "%r = tensor.pad %t low[1] high[2] {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : tensor<4xf32> to tensor<7xf32>", "7x", "?x", ResultTypeMismatch, "gives the shape 7"},
  {"%v: f32", "%r = tensor.generate {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : tensor<2xf32>", "2xf32", "2xf64", YieldMismatch, "needs f64"},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "[0]", "[1]", ShapeMismatch, "3x4x1 or 3x4"},
  {"%t: tensor<8x4xf32>", "%r = tensor.extract_slice %t[1, 3] [4, 1] [2, 1] : tensor<8x4xf32> to tensor<4xf32>", "[1, 3]", "[2, 3]", BadSlice, "position 8 in dim 0", Release::V21},
  {"%m: memref<8x4xf32>", "%r = memref.subview %m[1, 2] [3, 2] [2, 1] : memref<8x4xf32> to memref<3x2xf32, strided<[8, 1], offset: 6>>", "[8, 1]", "[4, 1]", BadSlice, "expected memref<3x2xf32, strided<[8, 1], offset: 6>>"},
  {"%m: memref<?xf32>, %n: index", "%r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>", "[4]", "[%n]", BadSlice, "sizes make the shape ?", Release::V20},
  {"%t: tensor<2x3x4xf32>", "%r = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>", "[0, 1]", "[1, 0]", BadReshape, "in order"},
  {"%m: memref<2x3xf32, strided<[3, 1]>>", "%r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[3, 1]>> into memref<6xf32, strided<[1]>>", "[3, 1]", "[4, 1]", BadReshape, "not contiguous"},
  {"%m: memref<2x3xf32>", "%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>", "[1, 3]", "[1, 2]", BadReshape, "layout"},
  {"%m: memref<4xf32>", "%r = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?]>>", "[?]", "[2]", InvalidCast, "layout"},
  {"", "%r = memref.alloc() {alignment = 8} : memref<4xf32>", "= 8", "= 3", BadAttribute, "power of 2", Release::V22},
  {"%n: index", "%r = memref.alloc()[%n] : memref<4xf32, strided<[1], offset: ?>>", "[%n]", "", OperandCount, "1 value"},
  {"%m: memref<4xf32>, %i: index, %v: f32", "%r = memref.atomic_rmw addf %v, %m[%i] : (f32, memref<4xf32>) -> f32", "addf", "addi", UnsupportedElementType, "'addi' does not take f32"},
  {"%t: tensor<4xf32>, %m: memref<4xf32>", "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()", "writable", "", BadAttribute, "writable"},
  {"%n: index, %v: f32", "%r = scf.for %i = %n to %n step %n iter_args(%x = %v) -> f32 {\nscf.yield %x : f32\n}", "scf.yield %x : f32", "", YieldMismatch, "must end in 'scf.yield'"},
  {"%c: i1, %v: f32", "%r = scf.while : () -> f32 {\nscf.condition(%c) %v : f32\n} do {\n^bb0(%y: f32):\nscf.yield\n}", "%y: f32", "%y: f64", BlockArgumentMismatch, "'%y' is f64"},
  {"%n: index", "scf.index_switch %n\ncase 1 {\nscf.yield\n}\ncase 2 {\nscf.yield\n}\ndefault {\n}", "case 2", "case 1", Redefinition, "two cases for 1"},
  {"%t: tensor<1xf32>", "%r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<1xf32> {\nscf.forall.in_parallel {\ntensor.parallel_insert_slice %t into %o[%i] [1] [1] : tensor<1xf32> into tensor<1xf32>\n}\n}", "into %o", "into %t", BadLoop, "shared_outs"},
  {"%k: i32", "cf.switch %k : i32, [default: ^b, 1: ^b]\n^b:", "1: ^b", "1: ^b(%k : i32)", BranchMismatch, "'^b' takes 0"},
  {"%c: i1", "scf.if %c {\nscf.yield\n}", "scf.yield", "func.return", MisplacedOp, "use 'scf.yield'"},
  {"%n: index", "affine.for %i = 0 to 8 {\naffine.for %j = 0 to %n {\n}\n}", "to %n", "to %i", BadAffineOperand, "symbol"},
  {"%m: memref<8xf32>", "affine.parallel (%i) = (0) to (8) {\n%x = affine.load %m[%i] : memref<8xf32>\n}", "[%i]", "[symbol(%i)]", BadAffineOperand, "symbol", Release::V21},
  {"%m: memref<4xf32>", "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} outs(%m : memref<4xf32>) {\n^bb0(%x: f32):\n%i = linalg.index 0 : index\nlinalg.yield %x : f32\n}", "index 0", "index 1", BadIndexAttribute, "has 1 loop"},
  {"%m: memref<4xi32>", "linalg.map { arith.addi } ins(%m, %m : memref<4xi32>, memref<4xi32>) outs(%m : memref<4xi32>)", "addi", "addf", UnsupportedElementType, "takes floats"},
  {"%m: memref<2x4xf32>", "linalg.softmax dimension(1) ins(%m : memref<2x4xf32>) outs(%m : memref<2x4xf32>)", "(1)", "(2)", BadIndexAttribute, "no dim 2"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "8x", "7x", BadPack, "padding_value"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.unpack %o inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4x2xf32> -> tensor<8xf32>", "4x2", "5x2", BadPack, "8 packs into 4x2", Release::V22},
  {"%a: f32", "%r = arith.addf %a, %a {fastmath = #arith.fastmath<nnan, ninf>} : f32", "ninf", "ninv", BadAttribute, "did you mean 'ninf'"},
  {"%a: f32", "%r = math.exp %a {fastmath = #arith.fastmath<fast>} : f32", "#arith.fastmath<fast>", R"("fast")", BadAttribute, "needs an #arith.fastmath"},
  {"%a: i32", "%r = arith.addi %a, %a {fastmath = 1} : i32", "fastmath", "overflowFlags", BadAttribute, "needs an #arith.overflow"},
  {"%a: i32", R"(%r = "arith.cmpi"(%a, %a) {predicate = 1 : i64} : (i32, i32) -> i1)", "i64", "i8", BadAttribute, "needs an i64"},
  {"%a: tensor<2xi8, 7>", R"(%r = "arith.cmpi"(%a, %a) {predicate = 1} : (tensor<2xi8, 7>, tensor<2xi8, 7>) -> tensor<2xi1, 7>)", "i1, 7", "i1", ResultTypeMismatch, "encoding"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[0, 1]", "[0, 2]", BadConstant, "dim 1 of tensor<2x2xi8> has no position 2"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[0, 1]", "[0]", BadConstant, "a list of 2 numbers"},
  {"", "%c = arith.constant sparse<[[0, 1]], [7]> : tensor<2x2xi8>", "[7]", "[7, 8]", BadConstant, "the shape 2"},
  {"", "%c = arith.constant dense<1> : tensor<2xi8>", "i8", "vector<2xi8>", BadConstant, "no element", Release::V21},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "4x5xf32", "4x5xf32, 7", WrongType, "encoding"},
  {"", "%r = memref.alloc() {alignment = 8 : i64} : memref<4xf32>", "i64", "i32", BadAttribute, "needs an i64"},
  {"%m: memref<4xf32>, %i: index", "%r = memref.load %m[%i] {alignment = 8} : memref<4xf32>", "= 8", "= 6", BadAttribute, "power of 2", Release::V22},
  {"%m: memref<4xf32>", "affine.prefetch %m[0], read, locality<3>, data : memref<4xf32>", "<3>", "<5>", BadAttribute, "0 to 3"},
  {"%m: memref<4xf32>, %n: index", "%r = affine.for %i = 0 to 4 iter_args(%k = %n) -> index {\n%x = affine.load %m[%i] : memref<4xf32>\naffine.yield %k : index\n}", "[%i]", "[%k]", BadAffineOperand, "dim", Release::V21},
  {"%m: memref<4xf32>, %t: tensor<4xindex>", "affine.for %i = 0 to 4 {\n%k = tensor.extract %t[%i] : tensor<4xindex>\n%x = affine.load %m[%i] : memref<4xf32>\n}", "%m[%i]", "%m[%k]", BadAffineOperand, "dim"},
  {"", "scf.forall (%i) in (4) {\n} {mapping = [#gpu.thread<x>]}", "#gpu.thread<x>", R"("x")", BadAttribute, "must list attributes"},
  {"%m: memref<4xf32>", "linalg.add ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)", "f32", "vector<2xf32>", UnsupportedElementType, "'add' takes only numbers"},
  {"%m: memref<4xf32>", "linalg.exp ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "f32", "vector<2xf32>", UnsupportedElementType, "'exp' takes only numbers", Release::V21},
  {"%a: memref<4xf32>, %c: memref<f64>", "linalg.dot ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%c : memref<f64>)", "f64", "complex<f32>", UnsupportedElementType, "is a contraction"},

  // Types and attributes that a record declares.
  {"%t: tensor<4xf32>, %i: index, %v: f32, %w: f64", R"(%r = "tensor.insert"(%v, %t, %i) : (f32, tensor<4xf32>, index) -> tensor<4xf32>)", "(%v, %t, %i) : (f32", "(%w, %t, %i) : (f64", WrongType, "must be f32, the tensor's element type"},
  {"%t: tensor<4xf32>, %i: index, %v: f32", R"(%r = "tensor.insert"(%v, %t, %i) : (f32, tensor<4xf32>, index) -> tensor<4xf32>)", "-> tensor<4", "-> tensor<5", ResultTypeMismatch, "the type of '%t'"},
  {"%a: i32", R"(%r = "arith.cmpi"(%a, %a) <{predicate = 0}> : (i32, i32) -> i1)", "-> i1", "-> i8", ResultTypeMismatch, "must be i1, in the shape of i32"},
  {"%z: complex<f32>", R"(%r = "complex.re"(%z) : (complex<f32>) -> f32)", "-> f32", "-> f64", SameTypeRequired, "not the part type"},
  {"%c: i1", R"("cf.assert"(%c) <{msg = "no"}> : (i1) -> ())", R"(<{msg = "no"}>)", "", BadAttribute, "needs a string as its 'msg'"},
  {"%a: i32", "%r = arith.divsi %a, %a {isExact} : i32", "isExact", "isExact = 1", BadAttribute, "does not take this", Release::V22},
  {"%n: index", R"(%r = "affine.linearize_index"(%n) <{disjoint = false, operandSegmentSizes = array<i32: 1, 0>, static_basis = array<i64: 2>}> : (index) -> index)", "false", "7", BadAttribute, "'disjoint'"},

  // Regions, terminators and branches.
  {"", "scf.execute_region {\n%c = arith.constant 0 : i8\nscf.yield\n}", "scf.yield", "", MissingTerminator, "must end in 'scf.yield' or a branch"},
  {"%c: i1", "scf.if %c {\nscf.yield\n}", "scf.yield", "scf.yield\n^more:\nscf.yield", BadRegion, "must be one block, but has 2"},
  {"", "\"scf.execute_region\"() ({\nscf.yield\n}) : () -> ()", "scf.yield", "", BadRegion, "needs a body"},
  {"%c: i1", "%r = scf.if %c -> i1 {\nscf.yield %c : i1\n} else {\nscf.yield %c : i1\n}", " else {\nscf.yield %c : i1\n}", "", BadRegion, "needs an 'else'"},
  {"%c: i1", "%r = scf.execute_region -> i1 {\nscf.yield %c : i1\n}", "%c : i1\n}", "\n}", YieldMismatch, "passes 0 values"},
  {"", "scf.execute_region {\n^entry:\nscf.yield\n}", "^entry:", "^entry(%x: i1):", BlockArgumentMismatch, "nothing is passed"},
  {"", "scf.execute_region {\nscf.yield\n}", "scf.yield", "scf.yield\nscf.yield", MisplacedOp, "must be the last op"},
  {"", "scf.execute_region {\n^a:\ncf.br ^b\n^b:\ncf.br ^b\n}", "^b:\ncf.br ^b", "^b:\ncf.br ^a", BranchMismatch, "entry block"},
  {"%t: tensor<1xf32>", "%r = tensor.insert_slice %t into %t[0] [1] [1] : tensor<1xf32> into tensor<1xf32>", "%r = tensor.", "tensor.parallel_", MisplacedOp, "must stand in 'scf.forall.in_parallel'"},
  {"%k: i32", "\"cf.switch\"(%k)[^b, ^b] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()\n^b:", "1xi32", "2xi32", BranchMismatch, "needs 1 case value"},

  // Symbols and functions.
  {"", "builtin.module {\nfunc.func private @g()\n}", "builtin.module {\nfunc.func private @g()\n}", "func.func private @g()", MisplacedOp, "must be defined in a module"},
  {"", "builtin.module {\nfunc.func private @g()\nfunc.func private @h()\n}", "@h", "@g", Redefinition, "'@g' is already defined"},
  {"", "builtin.module {\nmemref.global \"private\" @g : memref<1xi8>\n}", "private", "secret", BadDeclaration, "visibility"},
  {"", "builtin.module {\nfunc.func private @g()\n}", "private ", "", BadDeclaration, "must be private"},
  {"", "builtin.module attributes {my.a} {\n}", "my.a", "a", BadAttribute, "dialect's prefix"},
  {"", "builtin.module {\n\"func.func\"() <{sym_name = \"g\", sym_visibility = \"private\", function_type = (i8) -> (), arg_attrs = [{my.a}]}> ({}) : () -> ()\n}", "{my.a}", "{my.a}, {}", BadAttribute, "a list of 1 dictionary"},
  {"", "builtin.module {\n\"func.func\"() <{sym_name = \"g\", function_type = (i8) -> ()}> ({\n^bb0(%x: i8):\nfunc.return\n}) : () -> ()\n}", "%x: i8", "%x: i1", BlockArgumentMismatch, "those of the function's type"},
  {"", "builtin.module {\nfunc.func @loop() {\ncall @loop() : () -> ()\nreturn\n}\n}", "call @loop", "call @lop", UndefinedSymbol, "did you mean '@loop'"},
  {"", "builtin.module {\nfunc.func @g() {\ncall @g() : () -> ()\nreturn\n}\n}", "call @g", "call @m::@g", UndefinedSymbol, "another module"},
  {"%g: () -> i8", "%r = func.call_indirect %g() : () -> i8", "%r = func.call_indirect %g() : () -> i8", R"("func.call_indirect"(%g) : (() -> i8) -> ())", CallMismatch, "has 0 results"},
  {"%g: () -> i8", R"(%r = "func.call_indirect"(%g) : (() -> i8) -> i8)", "i8) -> i8", "i8) -> i1", CallMismatch, "gives i1"},
  {"", "builtin.module {\nfunc.func @g(%x: i8) -> i8 {\nreturn %x : i8\n}\n}", "-> i8", "-> i1", ReturnMismatch, "'@g' returns i1"},
  {"", "builtin.module {\n\"memref.global\"() <{sym_name = \"g\", type = memref<1xi8>, initial_value = dense<0> : tensor<1xi8>}> : () -> ()\n}", "tensor<1", "tensor<2", BadConstant, "initial value"},
  {"", "builtin.module {\n\"memref.global\"() <{sym_name = \"g\", type = memref<1xi8>}> : () -> ()\n}", "1xi8", "?xi8", BadDeclaration, "static shape"},
  {"", "builtin.module {\nfunc.func private @g(i8)\n%f = func.constant @g : (i8) -> ()\n}", ": (i8)", ": (i1)", ResultTypeMismatch, "the type of the function"},
  {"", "builtin.module {\nmemref.global @g : memref<1xi8>\n%m = memref.get_global @g : memref<1xi8>\n}", "get_global @g : memref<1", "get_global @g : memref<2", ResultTypeMismatch, "the type of the global"},

  // arith and math.
  {"%a: tensor<2xf32, 7>, %b: tensor<2xf32>", R"(%r = "arith.addf"(%a, %a) : (tensor<2xf32, 7>, tensor<2xf32, 7>) -> tensor<2xf32, 7>)", "%a) : (tensor<2xf32, 7>, tensor<2xf32, 7>)", "%b) : (tensor<2xf32, 7>, tensor<2xf32>)", SameTypeRequired, "one type"},
  {"%a: tensor<2xf32>", R"(%r = "arith.negf"(%a) : (tensor<2xf32>) -> tensor<2xf32>)", "-> tensor<2", "-> tensor<?", SameTypeRequired, "one type"},
  {"%a: vector<2xf32>, %n: vector<2xi8>", "%r = math.fpowi %a, %n : vector<2xf32>, vector<2xi8>", "2xi8", "3xi8", SameTypeRequired, "the exponent"},
  {"", R"(%c = "arith.constant"() <{value = 1 : i8}> : () -> i8)", "<{value = 1 : i8}>", "", BadConstant, "no 'value'"},
  {"", R"(%c = "arith.constant"() <{value = 1 : i8}> : () -> i8)", "1 : i8", "[]", BadConstant, "an integer, a float or elements"},
  {"", R"(%c = "arith.constant"() <{value = 1 : i8}> : () -> i8)", "-> i8", "-> i1", BadConstant, "the result is i1"},
  {"", "%c = arith.constant 1 : i8", "i8", "ui8", BadConstant, "signless"},
  {"", "%c = arith.constant dense<[1, 1]> : vector<[2]xi8>", "1]>", "2]>", BadConstant, "one value for all lanes", Release::V20},

  // tensor.
  {"%t: tensor<4xf32>", "%r = tensor.cast %t : tensor<4xf32> to tensor<?xf32>", "?xf32", "?xf64", InvalidCast, "cannot change the element type"},
  {"%t: tensor<4xf32>", "%r = tensor.bitcast %t : tensor<4xf32> to tensor<4xi32>", "i32", "i8", InvalidCast, "one width"},
  {"%t: tensor<4xf32>", "%r = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4xf32>", "%t : (tensor<4xf32>)", ": ()", OperandCount, "needs an input"},
  {"%t: tensor<4xf32>", "%r = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4xf32>", "(0)", "(1)", BadIndexAttribute, "no dim 1"},
  {"%t: tensor<4xf32>", "%r = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4xf32>", "-> tensor<4", "-> tensor<4x1", OperandRank, "the result has rank 2"},
  {"%a: tensor<1x3xf32>, %b: tensor<2x3xf32>", "%r = tensor.concat dim(0) %a, %b : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>", "2x3", "2x4", ShapeMismatch, "dim 1 is 4"},
  {"%n: index", "%r = tensor.empty(%n) : tensor<?xf32>", "(%n)", "()", OperandCount, "1 dynamic dim"},
  {"%v: f32", "%r = tensor.from_elements %v : tensor<1xf32>", "1x", "2x", OperandCount, "cannot be made of 1 element"},
  {"%t: tensor<4xf32>, %v: f32", "%r = tensor.pad %t low[1] high[2] {\n^bb0(%i: index):\ntensor.yield %v : f32\n} : tensor<4xf32> to tensor<7xf32>", "[2]", "[2, 0]", OperandCount, "'high' has 2"},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "index", "f32", WrongType, "coordinates"},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "[0]", "[2]", BadIndexAttribute, "rising order"},
  {"%t: tensor<4x5xf32>, %x: tensor<3x1xindex>", "%r = tensor.gather %t[%x] gather_dims([0]) : (tensor<4x5xf32>, tensor<3x1xindex>) -> tensor<3x5xf32>", "3x1x", "3x2x", ShapeMismatch, "the last dim", Release::V20},
  {"%t: tensor<4xf32>, %x: tensor<4x1xindex>", "%r = tensor.scatter %t into %t[%x] scatter_dims([0]) unique : (tensor<4xf32>, tensor<4xf32>, tensor<4x1xindex>) -> tensor<4xf32>", "unique", "", BadAttribute, "needs 'unique'"},
  {"%t: tensor<4xf32>, %i: index", "%r = tensor.dim %t, %i : tensor<4xf32>", "4x", "", OperandRank, "has no dim"},

  // Slices and reshapes.
  {"%t: tensor<8xf32>", R"(%r = "tensor.extract_slice"(%t) <{static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (tensor<8xf32>) -> tensor<4xf32>)", "array<i64: 0>", "array<i32: 0>", BadAttribute, "a list of i64"},
  {"%t: tensor<8xf32>", R"(%r = "tensor.extract_slice"(%t) <{static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (tensor<8xf32>) -> tensor<4xf32>)", "i64: 0", "i64: -9223372036854775808", OperandCount, "1 dynamic entry"},
  {"%t: tensor<8xf32>", "%r = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>", "[0]", "[0, 0]", BadSlice, "needs 1 offset, not 2"},
  {"%t: tensor<8xf32>", "%r = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>", "[0]", "[-1]", BadSlice, "cannot be negative"},
  {"%t: tensor<8xf32>", "%r = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>", "[4]", "[3]", BadSlice, "the sizes make 3"},
  {"%t: tensor<8xf32>", "%r = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32>", "[0]", "[8]", BadSlice, "starts at 8", Release::V21},
  {"%m: memref<8xf32>", "%r = memref.subview %m[0] [4] [1] : memref<8xf32> to memref<4xf32>", "4xf32", "4xf32, 1", BadSlice, "memory space"},
  {"%m: memref<8xf32>", "%r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32>", "[1]", "[2]", BadSlice, "strided<[2]>"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "[[0, 1]]", "[0, 1]", BadAttribute, "lists of dims"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "6x", "6x1x1x", BadReshape, "rank 2 to rank 3"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "6x", "5x", BadReshape, "5"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "[[0, 1]]", "[[0], [1]]", BadReshape, "there are 2 groups"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "[[0, 1]]", "[[]]", BadReshape, "a group of dims is empty"},
  {"%t: tensor<2x3xf32>", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>", "[[0, 1]]", "[[0]]", BadReshape, "the groups list 1 dim"},
  {"%m: memref<6xf32>", "%r = memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>", "[2, 3]", "[3, 2]", BadReshape, "'output_shape' makes 3x2"},
  {"%m: memref<2x3xf32>", "%r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<6xf32>", "6xf32", "6xf32, strided<[2]>", BadReshape, "must have none"},
  {"%m: memref<2x3xf32, strided<[6, 2]>>", "%r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[6, 2]>> into memref<6xf32, strided<[2]>>", "[2]", "[3]", BadReshape, "expected memref<6xf32, strided<[2]>>"},
  {"%m: memref<1xf32>", "%r = memref.collapse_shape %m [] : memref<1xf32> into memref<f32>", "1x", "2x", BadReshape, "rank 0 holds one element"},
  {"%t: tensor<6xf32>, %s: tensor<2xi32>", "%r = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>", "i32", "f32", WrongType, "list of signless integers"},
  {"%t: tensor<6xf32>, %s: tensor<2xi32>", "%r = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>", "2xi32", "3xi32", BadReshape, "has 3 sizes"},
  {"%t: tensor<6xf32>, %s: tensor<2xi32>", "%r = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>", "6x", "7x", BadReshape, "number of elements"},
  {"%m: memref<16xi8>, %i: index", "%r = memref.view %m[%i][] : memref<16xi8> to memref<4xf32>", "i8", "i16", WrongType, "buffer of bytes"},
  {"%m: memref<16xi8>, %i: index", "%r = memref.view %m[%i][] : memref<16xi8> to memref<4xf32>", "f32", "f32, strided<[2]>", BadReshape, "no layout"},
  {"%m: memref<2x3xf32>", "%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>", "(j, i)", "(j, j)", BadIndexAttribute, "must permute"},
  {"%m: memref<2x3xf32>", "%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>", "3x2", "3x3", BadReshape, "the transpose makes 3x2"},

  // memref and bufferization.
  {"%m: memref<4xf32>", "%r = memref.realloc %m : memref<4xf32> to memref<8xf32>", "8x", "8x1x", WrongType, "rank 1"},
  {"%m: memref<4xf32>", R"(%r = "memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<4xf32>) -> memref<4xf32>)", R"(%r = "memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<4xf32>) -> memref<4xf32>)", R"("memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<4xf32>) -> ())", OperandCount, "1 result, not 0", Release::V21},
  {"%m: memref<4xf32>", R"(%r = "memref.assume_alignment"(%m) <{alignment = 8 : i32}> : (memref<4xf32>) -> memref<4xf32>)", "-> memref<4", "-> memref<5", ResultTypeMismatch, "the type of the operand"},
  {"%m: memref<f32>, %v: f32", "%r = memref.atomic_rmw assign %v, %m[] : (f32, memref<f32>) -> f32", "f32", "index", UnsupportedElementType, "signless integers or floats"},
  {"%m: memref<f32>, %v: f32", R"(%r = "memref.atomic_rmw"(%v, %m) <{kind = 0}> : (f32, memref<f32>) -> f32)", "= 0", "= 99", BadAttribute, "no way to combine"},
  {"%m: memref<4xf32>", "%r = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>", "4xf32, 1", "?xf32, 1", InvalidCast, "only the memory space"},
  {"%m: memref<4xf32>", R"("memref.distinct_objects"(%m) : (memref<4xf32>) -> memref<4xf32>)", "-> memref<4xf32>", "-> ()", OperandCount, "a result for each"},
  {"%m: memref<f32>", "memref.extract_strided_metadata %m : memref<f32> -> memref<f32>, index", ", index", ", index, index", ResultTypeMismatch, "gives 2 results"},
  {"%m: memref<f32>", "memref.extract_strided_metadata %m : memref<f32> -> memref<f32>, index", "-> memref<f32>", "-> memref<f64>", ResultTypeMismatch, "base buffer"},
  {"%m: memref<f32>", "memref.extract_strided_metadata %m : memref<f32> -> memref<f32>, index", "index", "i64", WrongType, "needs an index"},
  {"%m: memref<f32>, %n: index, %tag: memref<i32>", "memref.dma_start %m[], %m[], %n, %tag[] : memref<f32>, memref<f32>, memref<i32>", "<i32", "<1xi32", OperandCount, "an index for each dim"},
  {"%m: memref<f32>, %n: index, %tag: memref<i32>", "memref.dma_start %m[], %m[], %n, %tag[], %n, %n : memref<f32>, memref<f32>, memref<i32>", "%n, %n", "%n", OperandCount, "lacks a count"},
  {"%m: memref<f32>, %n: index, %tag: memref<i32>", "memref.dma_start %m[], %m[], %n, %tag[] : memref<f32>, memref<f32>, memref<i32>", "memref<i32>", "i32", WrongType, "a ranked memref"},
  {"%t: tensor<4xf32>", "%m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>", "memref<4", "memref<5", InvalidCast, "differ in shape"},
  {"%t: tensor<?xf32>, %n: index", "%r = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>", "() copy", "(%n) copy", OperandCount, "takes its sizes"},
  {"%m: memref<f32>, %c: i1", "bufferization.dealloc (%m : memref<f32>) if (%c)", "(%c)", "(%c, %c)", OperandCount, "a condition for each"},
  {"%t: tensor<4xf32>, %m: memref<4xf32>", "bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()", "memref<4", "memref<*", OperandRank, "on both sides"},
  {"%t: tensor<4xf32>", "%r = bufferization.materialize_in_destination %t in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>", "in %t", "in writable %t", BadAttribute, "only a memref destination"},
  {"%m: memref<f32>", "%r = memref.generic_atomic_rmw %m[] : memref<f32> {\n^bb0(%x: f32):\nmemref.atomic_yield %x : f32\n}", "%x: f32", "%x: f32, %y: f32", BlockArgumentMismatch, "the current value"},

  // scf.
  {"%n: index", "%s = arith.constant 1 : index\nscf.parallel (%i) = (%n) to (%n) step (%s) {\n}", "constant 1", "constant 0", BadLoop, "must be positive"},
  {"%n: index", "\"scf.parallel\"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({\n^bb0(%i: index):\nscf.reduce\n}) : (index, index, index) -> ()", "1, 1, 1", "2, 1, 0", BadLoop, "needs some counters"},
  {"%n: index", "\"scf.for\"(%n, %n, %n) ({\n^bb0(%i: index):\nscf.yield\n}) : (index, index, index) -> ()", "-> ()", "-> i1", BadLoop, "carries 0 values"},
  {"%n: index", "\"scf.for\"(%n, %n, %n) ({\n^bb0(%i: index):\nscf.yield\n}) : (index, index, index) -> ()", "%i: index", "%i: i8", BlockArgumentMismatch, "the counter, then each carried value"},
  {"%n: index", "%r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {\nscf.reduce(%i : index) {\n^bb0(%a: index, %b: index):\nscf.reduce.return %a : index\n}\n}", "(%i : index) {\n^bb0(%a: index, %b: index):\nscf.reduce.return %a : index\n}", "", BadLoop, "reduces 0 values"},
  {"%n: index", "scf.parallel (%i) = (%n) to (%n) step (%n) {\n\"scf.reduce\"() : () -> ()\n}", "() : ()", "() ({\n}) : ()", BadRegion, "0 values, but 1 region"},
  {"%n: index", "%r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {\nscf.reduce(%i : index) {\n^bb0(%a: index, %b: index):\nscf.reduce.return %a : index\n}\n}", "%b: index", "%b: i8", BlockArgumentMismatch, "the two values to combine"},
  {"%n: index, %v: i8", "%r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {\nscf.reduce(%i : index) {\n^bb0(%a: index, %b: index):\nscf.reduce.return %a : index\n}\n}", "%a : index", "%v : i8", YieldMismatch, "the reduction gives"},
  {"%n: index, %v: i8", "%r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {\nscf.reduce(%i : index) {\n^bb0(%a: index, %b: index):\nscf.reduce.return %a : index\n}\n}", "(%n) -> index", "(%v) -> i8", ResultTypeMismatch, "the value it reduces"},
  {"%n: index", "\"scf.parallel\"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({\n^bb0(%i: index):\nscf.reduce\n}) : (index, index, index) -> ()", "%i: index", "%i: i8", BlockArgumentMismatch, "an index for each counter"},
  {"", "\"scf.forall\"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>}> ({\n^bb0(%i: index):\nscf.forall.in_parallel {\n}\n}) : () -> ()", "i64: 4", "i64: 4, 4", BadLoop, "two bounds and a step"},
  {"", "scf.forall (%i) in (4) {\n} {mapping = [#gpu.thread<x>]}", "<x>", "<x>, #gpu.thread<y>", BadLoop, "'mapping' has 2 entries"},
  {"", "scf.forall (%i) in (4) {\nscf.forall.in_parallel {\n}\n}", "in_parallel {", "in_parallel {\n%c = arith.constant 0 : i8", MisplacedOp, "holds only"},
  {"", "\"scf.forall\"() <{staticLowerBound = array<i64: 0>, staticUpperBound = array<i64: 4>, staticStep = array<i64: 1>, operandSegmentSizes = array<i32: 0, 0, 0, 0>}> ({\n^bb0(%i: index):\nscf.forall.in_parallel {}\n}) : () -> ()", "%i: index", "%i: i8", BlockArgumentMismatch, "then each of 'shared_outs'"},
  {"%n: index", "\"scf.index_switch\"(%n) <{cases = array<i64>}> ({\nscf.yield\n}) : (index) -> ()", "<i64>", "<i64: 1>", BadRegion, "1 case value, but 0 cases"},
  {"%c: i1, %v: f32", "%r = scf.while : () -> f32 {\nscf.condition(%c) %v : f32\n} do {\n^bb0(%y: f32):\nscf.yield\n}", "%v : f32", "%c : i1", YieldMismatch, "the loop gives"},
  {"%c: i1, %v: f32", "%r = scf.while : () -> f32 {\nscf.condition(%c) %v : f32\n} do {\n^bb0(%y: f32):\nscf.yield\n}", "scf.yield", "scf.yield %y : f32", YieldMismatch, "the loop carries"},
  {"%c: i1", "\"scf.while\"(%c) ({\n^bb0(%x: i1):\nscf.condition(%c)\n}, {\nscf.yield %c : i1\n}) : (i1) -> ()", "%x: i1", "%x: i8", BlockArgumentMismatch, "one for each initial value"},
  {"%c: i1, %v: f32", "%r = scf.while : () -> f32 {\nscf.condition(%c) %v : f32\n} do {\n^bb0(%y: f32):\nscf.yield\n}", "%y: f32", "%y: f32, %z: f32", BlockArgumentMismatch, "one for each result"},

  // affine.
  {"%n: index", "affine.for %i = 0 to 4 {\n%r = affine.apply affine_map<()[s] -> (s)>()[%n]\n}", "[%n]", "[%i]", BadAffineOperand, "symbol", Release::V21},
  {"%n: index", R"(%r = "affine.apply"(%n) <{map = affine_map<(i) -> (i)>}> : (index) -> index)", "(i) ->", "(i, j) ->", OperandCount, "takes 2 dims"},
  {"%n: index", "%r = affine.apply affine_map<(i) -> (i)>(%n)", "-> (i)", "-> (i, i)", BadAttribute, "one result, not 2"},
  {"%n: index", "%r = affine.min affine_map<(i) -> (i)>(%n)", "-> (i)", "-> ()", BadAttribute, "no result"},
  {"%m: memref<4xf32>", "%r = affine.load %m[0] : memref<4xf32>", "[0]", "[0, 0]", OperandCount, "given 2 indices"},
  {"", "affine.for %i = 0 to 4 step 2 {\n}", "step 2", "step -2", BadLoop, "must be positive"},
  {"", "\"affine.for\"() <{lowerBoundMap = affine_map<() -> (0)>, upperBoundMap = affine_map<() -> (4)>, step = 1 : index, operandSegmentSizes = array<i32: 0, 0, 0>}> ({\n^bb0(%i: index):\naffine.yield\n}) : () -> ()", "%i: index", "%i: i8", BlockArgumentMismatch, "the counter, then each carried value"},
  {"", "\"affine.parallel\"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, upperBoundsGroups = dense<[1]> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>, reductions = [], steps = [1]}> ({\n^bb0(%i: index):\naffine.yield\n}) : () -> ()", "(4)", "(4, 5)", BadLoop, "share the 2 bounds"},
  {"", "affine.parallel (%i) = (0) to (4) step (1) {\n}", "(1)", "(1, 1)", BadLoop, "two bounds and a step"},
  {"%v: f32", "%r = affine.parallel (%i) = (0) to (4) reduce (\"addf\") -> f32 {\naffine.yield %v : f32\n}", " reduce (\"addf\")", "", BadLoop, "0 reductions"},
  {"", "\"affine.parallel\"() <{lowerBoundsMap = affine_map<() -> (0)>, lowerBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>, upperBoundsGroups = dense<1> : tensor<1xi32>, steps = [1], reductions = []}> ({\n^bb0(%i: index):\naffine.yield\n}) : () -> ()", "%i: index", "%i: index, %j: index", BlockArgumentMismatch, "an index for each counter"},
  {"%n: index", "%r = affine.linearize_index [%n, %n] by (2, 3) : index", "(2, 3)", "(2, 3, 4)", OperandCount, "a basis of 3 sizes"},
  {"%n: index", "%r:2 = affine.delinearize_index %n into (2, 3) : index, index", "(2, 3)", "(2, 0)", BadAttribute, "must be positive"},

  // linalg.
  {"%m: memref<f32>", "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%m : memref<f32>) {\n^bb0(%x: f32):\nlinalg.yield %x : f32\n}", "%x : f32", "", YieldMismatch, "yields 0 values"},
  {"%m: memref<f32>, %v: f64", "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%m : memref<f32>) {\n^bb0(%x: f32):\nlinalg.yield %x : f32\n}", "%x : f32", "%v : f64", YieldMismatch, "'%m' holds f32"},
  {"%m: memref<f32>", "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%m : memref<f32>) {\n^bb0(%x: f32):\nlinalg.yield %x : f32\n}", "(%x: f32)", "(%x: f32, %y: f32)", BlockArgumentMismatch, "has 2 arguments, but needs 1"},
  {"%m: memref<f32>, %v: f32", "linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%m : memref<f32>) {\n^bb0(%x: f32):\nlinalg.yield %v : f32\n}", "%x: f32", "%x: f64", BlockArgumentMismatch, "an element of '%m'"},
  {"%m: memref<4xf32>", R"(linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 })", "indexing_maps = [affine_map<(i) -> (i)>], ", "", BadIndexingMaps, "needs 'indexing_maps'"},
  {"%m: memref<4xf32>", R"(linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 })", "affine_map<(i) -> (i)>", "1", BadIndexingMaps, "a list of affine maps"},
  {"%m: memref<4xf32>", R"(linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 })", R"(["parallel"])", "1", BadIteratorType, "must be a list"},
  {"%m: memref<4xf32>", R"(linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 })", "parallel", "serial", BadIteratorType, "is no iterator type"},
  {"", "%i = arith.constant 0 : index", "arith.constant", "linalg.index", MisplacedOp, "body of a structured op"},
  {"%a: memref<4xf32>, %b: memref<4xf32>", "linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)", "a: memref<4xf32>, %b: memref<4xf32>) {\nlinalg.copy ins(%a : memref", "a: tensor<4xf32>, %b: memref<4xf32>) {\nlinalg.copy ins(%a : tensor", MixedTensorMemref, "only tensors or only memrefs"},
  {"%a: memref<?xf32>, %b: memref<4xf32>", "linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<4xf32>)", "?", "5", ShapeMismatch, "5"},
  {"%m: memref<4xf32>", "linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "#linalg.type_fn<cast_signed>", "1", BadFunctionAttribute, "must be a #linalg.type_fn"},
  {"%m: memref<4xf32>", "linalg.copy {cast = #linalg.type_fn<cast_signed>} ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)", "cast_signed", "cast_wide", BadFunctionAttribute, "'cast_wide' is no"},
  {"%v: f32, %m: memref<4xf32>", "linalg.fill ins(%v : f32) outs(%m : memref<4xf32>)", "4x", "*x", WrongType, "a ranked memref"},
  {"%v: f32, %t: tensor<4xf32>", "linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>", " -> tensor<4xf32>", "", ResultTypeMismatch, "one for each tensor output"},
  {"%v: f32, %t: tensor<4xf32>", "linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>", "-> tensor<4", "-> tensor<5", ResultTypeMismatch, "the output '%t'"},
  {"%v: bf16, %m: memref<bf16>", "\"linalg.fill\"(%v, %m) <{operandSegmentSizes = array<i32: 1, 1>}> ({\n^bb0(%x: bf16, %y: bf16):\nlinalg.yield %y : bf16\n}) : (bf16, memref<bf16>) -> ()", "bf16, ", "f32, ", UnsupportedElementType, "the output holds bf16", Release::V22},
  {"%a: memref<?xf32>, %b: memref<4xf32>", "linalg.softmax dimension(0) ins(%a : memref<?xf32>) outs(%b : memref<4xf32>)", "?", "5", ShapeMismatch, "the input is 5"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "[0]", "[1]", BadPack, "inner_dims_pos"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>, %n: index", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "[2]", "[%n]", BadPack, "a tile size is a value"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "[2]", "[0]", BadPack, "a tile size is 0"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "[0]", "[0, 0]", BadPack, "names dim 0 twice"},
  {"%t: tensor<8x3xf32>, %o: tensor<4x3x2xf32>", "%r = linalg.pack %t outer_dims_perm = [0, 1] inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8x3xf32> -> tensor<4x3x2xf32>", "[0, 1]", "[0]", BadPack, "'outer_dims_perm' lists 1 dim"},
  {"%t: tensor<8xf32>, %o: tensor<4x2xf32>", "%r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<8xf32> -> tensor<4x2xf32>", "[2]", "[2, 2]", BadPack, "'inner_tiles' has 2 sizes"},
  {"%t: tensor<7xf32>, %o: tensor<4x2xf32>, %p: f32", "%r = linalg.pack %t padding_value(%p : f32) inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<7xf32> -> tensor<4x2xf32>", ": f32", ": f16", WrongType, "the tensor's element type"},
  {"%f: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>", "%r = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>", "2x3x3", "3x3", OperandRank, "must have rank 4"},
  {"%f: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>", "%r = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>", "3x3", "4x4", ShapeMismatch, "3"},
  {"%f: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>", "%r = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>", "5x2x", "5x3x", ShapeMismatch, "the transform gives 6x6x5x2"},
  {"%f: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>", R"(%r = "linalg.winograd_filter_transform"(%f, %o) <{fmr = 1 : i32}> : (tensor<2x3x3x5xf32>, tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>)", "<{fmr = 1 : i32}>", "", BadAttribute, "needs its sizes"},
  {"%a: memref<?xf32>, %c: memref<f32>", "linalg.dot ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%c : memref<f32>)", "?", "*", OperandRank, "must have a rank"},
  {"%v: tensor<6x6x1x1x2x3xf32>, %o: tensor<2x4x4x3xf32>", "%r = linalg.winograd_output_transform fmr(F_4_3) ins(%v : tensor<6x6x1x1x2x3xf32>) outs(%o : tensor<2x4x4x3xf32>) -> tensor<2x4x4x3xf32>", "6x6", "5x6", ShapeMismatch, "a tile has size 6"},
  {"%m: memref<1x1x1xf32>", "linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<1xi64>} ins(%m, %m : memref<1x1x1xf32>, memref<1x1x1xf32>) outs(%m : memref<1x1x1xf32>)", "1xi64", "2xi64", BadIndexAttribute, "must hold"},
  {"%m: memref<4xf32>", R"("linalg.transpose"(%m, %m) <{permutation = array<i64: 0>}> ({ ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }) : (memref<4xf32>, memref<4xf32>) -> ())", "array<i64: 0>", "unit", BadIndexAttribute, "a list of dims"},

  // vector and index
  {"%a: vector<2xf32>", "%r = arith.extf %a : vector<2xf32> to vector<2xf64>", "2xf64", "[2]xf64", InvalidCast, "shape"},
  {"%i: index", "%r = index.casts %i : index to si8", "to si8", "to index", InvalidCast, "no cast is needed"},
  {"%v: vector<4x8xf32>", "%r = vector.bitcast %v : vector<4x8xf32> to vector<4x16xf16>", "4x16", "8x8", InvalidCast, "only the last dim"},
  {"%v: vector<4x8xf32>", "%r = vector.bitcast %v : vector<4x8xf32> to vector<4x16xf16>", "4x16", "4x8", InvalidCast, "256 bits"},
  {"%v: vector<4x8xf32>", "%r = vector.broadcast %v : vector<4x8xf32> to vector<2x4x8xf32>", "2x4x8", "8", ShapeMismatch, "cannot drop dims"},
  {"%v: vector<4x8xf32>", "%r = vector.broadcast %v : vector<4x8xf32> to vector<2x4x8xf32>", "2x4x8", "4x8x8", ShapeMismatch, "is 4 and cannot become 8"},
  {"%v: vector<4x8xf32>", "%r = vector.broadcast %v : vector<4x8xf32> to vector<2x4x8xf32>", "2x4x8", "4x[8]", ShapeMismatch, "cannot become [8]", Release::V20},
  {"%x: f32", "%r = vector.broadcast %x : f32 to vector<2xf32>", "2xf32", "2xf16", InvalidCast, "element type"},
  {"%x: f32", "%r = vector.broadcast %x : f32 to vector<2xf32>", ": f32", ": tensor<f32>", WrongType, "a scalar or a vector"},
  {"%v: vector<4x8xf32>", "%r = vector.extract %v[3, 7] : f32 from vector<4x8xf32>", "7]", "8]", BadSlice, "position 8 is outside dim 1"},
  {"%v: vector<4x8xf32>", "%r = vector.extract %v[3, 7] : f32 from vector<4x8xf32>", "7]", "7, 0]", OperandCount, "rank 2, but is given 3"},
  {"%v: vector<4x8xf32>", "%r = vector.extract %v[3, 7] : f32 from vector<4x8xf32>", ", 7]", "]", ResultTypeMismatch, "must be vector<8xf32>"},
  {"%x: f32, %v: vector<4x8xf32>", "%r = vector.insert %x, %v [3, 7] : f32 into vector<4x8xf32>", ", 7]", "]", WrongType, "must be vector<8xf32>"},
  {"%x: f32, %v: vector<4x8xf32>", "%r = vector.insert %x, %v [3, 7] : f32 into vector<4x8xf32>", ": f32", ": vector<f32>", WrongType, "must be f32", Release::V21},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "offsets = [1]", "offsets = [3]", BadSlice, "2 lanes from offset 3"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "offsets = [1]", "offsets = [4]", BadSlice, "offset 4 is outside"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "offsets = [1]", "offsets = [1, 0, 0]", BadSlice, "given 3 offsets"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "sizes = [2]", "sizes = [2, 8]", BadSlice, "one for each offset"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "sizes = [2]", "sizes = [0]", BadSlice, "at least one lane"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "sizes = [2]", "sizes = [3]", ResultTypeMismatch, "vector<3x8xf32>"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "strides = [1]", "strides = [2]", BadSlice, "strides of 1"},
  {"%v: vector<4x8xf32>", "%r = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x8xf32> to vector<2x8xf32>", "<4x", "<[4]x", BadSlice, "takes all of it"},
  {"%s: vector<2xf32>, %v: vector<4x8xf32>", "%r = vector.insert_strided_slice %s, %v {offsets = [3, 5], strides = [1]} : vector<2xf32> into vector<4x8xf32>", "[3, 5]", "[3, 7]", BadSlice, "past the end of dim 1"},
  {"%s: vector<2xf32>, %v: vector<4x8xf32>", "%r = vector.insert_strided_slice %s, %v {offsets = [3, 5], strides = [1]} : vector<2xf32> into vector<4x8xf32>", "[3, 5]", "[3]", BadSlice, "'offsets' has 1 entry"},
  {"%s: vector<2xf32>, %v: vector<4x8xf32>", "%r = vector.insert_strided_slice %s, %v {offsets = [3, 5], strides = [1]} : vector<2xf32> into vector<4x8xf32>", "<2xf32>", "<1x1x2xf32>", BadSlice, "more dims"},
  {"%s: vector<2xf32>, %v: vector<4x8xf32>", "%r = vector.insert_strided_slice %s, %v {offsets = [3, 5], strides = [1]} : vector<2xf32> into vector<4x8xf32>", "4x8", "4x[8]", BadSlice, "fills all of a scalable dim"},
  {"%v: vector<[8]xf32>", "%r = vector.scalable.extract %v[4] : vector<2xf32> from vector<[8]xf32>", "[4]", "[3]", BadSlice, "no multiple of 2"},
  {"%w: vector<2x8xf32>, %v: vector<4x8xf32>", "%r = vector.shuffle %v, %w [5, 0] : vector<4x8xf32>, vector<2x8xf32>", "[5,", "[6,", BadSlice, "the 6 rows"},
  {"%w: vector<2x8xf32>, %v: vector<4x8xf32>", "%r = vector.shuffle %v, %w [5, 0] : vector<4x8xf32>, vector<2x8xf32>", "2x8", "2x7", ShapeMismatch, "first dim"},
  {"%v: vector<2xf32>", R"(%r = "vector.shuffle"(%v, %v) <{mask = array<i64: 3>}> : (vector<2xf32>, vector<2xf32>) -> vector<1xf32>)", "i64: 3", "i64", BadSlice, "at least one position"},
  {"%v: vector<2xf32>", R"(%r = "vector.shuffle"(%v, %v) <{mask = array<i64: 3>}> : (vector<2xf32>, vector<2xf32>) -> vector<1xf32>)", "<1x", "<3x", ResultTypeMismatch, "a row for each position"},
  {"%v: vector<4x8xf32>", "%r = vector.shape_cast %v : vector<4x8xf32> to vector<32xf32>", "<32x", "<30x", BadReshape, "has 32 elements"},
  {"%v: vector<4x8xf32>", "%r = vector.shape_cast %v : vector<4x8xf32> to vector<32xf32>", "<32x", "<[32]x", BadReshape, "0 scalable dims", Release::V20},
  {"%v: vector<4x8xf32>", "%r = vector.transpose %v, [1, 0] : vector<4x8xf32> to vector<8x4xf32>", "[1, 0]", "[1, 1]", BadReshape, "each dim"},
  {"%v: vector<4x8xf32>", "%r = vector.transpose %v, [1, 0] : vector<4x8xf32> to vector<8x4xf32>", "[1, 0]", "[0, 1]", ResultTypeMismatch, "must be vector<4x8xf32>"},
  {"%v: vector<4x8xf32>", "%r = vector.interleave %v, %v : vector<4x8xf32> -> vector<4x16xf32>", "4x16", "8x8", ResultTypeMismatch, "doubled"},
  {"%v: vector<4x8xf32>", "%r:2 = vector.deinterleave %v : vector<4x8xf32> -> vector<4x4xf32>", "4x4", "2x8", ResultTypeMismatch, "halved"},
  {"%v: vector<4x8xf32>", "%r:2 = vector.deinterleave %v : vector<4x8xf32> -> vector<4x4xf32>", "4x8", "4x9", WrongType, "even"},
  {"%x: f32", "%r = vector.from_elements %x, %x : vector<2xf32>", "<2x", "<3x", OperandCount, "3 elements"},
  {"%i: index", "%r = vector.create_mask %i : vector<4xi1>", "<4x", "<4x4x", BadMask, "needs 2 sizes"},
  {"", "%r = vector.constant_mask [2, 3] : vector<4x4xi1>", "3]", "5]", BadMask, "not from 0 to 4"},
  {"", "%r = vector.constant_mask [2, 3] : vector<4x4xi1>", "3]", "0]", BadMask, "all sizes must be 0"},
  {"", "%r = vector.constant_mask [2, 3] : vector<4x4xi1>", "4x4x", "4x[4]x", BadMask, "0 or 4"},
  {"%x: f32", R"(vector.print str "a")", "print", "print %x : f32", BadAttribute, "alone"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.load %m[%i] : memref<8xf32>, vector<2xf32>", "8xf32", "8xf32, strided<[2]>", WrongType, "stride of 1"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.load %m[%i] : memref<8xf32>, vector<2xf32>", "<2x", "<2x2x", ShapeMismatch, "more dims", Release::V21},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.load %m[%i] : memref<8xf32>, vector<2xf32>", "2xf32", "2xi32", WrongType, "holds i32"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "vector.store %v, %m[%i] : memref<8xf32>, vector<4xf32>", "8xf32", "8xvector<2xf32>", WrongType, "not the element type"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "vector.store %v, %m[%i] : memref<8xf32>, vector<4xf32>", "[%i]", "[]", OperandCount, "rank 1"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>", "4xi1", "5xi1", BadMask, "shape of vector<4xf32>"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "vector.compressstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>", "4xi1", "5xi1", BadMask, "shape of vector<4xf32>"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "vector.scatter %m[%i] [%o], %k, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>", "4xi32", "5xi32", ShapeMismatch, "'%o'"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "(a, b) -> (b, a)", "(a, b, c) -> (b, a)", BadIndexingMaps, "needs 2 dims"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "-> (b, a)", "-> (b)", BadIndexingMaps, "has 1 result"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "-> (b, a)", "-> (b, a + 1)", BadIndexingMaps, "one dim, or 0"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "-> (b, a)", "-> (b, b)", BadIndexingMaps, "d1 twice"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "true, true", "true", BadAttribute, "has 1 entry"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "in_bounds", "masked", BadAttribute, "is gone"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : memref<8x9xf32>, vector<2x3xf32>", "2x3xf32", "2x3xi8", WrongType, "24 bits"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i, %i], %p : memref<8x9xf32>, vector<2x3xf32>", "<2x", "<2x2x", BadIndexingMaps, "needs a 'permutation_map'"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32, %k: vector<3xi1>", "%r = vector.transfer_read %m[%i, %i], %p, %k : memref<8x9xf32>, vector<3xf32>", "<3xf", "<1x1x3xf", BadMask, "has no type"},
  {"%m: memref<8xf32>, %i: index, %p: f32", "%r = vector.transfer_read %m[%i], %p : memref<8xf32>, vector<2xf64>", "f32", "complex<f32>", WrongType, "elements that a vector can hold"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32, %v: vector<2xf32>", "vector.transfer_write %v, %m[%i, %i] {in_bounds = [true], permutation_map = affine_map<(a, b) -> (a)>} : vector<2xf32>, memref<8x9xf32>", "-> (a)", "-> (0)", BadIndexingMaps, "cannot broadcast"},
  {"%m: memref<8xvector<2x2xf32>>, %i: index, %v: vector<1x2x2xf32>", "vector.transfer_write %v, %m[%i] : vector<1x2x2xf32>, memref<8xvector<2x2xf32>>", "1x2x2", "2", ShapeMismatch, "fewer dims"},
  {"%m: memref<8xvector<2xf32>>, %i: index, %v: vector<3x2xf32>, %k: vector<3xi1>", "vector.transfer_write %v, %m[%i] : vector<3x2xf32>, memref<8xvector<2xf32>>", "[%i]", "[%i], %k", BadMask, "where the elements are vectors"},
  {"%t: tensor<8xf32>, %i: index, %v: vector<2xf32>", R"("vector.transfer_write"(%v, %t, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(a) -> (a)>}> : (vector<2xf32>, tensor<8xf32>, index) -> tensor<8xf32>)", "-> tensor<8xf32>", "-> ()", ResultTypeMismatch, "has one result"},
  {"%m: memref<8xf32>, %i: index, %v: vector<2xf32>, %k: vector<2xi1>", R"("vector.transfer_write"(%v, %m, %i, %k) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 1>, permutation_map = affine_map<(a) -> (a)>}> : (vector<2xf32>, memref<8xf32>, index, vector<2xi1>) -> ())", "2xi1", "3xi1", WrongType, "in the order of the source"},
  {"%t: tensor<8xf32>, %i: index, %v: vector<2xf32>", R"("vector.transfer_write"(%v, %t, %i) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(a) -> (a)>}> : (vector<2xf32>, tensor<8xf32>, index) -> tensor<8xf32>)", "-> tensor<8", "-> tensor<9", ResultTypeMismatch, "the type of its tensor"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.type_cast %m : memref<8x9xf32> to memref<8xvector<9xf32>>", "<9x", "<7x", InvalidCast, "only move dims"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.type_cast %m : memref<8x9xf32> to memref<8xvector<9xf32>>", ">>", ">, 1>", InvalidCast, "memory space"},
  {"%m: memref<8x9xf32>, %i: index, %p: f32", "%r = vector.type_cast %m : memref<8x9xf32> to memref<8xvector<9xf32>>", "8x9xf32", "8x9xf32, strided<[10, 1]>", WrongType, "contiguous"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.reduction <add>, %v : vector<4xf32> into f32", "add", "maxsi", UnsupportedElementType, "'maxsi' does not take f32"},
  {"%s: vector<2xf32>, %v: vector<4x8xf32>", "%r = vector.multi_reduction <add>, %v, %v [] : vector<4x8xf32> to vector<4x8xf32>", "[]", "[1]", ResultTypeMismatch, "must be vector<4xf32>"},
  {"%v: vector<4xf32>, %x: f32", R"(%r = "vector.multi_reduction"(%v, %x) <{kind = #vector.kind<add>, reduction_dims = array<i64: 0>}> : (vector<4xf32>, f32) -> f32)", ", %x) <{kind = #vector.kind<add>, reduction_dims = array<i64: 0>}> : (vector<4xf32>, f32)", ") <{kind = #vector.kind<add>, reduction_dims = array<i64: 0>}> : (vector<4xf32>)", OperandCount, "needs an accumulator"},
  {"%s: vector<4xf32>, %v: vector<4x8xf32>", "%r:2 = vector.scan <add>, %v, %s {inclusive = true, reduction_dim = 1} : vector<4x8xf32>, vector<4xf32>", "= 1", "= 2", BadAttribute, "no dim 2"},
  {"%s: vector<4xf32>, %v: vector<4x8xf32>", "%r:2 = vector.scan <add>, %v, %s {inclusive = true, reduction_dim = 1} : vector<4x8xf32>, vector<4xf32>", "= 1", "= 0", WrongType, "must be vector<8xf32>"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", "%r = vector.outerproduct %b, %c : vector<3xf32>, vector<2xf32>", "<2xf32", "<2xf16", SameTypeRequired, "element type"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", "%r = vector.outerproduct %b, %c : vector<3xf32>, vector<2xf32>", "<3xf32", "<[3]xf32", ShapeMismatch, "scalable"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", "%r = vector.outerproduct %b, %c : vector<3xf32>, vector<2xf32>", "<2xf32", "<2x2xf32", WrongType, "rank 1"},
  {"%b: vector<3xf32>, %c: vector<2xf32>", R"(%r = "vector.outerproduct"(%b, %c) : (vector<3xf32>, vector<2xf32>) -> vector<3x2xf32>)", "3x2", "2x3", ResultTypeMismatch, "the dims of both operands"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "<3xf32", "<4xf32", ShapeMismatch, "d1 is 3 in '%a' but 4 in '%b'"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "<2xf32", "<5xf32", ShapeMismatch, "d0 is 5 in '%c' but 2 in '%a'"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "<3xf32", "<3xf16", SameTypeRequired, "element type"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "f32", "si32", UnsupportedElementType, "signless"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", R"("reduction")", R"("parallel")", BadIndexingMaps, "needs a reduction loop"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", R"("reduction")", R"("window")", BadIteratorType, R"(not "window")"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", R"("reduction")", R"("reduction", "parallel")", BadIndexingMaps, "3 iterator types"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", ", affine_map<(i, k) -> (i)>", "", BadIndexingMaps, "3 affine maps"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "-> (k)", "-> (k + i)", BadIndexingMaps, "only name dims"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", "-> (k)", "-> (k, i)", OperandRank, "2 results"},
  {"%a: vector<3xf32>, %x: f32", R"(%r = "vector.contract"(%a, %a, %x) <{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [#vector.iterator_type<reduction>]}> : (vector<3xf32>, vector<3xf32>, f32) -> f32)", ", iterator_types = [#vector.iterator_type<reduction>]", "", BadIteratorType, "needs a list of 'iterator_types'"},
  {"%a: vector<3xf32>, %x: f32", R"(%r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32)", " f32", " vector<f32>", ResultTypeMismatch, "all dims are contracted"},
  {"%a: vector<2x3xf32>, %b: vector<3xf32>, %c: vector<2xf32>", R"(%r = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>)", R"((i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = [)", R"((j, i, k) -> (i, k)>, affine_map<(j, i, k) -> (k)>, affine_map<(j, i, k) -> (i)>], iterator_types = ["parallel", )", BadIndexingMaps, "d0 indexes neither"},
  {"%a: vector<3xf32>, %x: f32", R"(%r = "vector.contract"(%a, %a, %x) <{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [#vector.iterator_type<reduction>]}> : (vector<3xf32>, vector<3xf32>, f32) -> f32)", "%x) <{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [#vector.iterator_type<reduction>]}> : (vector<3xf32>, vector<3xf32>, f32", "%x, %x) <{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [#vector.iterator_type<reduction>]}> : (vector<3xf32>, vector<3xf32>, f32, f32", OperandCount, "has 3 operands"},
  {"%a: vector<3xf32>, %x: f32", R"(%r = "vector.contract"(%a, %a, %x) <{indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = [#vector.iterator_type<reduction>]}> : (vector<3xf32>, vector<3xf32>, f32) -> f32)", "-> f32", "-> f64", WrongType, "the type of the result"},
  {"%a: vector<3xf32>, %x: f32", R"(%r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %x : vector<3xf32>, vector<3xf32> into f32)", " f32", " tensor<f32>", WrongType, "a scalar or a vector"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "4xi1", "8xi1", BadMask, "'vector.reduction' needs vector<4xi1>"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "-> f32", "-> f16", ResultTypeMismatch, "masked op"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "reduction <add>, %v : vector<4xf32> into f32", "extract %v[0] : f32 from vector<4xf32>", BadMask, "cannot be masked"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>, %x: f32", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "%k {", "%k, %x {", BadMask, "no passthru"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "f32 }", "f32\nvector.print %i : index }", BadMask, "holds one op"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "f32 }", "f32\nvector.yield }", YieldMismatch, "gives 0 values"},
  {"%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>, %x: f32", "%r = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", "f32 }", "f32\nvector.yield %x : f32 }", YieldMismatch, "not the result", Release::V21},
  {"%k: vector<4xi1>, %v: vector<4xf32>", "vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32", " -> f32", "", BadMask, "has 1 result, but 'vector.mask' has 0"},
  {"%m: memref<8xvector<2xf32>>, %i: index, %v: vector<3x2xf32>, %k: vector<3xi1>", "vector.mask %k { vector.transfer_write %v, %m[%i] : vector<3x2xf32>, memref<8xvector<2xf32>> } : vector<3xi1>", "3xi1", "4xi1", BadMask, "needs vector<3xi1>"},
  {"%m: memref<8xf32>, %i: index, %p: f32, %k: vector<4xi1>, %v: vector<4xf32>, %w: vector<5xf32>", R"(%r = "vector.mask"(%k, %v) ({ %x = vector.transfer_read %m[%i], %p : memref<8xf32>, vector<4xf32> vector.yield %x : vector<4xf32> }) : (vector<4xi1>, vector<4xf32>) -> vector<4xf32>)", "%v) ({ %x = vector.transfer_read %m[%i], %p : memref<8xf32>, vector<4xf32> vector.yield %x : vector<4xf32> }) : (vector<4xi1>, vector<4", "%w) ({ %x = vector.transfer_read %m[%i], %p : memref<8xf32>, vector<4xf32> vector.yield %x : vector<4xf32> }) : (vector<4xi1>, vector<5", WrongType, "the type of the result"},
  {"%t: tensor<8xf32>, %i: index, %k: vector<4xi1>, %v: vector<4xf32>, %o: vector<4xi32>", "%r = vector.gather %t[%i] [%o], %k, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>", "8x", "*x", WrongType, "a ranked tensor or memref"},
};

/// What a function of LLVM 22 cannot show.
struct OtherCase {
  Release release;
  StringRef text;
  StringRef message;
};

const std::vector<OtherCase> kOtherCases{
  {Release::V22, "scf.yield", "cannot stand at the top level"},
  {Release::V23, "func.func @f(%t: token) {\nreturn\n}", "cannot take or give a token"},
  {Release::V22, "func.func @f(%m: memref<*xf32>) {\n%r = memref.cast %m : memref<*xf32> to memref<*xf32>\nreturn\n}", "a rank on at least one side"},
  {Release::V16, "func.func @f(%t: tensor<?xf32>) {\n%r = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>\nreturn\n}", "only one dynamic dim"},
  {Release::V15, "func.func @f(%m: memref<2x3xf32>) {\n%r = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<6xf32, affine_map<(i) -> (i + 1)>>\nreturn\n}", "the layout of the result is wrong"},
  {Release::V15, "%t = linalg.init_tensor [4] : tensor<5xf32>", "the sizes make the shape 4"},
  {Release::V14, "func @f(%n: index) {\n\"linalg.tiled_loop\"(%n, %n, %n) ({\n^bb0(%i: index):\nlinalg.yield\n}) {iterator_types = [\"parallel\"], operand_segment_sizes = dense<[2, 0, 1, 0, 0]> : vector<5xi32>} : (index, index, index) -> ()\nreturn\n}", "two bounds and a step"},
  {Release::V14, "func @f(%n: index) {\n\"linalg.tiled_loop\"(%n, %n, %n) ({\n^bb0(%i: i8):\nlinalg.yield\n}) {iterator_types = [\"parallel\"], operand_segment_sizes = dense<[1, 1, 1, 0, 0]> : vector<5xi32>} : (index, index, index) -> ()\nreturn\n}", "the counters, then the inputs and outputs"},
  {Release::V19, "func.func @f(%m: memref<4xf32>, %i: index, %p: f32) {\n%r = vector.transfer_read %m[%i], %p {permutation_map = affine_map<(d) -> (0)>} : memref<4xf32>, vector<2xf32>\nreturn\n}", "'in_bounds' must be true"},
  {Release::V20, "func.func @f(%v: vector<2x3x2xf32>) {\n%r = vector.shape_cast %v : vector<2x3x2xf32> to vector<3x4xf32>\nreturn\n}", "neighbouring dims"},
  {Release::V22, "func.func @f(%t: tensor<8xf32>) {\n%r = tensor.extract_slice %t[0] [4] [4000000000000000000] : tensor<8xf32> to tensor<4xf32>\nreturn\n}", "overflows"},
  {Release::V13, "func @f(%m: memref<4xf32>) {\nlinalg.pooling_max(%m, %m) : memref<4xf32>, memref<4xf32>\nreturn\n}", "takes 3 operands"},
  {Release::V13, "func @f(%m: memref<*xf32>) {\nlinalg.pooling_max(%m, %m, %m) : memref<*xf32>, memref<*xf32>, memref<*xf32>\nreturn\n}", "takes ranked memrefs"},
  {Release::V13, "func @f(%m: memref<4xf32>) {\nlinalg.conv(%m, %m, %m) : memref<4xf32>, memref<4xf32>, memref<4xf32>\nreturn\n}", "a dim for the batch"},
  {Release::V13, "func @f(%m: memref<4x4xf32>) {\nlinalg.copy(%m, %m) {inputPermutation = affine_map<(i, j) -> (i, i)>} : memref<4x4xf32>, memref<4x4xf32>\nreturn\n}", "must be a permutation"},
};
// clang-format on

/// An op that the release lacks is not counted.
std::string faultsIn(StringRef text, Release release = kNewestRelease) {
  std::string messages;
  const auto file = File::parse(text, {release});
  for (const Fault& fault : verify(*file)) {
    if (fault.kind != OpNotInRelease) messages += fault.message + "\n";
  }
  return messages;
}

TEST(Verify, FindsTheOneFaultOfEachCase) {
  for (const Case& each : kCases) {
    const std::string text = each.brokenText();
    SCOPED_TRACE(text);
    EXPECT_EQ(faultsIn(each.soundText()), "");
    const auto file = File::parse(text, {kNewestRelease});
    const std::vector<Fault> faults = verify(*file);
    ASSERT_EQ(faults.size(), 1U) << faultsIn(text);
    EXPECT_EQ(faults[0].kind, each.kind) << faults[0].message;
    EXPECT_THAT(faults[0].message, testing::HasSubstr(each.message.str()));
  }
}

TEST(Verify, FindsTheFaultsOfOtherReleasesAndOfTheTopLevel) {
  for (const OtherCase& each : kOtherCases) {
    EXPECT_THAT(faultsIn(each.text, each.release), testing::HasSubstr(each.message.str()));
  }
}

TEST(Verify, KnowsWhenACheckWasAdded) {
  for (const Case& each : kCases) {
    if (each.since == Release::V19) continue;
    const auto before = static_cast<Release>(static_cast<unsigned>(each.since) - 1);
    EXPECT_EQ(faultsIn(each.brokenText(), before), "") << each.brokenText();
    EXPECT_NE(faultsIn(each.brokenText(), each.since), "") << each.brokenText();
  }
}

TEST(Verify, AgreesWithMlir) {
  const auto tool = oplens::test::findProgram("mlir-opt-22");
  if (!tool) GTEST_SKIP() << "mlir-opt-22 is not on PATH";
  // A name made of letters is safe from every replacement.
  const auto nameOf = [](size_t position) { return "q" + std::string(position, 'z') + "q"; };
  std::string input;
  for (const auto [position, each] : llvm::enumerate(kCases)) {
    input += each.soundText("sound" + nameOf(position)) + "// -----\n" +
             each.brokenText("broken" + nameOf(position)) + "// -----\n";
  }
  const std::string accepted = oplens::test::runProgram({*tool, "--split-input-file"}, input).out;
  for (const auto [position, each] : llvm::enumerate(kCases)) {
    EXPECT_TRUE(StringRef(accepted).contains("sound" + nameOf(position))) << each.soundText();
    EXPECT_FALSE(StringRef(accepted).contains("broken" + nameOf(position))) << each.brokenText();
  }
}

TEST(Verify, SaysNothingThatRestsOnAnUnknownDialect) {
  EXPECT_EQ(faultsIn(R"(
    acme.func @made_elsewhere
    func.func @f(%a: !acme.real, %t: tensor<2x!acme.real>, %i: index, %m: memref<2xf32>) {
      %sum = arith.addf %a, %a : !acme.real
      %n = tensor.dim %a, %i : !acme.real
      %e = linalg.exp ins(%t : tensor<2x!acme.real>) outs(%t : tensor<2x!acme.real>) -> tensor<2x!acme.real>
      func.call @made_elsewhere() : () -> ()
      acme.launch {
        func.call @nowhere() : () -> ()
        scf.for %j = %i to %i step %i {
          %x = affine.load %m[%j] : memref<2xf32>
        }
        scf.yield
      }
      acme.exit
    })"),
            "");
}

TEST(Verify, LetsAForeignOpNameKnownOnes) {
  EXPECT_EQ(faultsIn(R"(
    func.func @f(%a: f32) {
      acme.match %a with memref.alloc : f32
      acme.lower %a through
          linalg.matmul (%a, %a) then
          tensor.empty
          func.call -> f32
      return
    })"),
            "");
  // Indentation alone does not hide an op.
  EXPECT_THAT(faultsIn("acme.start\n  func.call @nowhere() : () -> ()"),
              testing::HasSubstr("no function '@nowhere'"));
}

TEST(Verify, LooksSymbolsUpInTheNearestModule) {
  constexpr StringRef kCaller = "func.func @f() {\n  call @g() : () -> ()\n  return\n}\n";
  constexpr StringRef kCallee = "func.func private @g()\n";
  EXPECT_EQ(faultsIn((kCaller + kCallee).str()), "");
  EXPECT_EQ(faultsIn((kCaller + "// -----\n" + kCallee + "// -----\n" + kCallee).str()), "");
  EXPECT_EQ(faultsIn(("module {\n" + kCaller + "}\n" + kCallee).str()),
            "this module has no function '@g'\n");
  EXPECT_EQ(faultsIn((kCallee + kCallee).str()), "'@g' is already defined\n");
}

TEST(Verify, DoesNotMixUpOpsThatDifferOnlyInAnAlias) {
  const auto unit = [](StringRef result) {
    return ("#map = affine_map<(i) -> (" + result + R"()>
      func.func @f(%m: memref<4xf32>) {
        linalg.generic {indexing_maps = [#map, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
            ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
        ^bb0(%x: f32, %y: f32):
          linalg.yield %x : f32
        }
        return
      }
)")
        .str();
  };
  EXPECT_THAT(faultsIn(unit("i") + "// -----\n" + unit("i + 1")), testing::HasSubstr("needs 5"));
}

TEST(Verify, GivesAnOpAtMostOneFaultWhateverItsTokens) {
  std::mt19937 random(7);
  for (unsigned round = 0; round < 1500; ++round) {
    std::string text = kCases[random() % kCases.size()].soundText();
    std::vector<Token> tokens;
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      tokens.push_back(token);
    }
    const Token victim = tokens[random() % tokens.size()];
    std::ranges::shuffle(tokens, random);
    const Token donor =
        *llvm::find_if(tokens, [&](Token token) { return token.kind == victim.kind; });
    text = applyEdits(text, {Edit::replace(victim.range, donor.range.in(text))});
    const auto file = File::parse(text);
    std::vector<const Op*> blamed;
    for (const Fault& fault : verify(*file)) {
      ASSERT_LE(fault.range.end, text.size()) << text;
      ASSERT_TRUE(fault.op == nullptr || !llvm::is_contained(blamed, fault.op)) << text;
      blamed.push_back(fault.op);
    }
  }
}

}  // namespace
}  // namespace oplens::ir
