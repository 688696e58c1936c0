#include "core/exec/stop.h"

namespace oplens::exec {
namespace {

StringRef explanationOf(Cause cause) {
  switch (cause) {
    case Cause::None:
    case Cause::Uninitialised:
      return "it was allocated here and never written";
    case Cause::CastOutOfRange:
      return "the poison comes from this cast of a float that the integer type cannot hold";
    case Cause::ShiftTooFar:
      return "the poison comes from this shift by the type's width or more";
    case Cause::Overflow:
      return "the poison comes from this op, which overflowed although its flags rule that out";
    case Cause::Inexact:
      return "the poison comes from this op, which is marked exact and left a remainder";
    case Cause::NotRepresentable:
      return "the poison comes from this op, which has no result for its operands";
    case Cause::NotDisjoint:
      return "the poison comes from this op, which is marked disjoint but has an index outside its "
             "basis";
    case Cause::Requested:
      return "the poison comes from this op, which asks for it";
    case Cause::NoSuchLane:
      return "the poison comes from this op, whose position is outside its vector";
    case Cause::LoadedPastEnd:
      return "the poison comes from this load, which reaches out of bounds";
  }
  return {};
}

}  // namespace

Diagnostic Stop::diagnostic() const { return {.range = range, .message = message, .notes = notes}; }

void refuseRequest(std::string message) {
  throw Stop{.kind = Stop::Kind::BadRequest, .message = std::move(message)};
}

void cannotEvaluate(Range range, StringRef what) {
  throw Stop{Stop::Kind::Unsupported, range, "cannot evaluate " + what.str()};
}

void undefinedBehaviour(Range range, std::string message, std::vector<Note> notes) {
  throw Stop{Stop::Kind::UndefinedBehaviour, range, std::move(message), std::move(notes)};
}

StringRef stateOf(Origin origin) {
  return origin.cause == Cause::Uninitialised ? "uninitialised" : "poison";
}

Note noteOn(Origin origin) { return {origin.range, explanationOf(origin.cause).str()}; }

void usedUndefined(Range range, StringRef what, Origin origin) {
  undefinedBehaviour(range, formatted("{0} is {1}", what, stateOf(origin)), {noteOn(origin)});
}

}  // namespace oplens::exec
