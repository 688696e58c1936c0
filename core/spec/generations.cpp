#include "core/spec/generations.h"

namespace oplens::spec {
namespace {

using enum Generation;
using F = Field;
using P = Place;

constexpr Span kAll;
constexpr Span only(Generation generation) { return {generation, generation}; }
constexpr Span since(Generation first) { return {first, Llvm15}; }
constexpr Span until(Generation last) { return {Y2021, last}; }

constexpr Key text(StringRef spelling, Field field) { return {spelling, field}; }
constexpr Key integer(StringRef spelling, Field field) {
  return {spelling, field, ValueType::Integer};
}
constexpr Key map(StringRef spelling, Field field) {
  return {spelling, field, ValueType::AffineMap};
}
constexpr Key mapping(StringRef spelling, Field field, Place inner) {
  return {spelling, field, ValueType::Mapping, false, inner};
}
constexpr Key listOf(Key key) {
  key.isList = true;
  return key;
}
constexpr Key required(Key key) {
  key.required = true;
  return key;
}

constexpr Key kOperands = required(listOf(mapping("operands", F::Operands, P::Expression)));

constexpr KeyRow kKeys[] = {
    {P::Document, kAll, required(mapping("metadata", F::Metadata, P::Metadata))},
    {P::Document, kAll, required(mapping("structured_op", F::StructuredOp, P::StructuredOp))},

    {P::Metadata, kAll, required(text("name", F::Name))},
    {P::Metadata, only(Y2021), required(text("cpp_op_name", F::ClassName))},
    {P::Metadata, since(Llvm13), required(text("cpp_class_name", F::ClassName))},
    {P::Metadata, kAll, text("doc", F::Doc)},
    {P::Metadata, kAll, listOf(text("implements", F::Implements))},
    {P::Metadata, only(Llvm15), listOf(text("defines", F::Defines))},

    {P::StructuredOp, kAll, required(listOf(mapping("args", F::Args, P::Arg)))},
    {P::StructuredOp, kAll, required(mapping("indexing_maps", F::IndexingMaps, P::IndexingMaps))},
    {P::StructuredOp, kAll, required(listOf(text("iterator_types", F::IteratorTypes)))},
    {P::StructuredOp, kAll,
     required(listOf(mapping("assignments", F::Assignments, P::Assignment)))},

    {P::Arg, kAll, required(text("name", F::Name))},
    {P::Arg, until(Feb2022), required(text("usage", F::Role))},
    {P::Arg, only(Llvm15), required(text("kind", F::Role))},
    {P::Arg, only(Y2021), map("shape", F::Shape)},
    {P::Arg, only(Y2021), text("element_type_var", F::TypeVar)},
    {P::Arg, since(Llvm13), text("type_var", F::TypeVar)},
    {P::Arg, since(Llvm13), map("shape_map", F::Shape)},
    {P::Arg, {Llvm13, Llvm14}, map("attribute_map", F::IndexMap)},
    {P::Arg, since(Feb2022), map("index_attr_map", F::IndexMap)},
    {P::Arg, only(Feb2022), listOf(integer("default_vals", F::DefaultIndices))},
    {P::Arg, only(Llvm15), listOf(integer("default_indices", F::DefaultIndices))},
    {P::Arg, since(Feb2022), text("default_fn", F::DefaultFn)},

    {P::IndexingMaps, kAll, required(listOf(map("static_indexing_maps", F::StaticMaps)))},

    {P::Assignment, kAll, required(text("arg", F::Target))},
    {P::Assignment, kAll, required(mapping("value", F::Value, P::Expression))},

    {P::Expression, kAll, text("scalar_arg", F::ScalarArg)},
    {P::Expression, since(Llvm13), text("scalar_const", F::ScalarConst)},
    {P::Expression, since(Llvm13), integer("scalar_index", F::ScalarIndex)},
    {P::Expression, until(Llvm13), mapping("scalar_apply", F::Apply, P::Arithmetic)},
    {P::Expression, until(Llvm13), mapping("symbolic_cast", F::Apply, P::Conversion)},
    {P::Expression, {Llvm14, Feb2022}, mapping("arith_fn", F::Apply, P::Arithmetic)},
    {P::Expression, {Llvm14, Feb2022}, mapping("type_fn", F::Apply, P::Conversion)},
    {P::Expression, only(Llvm15), mapping("scalar_fn", F::Apply, P::Function)},

    {P::Function, only(Llvm15), required(text("kind", F::FnKind))},
    {P::Function, only(Llvm15), text("fn_name", F::FnName)},
    {P::Function, only(Llvm15), text("attr_name", F::AttrName)},
    {P::Function, only(Llvm15), text("type_var", F::TypeVar)},
    {P::Function, only(Llvm15), kOperands},

    {P::Arithmetic, until(Feb2022), required(text("fn_name", F::FnName))},
    {P::Arithmetic, until(Feb2022), kOperands},

    {P::Conversion, only(Llvm14), required(text("fn_name", F::FnName))},
    {P::Conversion, until(Feb2022), required(text("type_var", F::TypeVar))},
    {P::Conversion, until(Feb2022), kOperands},
    {P::Conversion, only(Feb2022), text("fn_name", F::FnName)},
    {P::Conversion, only(Feb2022), text("attr_name", F::AttrName)},
};

// Where a scalar is spelled like an input tensor, its row comes second.
constexpr RoleRow kRoles[] = {
    {"input", only(Y2021), ArgKind::Input},
    {"output", only(Y2021), ArgKind::Output},

    {"InputOperand", {Llvm13, Llvm14}, ArgKind::Input},
    {"InputOperand", {Llvm13, Llvm14}, ArgKind::Scalar},
    {"OutputOperand", {Llvm13, Llvm14}, ArgKind::Output},
    {"IndexAttribute", {Llvm13, Llvm14}, ArgKind::IndexAttribute},

    {"Input", only(Feb2022), ArgKind::Input},
    {"Input", only(Feb2022), ArgKind::Scalar},
    {"Output", only(Feb2022), ArgKind::Output},
    {"IndexAttr", only(Feb2022), ArgKind::IndexAttribute},
    {"TypeFnAttr", only(Feb2022), ArgKind::FnAttribute, FnKind::Type},

    {"input_tensor", only(Llvm15), ArgKind::Input},
    {"scalar", only(Llvm15), ArgKind::Scalar},
    {"output_tensor", only(Llvm15), ArgKind::Output},
    {"index_attr", only(Llvm15), ArgKind::IndexAttribute},
    {"unary_fn_attr", only(Llvm15), ArgKind::FnAttribute, FnKind::Unary},
    {"binary_fn_attr", only(Llvm15), ArgKind::FnAttribute, FnKind::Binary},
    {"ternary_fn_attr", only(Llvm15), ArgKind::FnAttribute, FnKind::Ternary},
    {"type_fn_attr", only(Llvm15), ArgKind::FnAttribute, FnKind::Type},
};

constexpr NameRow kInterfaces[] = {
    {kContractionInterface, kAll},
    {kConvolutionInterface, since(Llvm14)},
    {kFillInterface, only(Llvm15)},
};

constexpr NameRow kFlags[] = {
    {"hasCanonicalizer", only(Llvm15)},  {"hasVerifier", only(Llvm15)},
    {"hasRegionVerifier", only(Llvm15)}, {"hasCanonicalizeMethod", only(Llvm15)},
    {"hasFolder", only(Llvm15)},
};

}  // namespace

ArrayRef<KeyRow> keyRows() { return kKeys; }
ArrayRef<RoleRow> roleRows() { return kRoles; }
ArrayRef<NameRow> interfaceRows() { return kInterfaces; }
ArrayRef<NameRow> flagRows() { return kFlags; }

StringRef summaryOf(Field field, Place place) {
  switch (field) {
    case F::Metadata:
      return "The op's names, documentation and interfaces.";
    case F::StructuredOp:
      return "What the op computes: its args, loops and body.";
    case F::Name:
      return place == P::Arg ? "The name by which the body, and for an attribute the IR, uses it."
                             : "The op's name in IR, without the dialect.";
    case F::ClassName:
      return "The name of the generated C++ class.";
    case F::Doc:
      return "A one-line summary, then a blank line and the description.";
    case F::Implements:
      return "The interfaces that the op claims. Its verifier checks their conditions.";
    case F::Defines:
      return "TableGen flags for the hooks that you write in C++.";
    case F::Args:
      return "Inputs and scalars, then outputs, then attributes.";
    case F::IndexingMaps:
      return "Which element of each operand an iteration uses.";
    case F::IteratorTypes:
      return "One item for each loop. With none, the op is elementwise at any rank.";
    case F::Assignments:
      return "The body: one value for each output.";
    case F::Role:
      return "Whether this is an input, an output or an attribute.";
    case F::TypeVar:
      return place == P::Arg ? "A name for the operand's element type."
                             : "The type to convert to: an operand's, or a predefined one.";
    case F::Shape:
      return "The tensor's sizes, over the op's symbols. It states intent; the op never checks it.";
    case F::IndexMap:
      return "The symbols that the attribute's values replace, one for each value.";
    case F::DefaultIndices:
      return "The values that apply when the IR gives none.";
    case F::DefaultFn:
      return "The function that applies when the IR gives none.";
    case F::StaticMaps:
      return "One map from loops to indices for each tensor and scalar, in the order of the args.";
    case F::Target:
      return "The output that receives the value.";
    case F::Value:
      return "The expression to store in the output's element.";
    case F::ScalarArg:
      return "The current element of a tensor, or a scalar's value.";
    case F::ScalarConst:
      return "A typed constant in quotes, such as '7 : i64'.";
    case F::ScalarIndex:
      return "The position in a loop, counted from 0. It has type index and must be converted.";
    case F::Apply:
      return "Applies a function to other expressions.";
    case F::FnKind:
      return "The family of the function, which fixes its number of operands.";
    case F::FnName:
      return "A function that is the same for every use of the op.";
    case F::AttrName:
      return "The attribute through which each use of the op chooses the function.";
    case F::Operands:
      return "The expressions that the function is applied to.";
    case F::Extra:
      break;
  }
  return "A key that this project's configuration adds.";
}

StringRef summaryOf(ArgKind kind) {
  switch (kind) {
    case ArgKind::Input:
      return "A tensor or buffer that the op reads.";
    case ArgKind::Scalar:
      return "A single value that the op reads.";
    case ArgKind::Output:
      return "A tensor or buffer that the op updates. The body can read its old value.";
    case ArgKind::IndexAttribute:
      return "Integers, such as strides, that replace symbols in the indexing maps.";
    case ArgKind::FnAttribute:
      break;
  }
  return "An attribute through which each use of the op chooses a function of the body.";
}

}  // namespace oplens::spec
