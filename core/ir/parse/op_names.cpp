#include "core/ir/parse/op_names.h"

#include <string>

#include <llvm/ADT/SmallString.h>

#include "core/op/library.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

using enum Release;

/// The releases in which `std.` may be left out anywhere.
constexpr ReleaseSet kWithStd = ReleaseSet::until(Feb2022);

llvm::SmallString<32> inDialect(StringRef dialect, StringRef word) { return {dialect, ".", word}; }

/// The ops that registered specs give the dialect, without its name.
std::vector<StringRef> registeredIn(StringRef dialect, const Options& options) {
  std::vector<StringRef> names;
  if (options.registry == nullptr) return names;
  for (auto next = options.registry->lower_bound(dialect); next != options.registry->end();
       ++next) {
    StringRef name = next->first;
    if (!name.consume_front(dialect)) break;
    if (name.consume_front(".")) names.push_back(name);
  }
  return names;
}

/// The names that a typo may have been meant as, without their dialect.
std::vector<StringRef> namesIn(StringRef dialect, const Options& options) {
  const Release release = options.target.value_or(kNewestRelease);
  std::vector<StringRef> names = registeredIn(dialect, options);
  if (dialect == "linalg") {
    for (const op::BuiltinOp& builtin : op::builtinOps()) {
      if (builtin.releases.contains(release)) names.push_back(builtin.name);
    }
  } else {
    for (const OpInfo& info : allOps()) {
      const auto [owner, name] = info.name.split('.');
      if (owner == dialect && info.releases.contains(release)) names.push_back(name);
    }
  }
  return names;
}

