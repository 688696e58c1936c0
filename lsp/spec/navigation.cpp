// Definition, references, highlights and renaming.
#include <map>
#include <utility>

#include "core/exec/entries.h"
#include "core/spec/check/names.h"
#include "lsp/spec/mentions.h"
#include "lsp/spec/spec_analysis.h"

namespace oplens::lsp {
namespace {

using Kind = Mention::Kind;

/// Why what is mentioned cannot be renamed at all; empty if it can.
std::string whyFixed(const Mention& target, const spec::Definition& op) {
  if (target.kind == Kind::Function) return "a function's name is not the op's to change";
  if (target.kind == Kind::TypeVar && op.schema->predefinedType(target.name)) {
    return formatted("'{0}' is a predefined type", target.name);
  }
  if (target.kind == Kind::TypeVar && !op.node) {
    return "a type variable is declared outside the op here";
  }
  if (op.isUnreadable()) return "mend the syntax error in this op first; it may hide a use";
  return {};
}

/// Why the name will not do for this kind of thing; empty if it will.
std::string whyInvalid(Kind kind, StringRef name, const spec::Definition& op) {
  if (kind == Kind::Op ? !spec::isBareName(name) : !spec::isCppIdentifier(name)) {
    return formatted("'{0}' is not a name; use letters, digits and '_'", name);
  }
  if ((kind == Kind::Attribute || kind == Kind::Class) && spec::isCppKeyword(name)) {
    return formatted("'{0}' is a C++ keyword", name);
  }
  if (kind == Kind::TypeVar && op.schema->predefinedType(name)) {
    return formatted("'{0}' is a predefined type", name);
  }
  return {};
}

/// Operands and attributes share their names, and so do loops and symbols.
Kind scopeOf(Kind kind) {
  return kind == Kind::Attribute ? Kind::Operand : kind == Kind::Symbol ? Kind::Loop : kind;
}

std::vector<const spec::Fault*> faultsOf(const spec::File& file) {
  std::vector<const spec::Fault*> faults;
  llvm::append_range(faults, llvm::make_pointer_range(file.strayFaults()));
  for (const spec::Definition& op : file.definitions()) {
    llvm::append_range(faults, llvm::make_pointer_range(op.faults));
  }
  return faults;
}

/// The message of a fault of a kind that `after` has more of, if there is one.
std::optional<std::string> newFault(const spec::File& before, const spec::File& after) {
  std::map<spec::FaultKind, int> known;
  for (const spec::Fault* fault : faultsOf(before)) ++known[fault->kind];
  for (const spec::Fault* fault : faultsOf(after)) {
    if (--known[fault->kind] < 0) return fault->message;
  }
  return std::nullopt;
}

void renameInRunComments(const spec::File& file, const spec::Definition& op, const Mention& target,
                         StringRef newName, std::vector<Edit>& edits) {
  if (target.kind != Kind::Op && target.kind != Kind::Attribute) return;
  const StringRef flag = target.kind == Kind::Op ? "entry" : "attr";
  const std::vector<exec::Entry> entries = exec::entriesOf(file);
  for (const exec::RunComment& comment : exec::runComments(file.text(), file.comments(), entries)) {
    if (!comment.entry || comment.entry->nameRange != op.name.range) continue;
    for (const Range place : comment.mentions(file.text(), flag, target.name)) {
      edits.push_back(Edit::replace(place, newName));
    }
  }
}

}  // namespace

std::optional<Name> SpecAnalysis::nameAt(Offset offset) const {
  const spec::Definition* op = read_.opAt(offset);
  if (!op) return std::nullopt;
  const std::vector<Mention> mentions = mentionsOf(*op, text_);
  const Mention* target = mentionAt(mentions, offset);
  if (!target) return std::nullopt;

  Name name{.atCursor = target->range};
  for (const Mention& mention : mentions) {
    if (!mention.namesTheSameAs(*target)) continue;
    if (mention.isDeclaration) {
      name.definition = mention.range;
    } else {
      name.uses.push_back(mention.range);
    }
  }
  const bool isAttribute = target->kind == Kind::Attribute;
  name.isSeenByIr = target->kind == Kind::Op || isAttribute;
  if (name.isSeenByIr && op->name && !settings_.dialect.empty()) {
    name.opName = settings_.dialect + "." + *op->name;
    if (isAttribute) name.attributeName = target->name;
  }
  return name;
}

Result<std::vector<Edit>> SpecAnalysis::rename(Offset offset, StringRef newName) const {
  const spec::Definition* op = read_.opAt(offset);
  const std::vector<Mention> mentions = op ? mentionsOf(*op, text_) : std::vector<Mention>();
  const Mention* target = mentionAt(mentions, offset);
  if (!target) return Analysis::rename(offset, newName);
  const auto refuse = [&](std::string reason) { return Problem{target->range, std::move(reason)}; };

  if (std::string reason = whyFixed(*target, *op); !reason.empty()) return refuse(reason);
  if (std::string reason = whyInvalid(target->kind, newName, *op); !reason.empty()) {
    return refuse(reason);
  }
  for (const Range line : read_.skippedLinesOf(*op)) {
    if (line.in(text_).contains(target->name)) {
      return refuse(
          formatted("a line with a syntax error may use '{0}'; mend it first", target->name));
    }
  }

  std::vector<Edit> edits;
  for (const Mention& mention : mentions) {
    if (mention.namesTheSameAs(*target)) {
      edits.push_back(Edit::replace(mention.range, newName));
    } else if (scopeOf(mention.kind) == scopeOf(target->kind) && mention.name == newName) {
      return refuse(formatted("this op already uses the name '{0}'", newName));
    }
  }
  // The checks know the rest: reserved names, other ops, what Python refuses.
  const std::string renamed = applyEdits(read_.file().text(), edits);
  if (auto fault = newFault(read_.file(), spec::File::read(renamed, settings_))) {
    return refuse(*fault);
  }
  renameInRunComments(read_.file(), *op, *target, newName, edits);
  return edits;
}

}  // namespace oplens::lsp
