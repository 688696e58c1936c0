#include "core/ir/parse/op_names.h"

#include <string>

#include <llvm/ADT/SmallString.h>

#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// The releases in which `std.` may be left out anywhere.
constexpr ReleaseSet kWithStd = releasesWith(Feature::StdDialect);

llvm::SmallString<32> inDialect(StringRef dialect, StringRef word) { return {dialect, ".", word}; }

/// The one that the ops right inside `parent` need not name.
StringRef defaultDialectIn(const Op* parent) {
  if (parent == nullptr) return "builtin";
  return parent->definition != nullptr ? parent->definition->defaultDialect : StringRef();
}

/// With the cursor after a name: whether `{...}? ins(...) outs(...)` follows, and then at most the
/// result types. Every op of a spec is written so.
bool atFormOfSpecOp(const Cursor& in) {
  Lookahead ahead = in.ahead();
  const auto skipGroup = [&](Tok open, Tok close) {
    for (int depth = 1; depth > 0 && ahead.next() != Tok::End;) {
      depth += ahead.token().kind == open ? 1 : ahead.token().kind == close ? -1 : 0;
    }
    ahead.next();
  };
  StringRef word = in.spelling();
  if (in.at(Tok::LBrace)) {
    skipGroup(Tok::LBrace, Tok::RBrace);
    word = ahead.spelling();
  }
  for (const StringRef clause : {"ins", "outs"}) {
    if (word != clause) continue;
    if (ahead.next() != Tok::LParen) return false;
    skipGroup(Tok::LParen, Tok::RParen);
    word = ahead.spelling();
    if (clause == "ins") continue;
    return llvm::is_contained({"->", "loc", "}", ""}, word) ||
           (ahead.token().startsLine && ahead.token().kind != Tok::LParen &&
            (ahead.token().kind != Tok::BareId || ahead.next() != Tok::Equal));
  }
  return false;
}

}  // namespace

const OpDefinition* OpNames::find(StringRef fullName) {
  const auto [entry, isNew] = definitions_.try_emplace(fullName);
  if (isNew) entry->second = options_.dialects->findOp(fullName);
  return entry->second;
}

const OpDefinition* OpNames::findShort(StringRef word) {
  const OpDefinition* builtin = find(inDialect("builtin", word));
  return builtin != nullptr ? builtin : find(inDialect("std", word));
}

bool OpNames::isSurelyAmong(ReleaseSet releases) const {
  return options_.target ? releases.contains(*options_.target)
                         : !unitFits_.empty() && (unitFits_ & ~releases).empty();
}

void OpNames::read(Cursor& in, Op& op) {
  op.isGenericForm = in.at(Tok::String);
  op.name = op.isGenericForm ? in.spelling().drop_front().drop_back() : in.spelling();
  op.nameRange = in.bump();
  const bool isShort = !llvm::is_contained(op.name, '.');
  const OpDefinition* definition = isShort ? readShortName(in, op, op.name) : find(op.name);
  if (definition == nullptr) return reportUnknown(in, op, op.name);

  if (!isShort) op.fitting = definition->releases;
  if (definition->name == "std.constant" && in.at(Tok::SymbolId)) {
    definition = find("func.constant");
    op.fitting = kWithStd;
  }
  if (!isShort && op.name.starts_with("builtin."))
    op.fitting &= releasesWith(Feature::BuiltinPrefix);
  op.define(*definition);
  unitFits_ &= op.fitting;
}

const OpDefinition* OpNames::readShortName(Cursor& in, Op& op, StringRef word) {
  const OpDefinition* anywhere = findShort(word);
  const bool isBuiltin = anywhere != nullptr && dialectOf(anywhere->name) == "builtin";
  const auto chooseAnywhere = [&](bool lacksDialect) {
    if (lacksDialect) {
      in.note(SpellingKind::OmittedDialect, op.nameRange, releasesWithout(Feature::BuiltinPrefix));
    }
    if (anywhere != nullptr) op.fitting = anywhere->releases;
    return anywhere;
  };
  if (op.isGenericForm) return isBuiltin ? chooseAnywhere(/*lacksDialect=*/true) : nullptr;

  const Op* parent = in.enclosingOp;
  const StringRef implied = defaultDialectIn(parent);
  const bool isForeign = parent != nullptr && parent->kind == OpKind::None;
  const bool isOldConstant = implied == "func" && word == "constant" && !in.at(Tok::SymbolId);
  if (!implied.empty() && implied != "builtin" && !isOldConstant) {
    if (const OpDefinition* own = find(inDialect(implied, word))) {
      op.fitting = own->releases | kWithStd;
      return own;
    }
  }
  // A foreign op may imply its own dialect, whose `return` is not ours.
  if (isForeign && !isSurelyAmong(kWithStd) && word != "module") return nullptr;
  return chooseAnywhere(isBuiltin && implied != "builtin" && !isForeign);
}

