#include <gmock/gmock.h>

#include "core/ir/file.h"
#include "tests/support/with_mlir.h"
#include "tests/tablegen/lesson.h"

namespace oplens::tablegen {
namespace {

using ir::Answer;
using ir::Arity;
using Kind = ir::Test;
using Translation = test::WithMlir;

const std::string kTerms = R"(
def Ptr : TypeDef<D, "Ptr"> { let mnemonic = "ptr"; }
def Side : I32EnumAttr<"Side", "a side", [I32EnumAttrCase<"L", 1, "left">, I32EnumAttrCase<"R", 2>]> {
  let cppNamespace = "::d";
}
def Bits : I8BitEnumAttr<"Bits", "bits", [I8BitEnumAttrCaseBit<"x", 0>, I8BitEnumAttrCaseBit<"y", 1>]> {
  let cppNamespace = "::d";
  let separator = ", ";
  let genSpecializedAttr = 0;
}
def BitsAttr : EnumAttr<D, Bits, "bits"> { let assemblyFormat = "`<` $value `>`"; }
)";

/// An op `d.x` with these arguments, named `a0`, `a1` and so on.
Lesson opWithArguments(ArrayRef<StringRef> constraints) {
  std::string list;
  for (const auto& [index, constraint] : llvm::enumerate(constraints)) {
    list += formatted("{0}{1}:$a{2}", index == 0 ? "" : ", ", constraint, index);
  }
  return Lesson::of(kTerms + "def X : DOp<\"x\"> { let arguments = (ins " + list + "); }");
}

struct Sample {
  StringRef constraint;
  StringRef yes;
  StringRef no;
  StringRef unknown;
};

void expectSamples(ArrayRef<Sample> samples, bool areTypes) {
  std::vector<StringRef> constraints;
  for (const Sample& sample : samples) constraints.push_back(sample.constraint);
  const Lesson lesson = opWithArguments(constraints);
  const ir::OpDefinition& op = lesson.op("d.x");
  for (size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    for (const auto& [written, expected] :
         {std::pair(sample.yes, Answer::Yes), std::pair(sample.no, Answer::No),
          std::pair(sample.unknown, Answer::Unknown)}) {
      if (written.empty()) continue;
      const std::string text = "#x = " + written.str() + "\n";
      const auto file = ir::File::parse(text);
      const ir::Attr value = file->units().front().aliases.front().attribute;
      EXPECT_EQ(areTypes ? op.groups[index].constraint.admits(value.asType())
                         : op.attributes[index].constraint.admits(value),
                expected)
          << sample.constraint.str() << " of " << written.str();
    }
  }
}

TEST_F(Translation, DecidesPlainTypeConstraints) {
  expectSamples(
      {{"AnyType", "!e.t"},
       {"I32", "i32", "si32"},
       {"AnyI8", "ui8", "i16"},
       {"UI8", "ui8", "i8"},
       {"AnySignlessIntegerOrIndex", "index", "f32"},
       {"AnyTypeOf<[BF16, F8E4M3FN, TF32]>", "f8E4M3FN", "f16"},
       {"Complex<F32>", "complex<f32>", "complex<f64>"},
       {"FloatLike", "vector<4xf16>", "memref<4xf16>", "!e.t"},
       {"Variadic<2DTensorOf<[F32]>>", "tensor<?x2xf32>", "tensor<*xf32>"},
       {"Optional<AnyStaticShapeMemRef>", "memref<2xi1>", "memref<?xi1>"},
       {"AnyStridedMemRef", "memref<2xi1>", "memref<4xi1, affine_map<(i) -> (i mod 2)>>"},
       {"AnyUnrankedTensor", "tensor<*xi1>", "tensor<i1>"},
       {"VectorOfLengthAndType<[4], [I8]>", "vector<2x2xi8>", "vector<8xi8>"},
       {"FixedVectorOfShapeAndType<[2, 3], F16>", "vector<2x3xf16>", "vector<2x[3]xf16>"},
       {"TupleOf<[I1, Index]>", "tuple<index, i1>", "tuple<i8>"},
       {"Ptr", "!d.ptr", "!d.other"},
       {"TensorOf<[Ptr]>", "tensor<!d.ptr>", "tensor<f32>"},
       {R"x(Type<CPred<"$_self.isa<IndexType>() || !$_self.isIntOrFloat()">>)x", "index", "f32"},
       {R"x(Type<And<[IsTensorTypePred, CPred<"isNice($_self)">]>>)x", "", "i1", "tensor<i1>"},
       {R"x(Type<CPred<"flag ? true : $_self.isF32() && other">>)x", "", "", "i1"},
       {R"x(Type<CPred<"::llvm::isa<::other::VectorType>($_self)">>)x", "", "", "i1"}},
      /*areTypes=*/true);
}

TEST_F(Translation, DecidesPlainAttributeConstraints) {
  expectSamples({{"I32Attr", "1 : i32", "1"},
                 {"IndexAttr", "1 : index", "1.0"},
                 {"BoolAttr", "true", "1"},
                 {"F32Attr", "1.0 : f32", "1.0"},
                 {"OptionalAttr<StrAttr>", "\"a\"", "@a"},
                 {"FlatSymbolRefAttr", "@a", "@a::@b"},
                 {"TypeAttrOf<FunctionType>", "() -> ()", "i1"},
                 {"I64ArrayAttr", "[1, 2]", "[1, 2.0]"},
                 {"DenseI32ArrayAttr", "array<i32: 1>", "array<i64: 1>"},
                 {"I64ElementsAttr", "dense<1> : tensor<2xi64>", "dense<1> : tensor<2xi8>"},
                 {"ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<4>]>", "4", "5"},
                 {"ConfinedAttr<ArrayAttr, [ArrayMinCount<1>]>", "[unit]", "[]"},
                 {"ConfinedAttr<DenseI64ArrayAttr, [DenseArrayNonNegative<DenseI64ArrayAttr>]>",
                  "array<i64: 0>", "array<i64: 0, -1>"},
                 {"AnyAttrOf<[UnitAttr, AffineMapAttr]>", "unit", "1"},
                 {"Side", "2 : i32", "0 : i32"},
                 {"Bits", "3 : i8", "3 : i32"},
                 {"DefaultValuedAttr<BitsAttr, \"{}\">", "#d.bits<x>", "1"}},
                /*areTypes=*/false);
}

TEST_F(Translation, SaysHowAFormatReadsEachAttribute) {
  const Lesson lesson = opWithArguments(
      {"SymbolNameAttr", "OptionalAttr<Side>", "BitsAttr", "UnitProp", "I64Prop",
       "AnyAttrOf<[StrAttr]>", R"x(Attr<CPred<"isNice($_self)">>)x", "ArrayProp<I32Prop>"});
  const auto& attributes = lesson.op("d.x").attributes;
  const auto reads = [&](size_t index, Kind test) {
    return attributes[index].constraint.find(test);
  };
  EXPECT_TRUE(reads(0, Kind::SymbolName));
  EXPECT_THAT(reads(1, Kind::Enum)->enumeration->words(), testing::ElementsAre("left", "R"));
  EXPECT_EQ(attributes[1].arity, Arity::Optional);
  EXPECT_EQ(attributes[1].constraint.summary, "a side");
  EXPECT_EQ(reads(2, Kind::DialectAttribute)->text, "d.bits");
  EXPECT_TRUE(reads(3, Kind::Unit));
  EXPECT_EQ(reads(4, Kind::Typed)->parts.front().impliedType()->text, "i64");
  EXPECT_FALSE(reads(5, Kind::String));
  EXPECT_NE(attributes[6].constraint.test, Kind::Unknown);
  EXPECT_EQ(attributes[7].constraint.test, Kind::Unknown);
}

TEST_F(Translation, GivesTheTypesThatBuildersBuild) {
  const Lesson lesson = opWithArguments({"Variadic<Index>", "SI8", "BF16", "Ptr", "Complex<F64>",
                                         "FixedVectorOfShapeAndType<[2, 3], I8>", "AnyFloat"});
  std::vector<std::string> types;
  for (const ir::ValueGroup& group : lesson.op("d.x").groups) {
    const ir::Constraint* implied = group.constraint.impliedType();
    types.push_back(implied != nullptr ? implied->text : "");
  }
  EXPECT_THAT(types, testing::ElementsAre("index", "si8", "bf16", "!d.ptr", "complex<f64>",
                                          "vector<2x3xi8>", ""));
}

TEST_F(Translation, KeepsTraitsRegionsAndRelations) {
  const Lesson lesson = Lesson::of(R"x(
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def D_FnOp : DOp<"fn", [FunctionOpInterface, IsolatedFromAbove, SingleBlockImplicitTerminator<"EndOp">]> {
  let regions = (region SizedRegion<1>:$body, VariadicRegion<AnyRegion>);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{ static StringRef getDefaultDialect() { return "func"; } }];
}
def D_EndOp : DOp<"end", [Terminator, ParentOneOf<["::d::FnOp", "::mlir::ModuleOp"]>]> {
  let successors = (successor AnySuccessor:$next, VariadicSuccessor<AnySuccessor>:$others);
}
def D_LostOp : DOp<"lost", [ParentOneOf<["FnOp", "::e::FnOp"]>]>;
def D_AddOp : DOp<"add", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins Arg<AnyType, "doc">:$a, Variadic<AnyType>:$b);
  let results = (outs AnyType);
}
def D_GetOp : DOp<"get", [AllElementTypesMatch<["a", "b"]>,
    TypesMatchWith<"", "a", "r", "::llvm::cast<VectorType>($_self).getElementType()">,
    TypesMatchWith<"", "a", "b", "::d::widen($_self)">,
    PredOpTrait<"", TCresIsSameAsOpBase<0, 1>>]> {
  let arguments = (ins AnyType:$a, AnyType:$b);
  let results = (outs AnyType:$r);
})x");
  EXPECT_EQ(lesson.field("op d.fn", "traits"), "FunctionLike, Symbol, IsolatedFromAbove");
  EXPECT_EQ(lesson.field("op d.fn", "regions"),
            "body: nonEmpty oneBlock implicit(d.end), region#1*: oneBlock implicit(d.end)");
  EXPECT_EQ(lesson.field("op d.fn", "default-dialect"), "func");
  EXPECT_EQ(lesson.field("op d.end", "parents"), "d.fn, builtin.module");
  EXPECT_EQ(lesson.field("op d.end", "successors"), "next, others*");
  EXPECT_EQ(lesson.field("op d.lost", "parents"), "(none)");
  EXPECT_EQ(lesson.field("op d.add", "traits"), "Pure, GenericOnly");
  EXPECT_EQ(lesson.field("op d.add", "types"), "compatible(a, b, result#0)");
  EXPECT_EQ(lesson.field("op d.get", "types"), "sameElement(a, b), r = element(a), same(r, b)");
}

