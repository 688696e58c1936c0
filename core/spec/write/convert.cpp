#include "core/spec/write/convert.h"

#include <memory>
#include <utility>

#include "core/spec/formula/formula_file.h"
#include "core/spec/lower.h"
#include "core/spec/write/opdsl_writer.h"
#include "core/spec/write/upgrade.h"
#include "core/spec/write/yaml_writer.h"

namespace oplens::spec {
namespace {

/// Whether the reader understood all that was written, so that YAML can say the same again.
bool survivesRewriting(const Fault& fault) {
  switch (fault.kind) {
    case FaultKind::InvalidName:
    case FaultKind::DuplicateName:
    case FaultKind::ReservedAttrName:
    case FaultKind::OperandOrder:
    case FaultKind::MapCount:
    case FaultKind::MapDomain:
    case FaultKind::RankMismatch:
    case FaultKind::UnboundSymbol:
    case FaultKind::UnboundedLoop:
    case FaultKind::ReductionInOutput:
    case FaultKind::ParallelNotInOutput:
    case FaultKind::UnknownTypeVar:
    case FaultKind::TypeMismatch:
    case FaultKind::InterfaceNotSatisfied:
      return true;
    default:
      return false;
  }
}

/// Sorts the faults into errors and warnings. False if there is an error.
bool passOnFaults(const Definition& definition, Conversion& conversion) {
  const size_t errorsBefore = conversion.errors.size();
  for (const Fault& fault : definition.faults) {
    // The writer fills in the neutral function, or says that there is none.
    if (fault.kind == FaultKind::MissingDefaultFn) continue;
    (survivesRewriting(fault) ? conversion.warnings : conversion.errors)
        .push_back({fault.range, fault.message});
  }
  llvm::append_range(conversion.warnings, definition.remarks);
  return conversion.errors.size() == errorsBefore;
}

/// A copy that has what today's format asks for.
Definition completed(const Definition& source, const Schema& today, Conversion& conversion) {
  Definition definition = source;
  for (Arg& arg : *definition.args.value) {
    if (arg.is(ArgKind::IndexAttribute) && !arg.defaultIndices) {
      arg.defaultIndices.value = neutralIndices(arg.indexMap->results.size());
      conversion.warnings.push_back(neutralIndicesNote(arg));
    }
    if (!arg.is(ArgKind::FnAttribute) || arg.defaultFn) continue;
    if (arg.role->fnKind == FnKind::Type && !today.signedCast().empty()) {
      arg.defaultFn.value = source.schema->signedCast().str();
      conversion.warnings.push_back(
          {arg.name.range,
           formatted("'{0}' has no default, so it gets {1}", arg.label(), today.signedCast())});
    } else {
      conversion.errors.push_back(
          {arg.name.range,
           formatted("'{0}' has no default, and no function is neutral", arg.label())});
    }
  }
  llvm::erase_if(definition.faults,
                 [](const Fault& fault) { return fault.kind == FaultKind::MissingDefaultFn; });
  if (definition.iterators->empty() && !source.schema->hasRankPolymorphism()) {
    conversion.warnings.push_back(anyRankNote(source));
  }
  return definition;
}

Schema schemaToWrite(const File& file, Form form, const FileSettings& settings) {
  const bool isForksYaml = file.language() == Language::Yaml && !file.definitions().empty() &&
                           file.definitions().front().schema->fork() == settings.fork.get();
  const bool keepsGeneration = settings.fork && form == Form::Yaml && !isForksYaml;
  return Schema(
      keepsGeneration ? settings.fork->generation.value_or(Generation::Llvm15) : Generation::Llvm15,
      settings.target, settings.fork);
}

/// A fork may lack a role, function or key that the op needs, or require a key that it lacks.
/// Reading the result back finds all of these.
std::optional<Note> findWhatForkRefuses(const Definition& source, const Schema& schema,
                                        StringRef yaml, const FileSettings& settings) {
  const auto refusal = [&](StringRef reason) {
    return Note{source.name.range,
                formatted("the fork's format cannot say '{0}': {1}", *source.name, reason)};
  };
  if (source.isRankPolymorphic() && !schema.hasRankPolymorphism())
    return refusal("it has no ops of any rank");
  Fork fork = *settings.fork;
  fork.generation = schema.generation();
  const File written = File::read(yaml, {.language = Language::Yaml,
                                         .target = settings.target,
                                         .fork = std::make_shared<const Fork>(std::move(fork))});
  for (const Fault& fault : written.definitions().front().faults) {
    if (!survivesRewriting(fault)) return refusal(fault.message);
  }
  return std::nullopt;
}

void addThroughModel(const Definition& definition, Form form, OpDslWriter& python,
                     Conversion& conversion) {
  const Result<std::shared_ptr<const op::StructuredOp>> op = lower(definition);
  if (!op) {
    llvm::erase_if(conversion.warnings, [&](const Note& warning) {
      return warning.range == op.error().range && warning.message == op.error().message;
    });
    conversion.errors.push_back({op.error().range, op.error().message});
  } else if (form == Form::Formula) {
    conversion.text += (conversion.text.empty() ? "" : "\n") + writeFormula(**op);
  } else if (const std::optional<Problem> problem = python.add(**op, conversion.warnings)) {
    conversion.errors.push_back({problem->range, problem->message});
  }
}

}  // namespace

Conversion convert(const File& file, Form form, const FileSettings& settings) {
  Conversion conversion;
  for (const Fault& fault : file.strayFaults()) {
    conversion.errors.push_back({fault.range, fault.message});
  }
  const Schema schema = schemaToWrite(file, form, settings);
  OpDslWriter python;
  for (const Definition& source : file.definitions()) {
    if (source.isLocal) {
      conversion.warnings.push_back(
          {source.name ? source.name.range : source.range,
           "this op is left out, since OpDSL dumps none that lies in a function or a class"});
      continue;
    }
    if (!passOnFaults(source, conversion)) continue;
    if (form == Form::Formula) {
      // A formula can say that an attribute must be given, so nothing is filled in.
      addThroughModel(source, form, python, conversion);
      continue;
    }
    const size_t errorsBefore = conversion.errors.size();
    const Definition definition = completed(source, schema, conversion);
    if (conversion.errors.size() > errorsBefore) continue;
    if (form == Form::Yaml) {
      const std::string yaml = writeYaml(definition, schema, file.text());
      conversion.text += yaml;
      if (const auto refusal = settings.fork
                                   ? findWhatForkRefuses(definition, schema, yaml, settings)
                                   : std::nullopt) {
        conversion.errors.push_back(*refusal);
      }
    } else {
      addThroughModel(definition, form, python, conversion);
    }
  }
  // `dump_oplib` ends with a blank line.
  if (form == Form::Yaml) conversion.text += '\n';
  if (form == Form::OpDsl) conversion.text = python.module();
  // With no text, what would have been made up does not matter yet.
  if (!conversion.errors.empty()) return {.errors = std::move(conversion.errors)};
  return conversion;
}

}  // namespace oplens::spec