/// The names that a typo may have been meant as, without their dialect.
const std::vector<StringRef>& OpNames::namesIn(StringRef dialect) {
  const auto [entry, isNew] = namesByDialect_.try_emplace(dialect);
  if (!isNew) return entry->second;
  const Release release = options_.target.value_or(kNewestRelease);
  for (const OpDefinition* op : options_.dialects->ops(dialect)) {
    if (op->releases.contains(release) && !op->has(Trait::Uncertain)) {
      entry->second.push_back(op->name.split('.').second);
    }
  }
  return entry->second;
}

/// The op of this name in the dialect of the op around it, or else in linalg.
std::optional<std::string> OpNames::withDialect(StringRef word, const Op* parent) {
  const StringRef around = parent != nullptr ? dialectOf(parent->name) : "builtin";
  for (const StringRef dialect : {around, StringRef("linalg")}) {
    if (const OpDefinition* op = find(inDialect(dialect, word))) return op->name.str();
  }
  return std::nullopt;
}

/// Whether there is an error rests on this, so unlike a mere suggestion it is always sought.
std::optional<StringRef> OpNames::intendedName(StringRef written) {
  const auto [entry, isNew] = intendedNames_.try_emplace(written);
  const auto [dialect, word] = written.split('.');
  if (isNew) entry->second = nearMatch(word, namesIn(dialect));
  return entry->second;
}

void OpNames::reportUnknown(Cursor& in, const Op& op, StringRef written) {
  const size_t dot = written.find('.');
  const bool isShort = dot == StringRef::npos;
  const Op* parent = in.enclosingOp;
  if (isShort && (op.isGenericForm || (parent != nullptr && parent->kind == OpKind::None))) return;
  const StringRef dialect = !isShort                             ? written.take_front(dot)
                            : defaultDialectIn(parent) == "func" ? "func"
                                                                 : "builtin";
  if (!DialectSet::isBuiltIn(dialect)) return reportForeign(in, written);

  const StringRef word = isShort ? written : written.substr(dot + 1);
  // A fork or a later release may have added an op, which only a typo or a target rules out.
  const bool isPinned = options_.target && options_.target != Release::Main;
  const bool mayBeNew = !isShort && dialect != "linalg" && !isPinned;
  const std::optional<StringRef> near =
      mayBeNew ? intendedName(written) : in.nearName(word, [&] { return namesIn(dialect); });
  if (mayBeNew && !near) return;

  const Range name = Range::of(written, in.text());
  Fault& fault = in.report(FaultKind::UnknownOp, name,
                           isShort ? formatted("'{0}' is not an op", written)
                                   : formatted("no release has an op '{0}'", written));
  if (const std::optional<std::string> full = isShort ? withDialect(word, parent) : std::nullopt) {
    Cursor::offer(fault, *full);
  } else if (near) {
    Cursor::offer(fault, isShort ? *near : StringRef(inDialect(dialect, *near)));
  }
  if (!isShort && !isPinned) fault.doubt = Doubt::LaterRelease;
  in.unit().hasSyntaxErrors |= isShort;
}

void OpNames::reportForeign(Cursor& in, StringRef written) {
  const StringRef dialect = dialectOf(written);
  if (const StringRef spec = options_.dialects->specWithHiddenOp(dialect);
      !spec.empty() && atFormOfSpecOp(in)) {
    in.report(FaultKind::UnknownOp, Range::of(written, in.text()),
              formatted("'{0}' is not checked, because an error in {1} hides the name of an op",
                        written, printable(spec)))
        .doubt = Doubt::OutsideSpecs;
    return;
  }
  if (dialect.empty() || namesIn(dialect).empty()) return;
  const std::optional<StringRef> near = intendedName(written);
  const bool isComplete = options_.dialects->hasAllOpsOf(dialect);
  const bool hasSpecs = find(inDialect(dialect, namesIn(dialect).front()))->isRegistered();
  // An op in a form of its own is one that the dialect defines by hand.
  if (!isComplete && !near && !(hasSpecs && atFormOfSpecOp(in))) return;
  // Tests make up ops in generic form, which a dialect's C++ may allow.
  if (!near && in.previous().kind == Tok::String) return;
  Fault& fault =
      in.report(FaultKind::UnknownOp, Range::of(written, in.text()),
                hasSpecs && !isComplete ? formatted("no registered spec has an op '{0}'", written)
                                        : formatted("no .td file defines an op '{0}'", written));
  if (!isComplete) fault.doubt = Doubt::OutsideSpecs;
  if (near) Cursor::offer(fault, inDialect(dialect, *near));
}

}  // namespace oplens::ir