/// The op of this name in the dialect of the op around it, or else in linalg.
std::optional<std::string> withDialect(StringRef word, const Op* parent) {
  const StringRef around = parent != nullptr ? parent->name.split('.').first : "builtin";
  for (const StringRef dialect : {around, StringRef("linalg")}) {
    const std::string name(inDialect(dialect, word));
    if (findOp(name) != nullptr || (dialect == "linalg" && op::findBuiltinOp(name) != nullptr))
      return name;
  }
  return std::nullopt;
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

bool OpNames::isShortName(StringRef word) {
  return findOp(inDialect("std", word)) != nullptr || findOp(inDialect("builtin", word)) != nullptr;
}

const OpMeaning& OpNames::find(StringRef fullName) {
  const auto [entry, isNew] = meanings_.try_emplace(fullName);
  OpMeaning& meaning = entry->second;
  if (!isNew) return meaning;
  meaning.name = storage_.save(fullName);
  if (const OpInfo* info = findOp(fullName)) {
    meaning.kind = info->kind;
    meaning.info = info;
    meaning.releases = info->releases;
    meaning.form = Form::compile(info->signature, info->format);
    return meaning;
  }
  if (options_.registry != nullptr && options_.registry->contains(fullName)) {
    meaning.kind = OpKind::LinalgNamed;
    meaning.definition = options_.registry->find(fullName)->second.definition.get();
  } else if (const op::BuiltinOp* builtin =
                 fullName.starts_with("linalg.") ? op::findBuiltinOp(fullName) : nullptr) {
    meaning.kind = OpKind::LinalgNamed;
    meaning.releases = builtin->releases;
    meaning.definition = builtin->definitionIn(kNewestRelease);
  }
  meaning.form = meaning.kind == OpKind::LinalgNamed
                     ? Form::compile("inputs*, outputs* -> results*", "#custom")
                     : Form::compile("operands* -> results*", "");
  return meaning;
}

const OpMeaning& OpNames::read(Cursor& in, Op& op) {
  op.isGenericForm = in.at(Tok::String);
  const StringRef written =
      op.isGenericForm ? in.spelling().drop_front().drop_back() : in.spelling();
  op.nameRange = in.bump();
  const bool isShort = !llvm::is_contained(written, '.');
  const OpMeaning* meaning = isShort ? &readShortName(in, op, written) : &find(written);
  if (!isShort) op.fitting = meaning->releases;

  if (meaning->name == "std.constant" && in.at(Tok::SymbolId)) {
    meaning = &find("func.constant");
    op.fitting = kWithStd;
  }
  if (!isShort && meaning->name.starts_with("builtin.")) op.fitting &= ReleaseSet::since(V14);
  op.name = meaning->name;
  op.kind = meaning->kind;
  op.info = meaning->info;
  op.definition = meaning->definition;
  if (op.info != nullptr) op.scalarOp = op.info->scalarOp;
  if (op.kind == OpKind::Unknown) reportUnknown(in, op, written);
  unitFits_ &= op.fitting;
  return *meaning;
}

const OpMeaning& OpNames::readShortName(Cursor& in, Op& op, StringRef word) {
  const auto choose = [&](StringRef dialect) -> const OpMeaning& {
    const OpMeaning& meaning = find(inDialect(dialect, word));
    op.fitting = meaning.releases;
    return meaning;
  };
  const auto has = [&](StringRef dialect) { return findOp(inDialect(dialect, word)) != nullptr; };
  if (op.isGenericForm) {
    if (!has("builtin")) return find(word);
    in.note(SpellingKind::OmittedDialect, op.nameRange, ReleaseSet::only(V13));
    return choose("builtin");
  }

  const Op* parent = in.enclosingOp;
  const OpKind around = parent != nullptr ? parent->kind : OpKind::Module;
  if (around == OpKind::Func && (word != "constant" || in.at(Tok::SymbolId))) {
    if (const OpMeaning& meaning = find(inDialect("func", word)); meaning.info != nullptr) {
      op.fitting = meaning.releases | kWithStd;
      return meaning;
    }
  }
  // An unknown op may imply its own dialect, whose `return` is not ours.
  const bool isOld = options_.target ? kWithStd.contains(*options_.target)
                                     : !unitFits_.empty() && (unitFits_ & ~kWithStd).empty();
  if (around == OpKind::Unknown && !isOld && word != "module") return find(word);
  if (has("builtin")) {
    if (around != OpKind::Module && around != OpKind::Unknown) {
      in.note(SpellingKind::OmittedDialect, op.nameRange, ReleaseSet::only(V13));
    }
    return choose("builtin");
  }
  return has("std") ? choose("std") : find(word);
}

/// Whether there is an error rests on this, so unlike a mere suggestion it is always sought.
std::optional<StringRef> OpNames::intendedName(StringRef written) {
  const auto [entry, isNew] = intendedNames_.try_emplace(written);
  const auto [dialect, word] = written.split('.');
  if (isNew) entry->second = nearMatch(word, namesIn(dialect, options_));
  return entry->second;
}

void OpNames::reportUnknown(Cursor& in, const Op& op, StringRef written) {
  const size_t dot = written.find('.');
  const bool isShort = dot == StringRef::npos;
  const Op* parent = in.enclosingOp;
  if (isShort && (op.isGenericForm || (parent != nullptr && parent->kind == OpKind::Unknown)))
    return;
  const StringRef dialect = !isShort ? written.take_front(dot)
                            : parent != nullptr && parent->kind == OpKind::Func ? "func"
                                                                                : "builtin";
  if (!isKnownDialect(dialect)) return reportOutsideSpecs(in, written);

  const StringRef word = isShort ? written : written.substr(dot + 1);
  // A fork or a later release may have added an op, which only a typo or a target rules out.
  const bool isPinned = options_.target && options_.target != Main;
  const bool mayBeNew = !isShort && dialect != "linalg" && !isPinned;
  const std::optional<StringRef> near =
      mayBeNew ? intendedName(written)
               : in.nearName(word, [&] { return namesIn(dialect, options_); });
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

void OpNames::reportOutsideSpecs(Cursor& in, StringRef written) {
  const StringRef dialect = written.split('.').first;
  if (registeredIn(dialect, options_).empty()) return;
  const std::optional<StringRef> near = intendedName(written);
  // An op in a form of its own is one that the dialect defines by hand.
  if (!near && !atFormOfSpecOp(in)) return;
  Fault& fault = in.report(FaultKind::UnknownOp, Range::of(written, in.text()),
                           formatted("no registered spec has an op '{0}'", written));
  fault.doubt = Doubt::OutsideSpecs;
  if (near) Cursor::offer(fault, inDialect(dialect, *near));
}

}  // namespace oplens::ir
