#include <optional>
#include <string>

#include "core/ir/verify/declared.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool hookMaySet(const FormatElement& format, StringRef attribute) {
  const auto setsIt = [&](const FormatElement& argument) {
    return argument.is(FormatKind::Dictionary) || argument.is(FormatKind::Properties) ||
           (argument.is(FormatKind::Attribute) && argument.text == attribute);
  };
  return format.contains([&](const FormatElement& element) {
    return element.is(FormatKind::Custom) && llvm::any_of(element.children, setsIt);
  });
}

/// The parser of such a group derives the attribute that holds the length of each list.
bool hasListsOfLists(const OpDefinition& op) {
  return llvm::any_of(op.groups,
                      [](const ValueGroup& group) { return group.arity == Arity::ManyLists; });
}

Failed failInBuiltInOp(Check& check, StringRef name, StringRef summary) {
  return check.fail(FaultKind::BadAttribute, check.placeOfAttr(name),
                    "'{0}' needs {1} as its '{2}'", check.op.name, summary, name);
}

/// One that the op does not define, and that is a slip away from this name.
const NamedAttr* findMisspelling(const Op& op, StringRef name) {
  for (const NamedAttr& written : op.attributes) {
    if (op.definition->findAttribute(written.name) == nullptr && nearMatch(written.name, name)) {
      return &written;
    }
  }
  return nullptr;
}

bool failMissing(Check& check, StringRef name, StringRef summary) {
  const Op& op = check.op;
  if (check.isBuiltIn() && !summary.empty()) return failInBuiltInOp(check, name, summary);
  const NamedAttr* slip = findMisspelling(op, name);
  if (slip == nullptr || check.text(slip->nameRange) != slip->name) {
    return check.fail(FaultKind::BadAttribute, op.nameRange, "'{0}' needs the attribute '{1}'{2}",
                      op.name, name, summary.empty() ? "" : ": " + printable(summary));
  }
  return check
      .fail(FaultKind::BadAttribute, slip->nameRange,
            "'{0}' has no attribute '{1}'; did you mean '{2}'?", op.name, slip->name, name)
      .fix(Safety::Unsafe, formatted("Rename it to '{0}'", name),
           Edit::replace(slip->nameRange, name));
}

bool failValue(Check& check, const NamedAttr& written, const Constraint& constraint) {
  const StringRef op = check.op.name;
  const Range place = check.placeOfAttr(written.name);
  const Constraint* cases = constraint.find(Test::Enum);
  const std::optional<int64_t> number = written.value.asInteger();
  if (cases != nullptr && number && !cases->enumeration->has(*number)) {
    return check.fail(FaultKind::BadAttribute, place, "'{0}' has no {1} {2}", op, written.name,
                      *number);
  }
  if (constraint.summary.empty()) {
    return check.fail(FaultKind::BadAttribute, place, "'{0}' does not take this as its '{1}'", op,
                      written.name);
  }
  if (check.isBuiltIn()) return failInBuiltInOp(check, written.name, constraint.summary);
  return check.fail(FaultKind::BadAttribute, place, "the '{0}' of '{1}' must be {2}", written.name,
                    op, printable(constraint.summary));
}

/// A flag that is a property, and no attribute, prints as `<{disjoint = false}>`.
bool mayBeFlagProperty(const NamedAttr& written, const Constraint& constraint) {
  return written.placement == Placement::Properties && written.value.is(AttrKind::Number) &&
         written.value.type().scalar().isBool() && constraint.find(Test::Unit) != nullptr;
}

bool checkAttribute(Check& check, const AttributeDefinition& declared) {
  const Constraint& constraint = declared.constraint.in(check.release);
  // Such an attribute is left to the op's own check.
  if (check.isBuiltIn() && constraint.test == Test::Anything) return true;
  const auto isSure = [&] { return check.isBuiltIn() || isReadAsDeclared(check.op, declared); };
  const NamedAttr* written = check.op.findAttr(declared.name);
  if (written == nullptr) {
    return declared.arity != Arity::One || !isSure() ||
           failMissing(check, declared.name, constraint.summary);
  }
  if (mayBeFlagProperty(*written, constraint)) return true;
  const Answer answer = constraint.admits(written->value);
  if (answer == Answer::No && isSure()) return failValue(check, *written, constraint);
  return answer == Answer::Yes || !check.isBuiltIn();
}

}  // namespace

bool isReadAsDeclared(const Op& op, const AttributeDefinition& attribute) {
  if (op.reading != Reading::Exact) return false;
  const NamedAttr* written = op.findAttr(attribute.name);
  if (op.isGenericForm || (written != nullptr && written->placement != Placement::Syntax)) {
    return true;
  }
  const OpDefinition& definition = *op.definition;
  return definition.format && !hookMaySet(*definition.format, attribute.name) &&
         (written != nullptr || !hasListsOfLists(definition));
}

bool checkDeclaredAttributes(Check& check) {
  return llvm::all_of(check.op.definition->attributes, [&](const AttributeDefinition& declared) {
    return checkAttribute(check, declared);
  });
}

}  // namespace oplens::ir
