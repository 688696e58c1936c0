#include "core/ir/parse/aliases.h"

#include <utility>

namespace oplens::ir {

void Aliases::define(Cursor& in, AliasDef alias) {
  Unit& unit = in.unit();
  unit_ = &unit;
  const StringRef name = alias.nameRange.in(in.text());
  AliasPlace& place = places_[name];
  if (place.unit == &unit) {
    in.report(FaultKind::Redefinition, alias.nameRange, formatted("'{0}' is defined twice", name))
        .note(place.alias()->nameRange, "the first definition is here");
  } else {
    place = {&unit, static_cast<uint32_t>(unit.aliases.size())};
  }
  unit.aliases.push_back(std::move(alias));
}

const AliasDef* Aliases::resolve(Cursor& in, Range name) const {
  const AliasPlace place = places_.lookup(name.in(in.text()));
  in.aliasMentions.push_back({name, in.op, place});
  const AliasDef* alias = place.alias();
  if (alias == nullptr) {
    reportUndefined(in, in.op, name);
    return nullptr;
  }
  // The definition has drawn the fault, but what uses it cannot be checked either.
  if (!alias->attribute && !alias->type && in.op != nullptr) in.op->isBroken = true;
  return alias;
}

void Aliases::record(Cursor& in, AliasDef& alias, const AliasMention& mention) {
  alias.mentions.push_back(mention.name);
  // A dialect may define locations of its own.
  const Attr value = alias.attribute;
  if (!mention.isLocation || !value || value.is(AttrKind::Location) ||
      value.is(AttrKind::Dialect)) {
    return;
  }
  in.report(mention.op, FaultKind::BadAttribute, mention.name,
            formatted("'{0}' is not a location", mention.name.in(in.text())))
      .note(alias.valueRange, "it stands for this");
}

void Aliases::mention(Cursor& in, Range name, bool isLocation) {
  in.aliasMentions.push_back({.name = name, .op = in.op, .isLocation = isLocation});
}

void Aliases::mentionAllIn(Cursor& in, Range token) {
  const StringRef text = token.in(in.text());
  if (isAliasName(text)) return mention(in, token, false);
  for (size_t at = text.find_first_of("#!\"", 1); at != StringRef::npos;) {
    // Lexing stops short of any `<`, so that nested bodies are searched too.
    const size_t end = text[at] == '"' ? text.size() : text.find_first_of("<#!", at + 1);
    const Range part = Range::of(text.slice(at, end), in.text());
    const Token inner = Lexer(in.text(), part).next();
    const bool isName = inner.kind == Tok::HashId || inner.kind == Tok::BangId;
    at = inner.range.end - token.begin;
    if (isName && isAliasName(inner.range.in(in.text())) && !text.substr(at).starts_with("<")) {
      mention(in, inner.range, false);
    }
    at = text.find_first_of("#!\"", at);
  }
}

void Aliases::finishUnit(Cursor& in) {
  for (const AliasMention& mention : std::exchange(in.aliasMentions, {})) {
    AliasDef* alias = mention.definition.alias();
    if (alias == nullptr) alias = find(mention.name.in(in.text()));
    if (alias != nullptr) {
      record(in, *alias, mention);
    } else if (mention.isLocation) {
      reportUndefined(in, mention.op, mention.name);
    }
  }
  for (Fault& fault : in.faults) {
    if (fault.kind != FaultKind::UndefinedAlias) continue;
    if (const AliasDef* later = find(fault.range.in(in.text()))) {
      fault.message = formatted("'{0}' is used before its definition", fault.range.in(in.text()));
      fault.fixes.clear();
      fault.note(later->nameRange, "it is defined here");
    }
  }
  unit_ = nullptr;
}

void Aliases::reportUndefined(Cursor& in, const Op* op, Range name) const {
  const StringRef word = name.in(in.text());
  Fault& fault =
      in.report(op, FaultKind::UndefinedAlias, name, formatted("'{0}' is not defined", word));
  in.suggest(fault, word, [&] {
    constexpr size_t kMostCandidates = 2000;
    std::vector<StringRef> names;
    if (unit_ == nullptr) return names;
    for (const AliasDef& alias : ArrayRef(unit_->aliases).take_front(kMostCandidates)) {
      const StringRef other = alias.nameRange.in(in.text());
      if (other.front() == word.front()) names.push_back(other);
    }
    return names;
  });
}

}  // namespace oplens::ir