TEST_F(Translation, KeepsTheInterfacesThatTheChecksUse) {
  const Lesson lesson = Lesson::of(R"x(
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/VectorInterfaces.td"
def A : DOp<"a", [SymbolUserOpInterface, ResultsBroadcastableShape, BranchOpInterface]>;
def B : DOp<"b", [DestinationStyleOpInterface, NoRegionArguments]> {
  let hasVerifier = 1;
})x");
  EXPECT_EQ(lesson.field("op d.a", "traits"), "SymbolUser, Broadcastable, Branch, GenericOnly");
  EXPECT_EQ(lesson.field("op d.b", "traits"),
            "DestinationStyle, NoRegionArguments, HandWrittenVerifier, GenericOnly");
}

TEST_F(Translation, GivesUpstreamsAllocaAFormat) {
  const Lesson lesson = Lesson::of(R"x(
def L : Dialect { let name = "llvm"; }
def L_AllocaOp : Op<L, "alloca"> {
  let arguments = (ins AnyType:$arraySize, TypeAttr:$elem_type, UnitAttr:$inalloca);
  let results = (outs AnyType);
  let hasCustomAssemblyFormat = 1;
})x");
  EXPECT_TRUE(lesson.op("llvm.alloca").format.has_value());
}

TEST_F(Translation, KeepsFormatsAndTheOpsOfBrokenOnes) {
  const Lesson lesson = Lesson::of(kTerms + R"x(
def A : DOp<"a"> {
  let arguments = (ins I8:$x, DefaultValuedProp<NamedEnumProp<Bits, "bits">, "{}">:$flags);
  let assemblyFormat = [{
    $x ($flags^)?

    attr-dict
  }];
}
def B : DOp<"b"> { let assemblyFormat = "$nothing attr-dict"; }
class Shared<string name, string counts> : DOp<name> {
  let arguments = (ins I8:$x, I8:$y);
  let results = (outs I8:$r);
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = "ParseResult C::parse(OpAsmParser &parser, OperationState &result) {"
      " return parseDefaultOp(parser, result, " # counts # "); }";
}
def C : Shared<"c", "2, 1">;
def E : Shared<"e", "1, 1">;)x");
  EXPECT_EQ(lesson.field("op d.a", "format"), "$x (`bits` `<` $flags^ `>`)? attr-dict");
  EXPECT_FALSE(lesson.op("d.b").format);
  EXPECT_FALSE(lesson.op("d.b").has(ir::Trait::GenericOnly));
  EXPECT_THAT(lesson.notices, testing::ElementsAre(testing::EndsWith(
                                  "the format of d.b is not used: nothing is named 'nothing'")));
  EXPECT_EQ(lesson.field("op d.c", "format"),
            "$x `,` $y attr-dict `:` qualified(type($x)) `,` qualified(type($y)) `->` "
            "qualified(type($r))");
  EXPECT_FALSE(lesson.op("d.e").format);
}

