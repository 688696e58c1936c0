#include "core/spec/generate/generate.h"

#include <memory>
#include <optional>

#include "core/source/text.h"
#include "core/spec/check/names.h"
#include "core/spec/generate/writers.h"
#include "core/spec/lower.h"

namespace oplens::spec {
namespace {

/// Whether the fault leaves the op a meaning, but no code that compiles.
bool spoilsCode(const Fault& fault) {
  using enum FaultKind;
  return !fault.isUpstreamsLimit &&
         llvm::is_contained({InvalidName, DuplicateName, ReservedAttrName, UnboundSymbol},
                            fault.kind);
}

/// The accessor of an attribute with such a name would hide a method that Linalg's interfaces call.
bool hidesInterfaceMethod(StringRef attribute) {
  constexpr StringRef kAccessors[] = {"Block",
                                      "DpsInits",
                                      "DpsInputs",
                                      "Effects",
                                      "IndexingMapsArray",
                                      "IteratorTypesArray",
                                      "Loc",
                                      "NumLoops",
                                      "NumOperands",
                                      "NumResults",
                                      "Operand",
                                      "Operands",
                                      "OperationName",
                                      "ParallelDims",
                                      "Rank",
                                      "ReductionDims",
                                      "Result",
                                      "Results",
                                      "Shape",
                                      "Speculatability",
                                      "StaticShape"};
  return llvm::is_contained(kAccessors, camelCase(attribute, /*capitalize=*/true));
}

/// The first word that would go into the code as a name, and cannot.
std::optional<Note> findUnusableName(const Definition& definition) {
  const auto refuse = [](Range range, StringRef word) -> std::optional<Note> {
    if (isCppIdentifier(word)) return std::nullopt;
    return Note{range, formatted("'{0}' is no C++ identifier, so no code can be generated for it",
                                 printable(word))};
  };
  if (!definition.className) return Note{definition.name.range, "this op has no class name"};
  for (const Word& word : llvm::concat<const Word>(definition.implements, definition.defines)) {
    if (auto note = refuse(word.range, *word)) return note;
  }
  for (const Arg& arg : *definition.args) {
    if (arg.isAttribute() && hidesInterfaceMethod(*arg.name)) {
      return Note{arg.name.range,
                  formatted("an attribute named '{0}' would hide a method of the generated class",
                            *arg.name)};
    }
    if (!arg.is(ArgKind::FnAttribute)) continue;
    if (auto note = refuse(arg.name.range, arg.role->spelling)) return note;
    for (const StringRef value : arg.role->values) {
      if (auto note = refuse(arg.name.range, value)) return note;
    }
  }
  for (const FunctionKind& kind : definition.schema->functionKinds()) {
    if (auto note = refuse(definition.name.range, kind.name)) return note;
  }
  return std::nullopt;
}

/// The op's model, or null after an error.
std::shared_ptr<const op::StructuredOp> accept(const Definition& definition,
                                               const codegen::Dialect& dialect,
                                               Generated& generated) {
  const auto model = lower(definition);
  std::optional<Note> error;
  if (!model) {
    error = {model.error().range, model.error().message};
  } else if (const auto fault = llvm::find_if(definition.faults, spoilsCode);
             fault != definition.faults.end()) {
    error = {fault->range, fault->message};
  } else {
    error = findUnusableName(definition);
  }
  if (error) {
    generated.errors.push_back(*error);
    return nullptr;
  }
  const std::vector<std::string> undefined = codegen::undefinedFunctions(dialect, **model);
  if (!undefined.empty()) {
    generated.warnings.push_back(
        {definition.name.range,
         formatted("the compiler will refuse '{0}' with {1}: give such a function a formula or a "
                   "'cpp' hook in the configuration",
                   *definition.name,
                   quotedList(std::vector<StringRef>(undefined.begin(), undefined.end())))});
  }
  return *model;
}

}  // namespace

Generated generate(const File& file, const FileSettings& settings) {
  const codegen::Dialect dialect(settings);
  Generated generated;
  for (const Fault& fault : file.strayFaults())
    generated.errors.push_back({fault.range, fault.message});
  std::vector<std::shared_ptr<const op::StructuredOp>> models;
  std::vector<const op::StructuredOp*> ops;
  for (const Definition& definition : file.definitions()) {
    if (definition.isLocal) continue;
    if (const auto& model = models.emplace_back(accept(definition, dialect, generated)))
      ops.push_back(model.get());
  }
  generated.ods = codegen::odsFile(dialect, ops);
  generated.cpp = codegen::cppFile(dialect, ops);
  return generated;
}

Generated generateOp(const Definition& definition, const FileSettings& settings) {
  const codegen::Dialect dialect(settings);
  Generated generated;
  if (const auto model = accept(definition, dialect, generated)) {
    generated.ods = codegen::odsOfOp(dialect, *model);
    generated.cpp = codegen::cppOfOp(dialect, *model);
  }
  return generated;
}

}  // namespace oplens::spec
