#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/source/diagnostic.h"
#include "core/spec/yaml/tree.h"

namespace oplens::spec {

/// What makes an op definition invalid. Each is one rule of the linter.
enum class FaultKind : uint8_t {
  Syntax,        ///< Of YAML.
  SourceSyntax,  ///< Of OpDSL, `.tc` or a formula.
  NotStatic,     ///< OpDSL that cannot be read without running it.
  UnknownKey,
  MissingKey,
  InvalidValue,
  BadAffineMap,
  InvalidName,
  DuplicateName,
  ReservedAttrName,
  OperandOrder,
  MissingDefaultFn,
  BadIndexAttr,
  MapCount,
  MapDomain,
  RankMismatch,
  UnboundSymbol,
  UnboundedLoop,
  ReductionInOutput,
  ParallelNotInOutput,
  AssignmentMismatch,
  MalformedExpression,
  UnknownScalarArg,
  UnknownFn,
  UnknownAttrName,
  WrongArity,
  UnknownTypeVar,
  InvalidConst,
  IndexOutOfRange,
  TypeMismatch,
  InterfaceNotSatisfied,
};

struct Fault {
  FaultKind kind = FaultKind::Syntax;
  Range range;
  std::string message;
  std::vector<Note> notes;
  const yaml::Node* node = nullptr;  ///< The node at fault, if the source is YAML.
  std::string suggestion;            ///< The text that the node surely should have.
  /// The op is wrong for upstream, yet still has one clear meaning and can be lowered.
  bool keepsMeaning = false;
  /// Only upstream's generator cannot take it; `oplens generate` can.
  bool isUpstreamsLimit = false;

  void markAsUpstreamsLimit() { keepsMeaning = isUpstreamsLimit = true; }

  Fault& note(Range where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }
  /// Also adds "did you mean" to the message. Does nothing with an empty text.
  Fault& suggest(StringRef text) {
    suggestion = text.str();
    if (!text.empty()) message += formatted("; did you mean '{0}'?", text);
    return *this;
  }
};

}  // namespace oplens::spec