TEST_F(Translation, SaysHowAFormatReadsEachParameter) {
  const Lesson lesson = Lesson::of(kTerms + R"x(
def Box : AttrDef<D, "Box"> {
  let mnemonic = "box";
  let parameters = (ins DefaultValuedParameter<"unsigned", "4">:$size, "::mlir::Type":$element,
      ArrayRefParameter<"PtrType">:$pointers, OptionalParameter<"::mlir::IntegerAttr">:$count,
      DefaultValuedParameter<"Side", "Side::L">:$side, StringRefParameter<>:$label,
      "::mlir::AffineMap":$map, AttributeSelfTypeParameter<"">:$type);
  let assemblyFormat = "`<` struct(params) `>`";
}
def ByHand : TypeDef<D, "ByHand"> { let mnemonic = "by_hand"; let hasCustomAssemblyFormat = 1; })x");
  const auto& parameters = lesson.catalog->findAttribute("d.box")->parameters;
  ASSERT_EQ(parameters.size(), 7);
  const auto reads = [&](size_t index, Kind test) {
    return parameters[index].constraint.find(test);
  };
  EXPECT_TRUE(reads(0, Kind::Number));
  EXPECT_EQ(parameters[0].byDefault, "4");
  EXPECT_TRUE(reads(1, Kind::TypeAttribute));
  EXPECT_EQ(reads(2, Kind::DialectType)->text, "d.ptr");
  EXPECT_EQ(parameters[2].arity, Arity::Many);
  EXPECT_FALSE(reads(3, Kind::Number));
  EXPECT_EQ(parameters[3].arity, Arity::Optional);
  EXPECT_EQ(parameters[4].byDefault, "left");
  EXPECT_TRUE(reads(5, Kind::String));
  EXPECT_EQ(parameters[6].constraint.test, Kind::Unknown);

  const ir::Constraint& bits = lesson.catalog->findAttribute("d.bits")->parameters[0].constraint;
  EXPECT_EQ(bits.find(Kind::Enum)->enumeration->separator, ",");
  EXPECT_TRUE(lesson.catalog->findType("d.ptr")->format);
  EXPECT_FALSE(lesson.catalog->findType("d.by_hand")->format);
}

TEST_F(Translation, CallsNoDialectCompleteThatCppMayExtend) {
  const Lesson lesson = Lesson::of(R"(def A : DOp<"a">;
def E : Dialect { let name = "e"; let isExtensible = 1; }
def B : Op<E, "b">;
def F : Dialect { let name = "f"; })");
  EXPECT_TRUE(lesson.catalog->hasAllOpsOf("d"));
  EXPECT_FALSE(lesson.catalog->hasAllOpsOf("e"));
  EXPECT_FALSE(lesson.catalog->hasAllOpsOf("f"));
}

}  // namespace
}  // namespace oplens::tablegen
