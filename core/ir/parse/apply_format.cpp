#include "core/ir/parse/flags.h"
#include "core/ir/parse/forms/forms.h"
#include "core/ir/parse/op_parser.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// The type that a step names after its attribute, if it does.
std::optional<ScalarType> typeArgument(const Step& step) {
  return step.words.size() > 1 ? ScalarType::parse(step.words[1]) : std::nullopt;
}

/// A misspelled or a newer one too: any word that the rest of the op follows.
bool atRoundingMode(const Cursor& in) {
  if (!in.at(Tok::BareId) || in.atWord("fastmath")) return false;
  Lookahead ahead = in.ahead();
  const Tok next = ahead.next();
  return llvm::is_contained(roundingModeNames(), in.spelling()) || next == Tok::Colon ||
         next == Tok::LBrace || ahead.spelling() == "fastmath";
}

bool bindsAttribute(const Step& step, StringRef name) {
  switch (step.directive) {
    case Directive::Rounding:
      return name == "roundingmode";
    case Directive::FastMath:
      return name == "fastmath";
    case Directive::Overflow:
      return name == "overflowFlags";
    case Directive::Settings:
    case Directive::Properties:
      return llvm::is_contained(step.words, name);
    case Directive::Unit:
    case Directive::Attr:
    case Directive::Ints:
    case Directive::String:
      return name == step.words.front();
    default:
      return false;
  }
}

/// Strict properties: an attribute that has a place in the format may not be in the dictionary.
void noteInherentAttributes(Cursor& in, Draft& draft) {
  // Only upstream's generated parsers enforce it, and these ops have hand-written ones.
  using enum OpKind;
  if (llvm::is_contained({ScfFor, ScfExecuteRegion, LinalgPack, LinalgUnpack}, draft.op->kind))
    return;
  for (NamedAttr& attribute : draft.attributes) {
    if (attribute.placement != Placement::Dictionary) continue;
    const auto binds = [&](const Step& step) { return bindsAttribute(step, attribute.name); };
    if (llvm::none_of(draft.form->steps, binds)) continue;
    attribute.isInherent = true;
    in.note(SpellingKind::InherentAttribute, attribute.nameRange.through(attribute.valueRange),
            releasesWithout(Feature::StrictProperties));
  }
}

}  // namespace

void OpParser::applyFormat(Draft& draft) {
  const std::vector<Step>& steps = draft.form->steps;
  Offset branchBegin = in.here();
  for (size_t next = 0; next < steps.size() && !in.isHalted();) {
    const Step& step = steps[next++];
    if (step.directive == Directive::Optional) {
      branchBegin = in.here();
      if (!startsHere(steps[next])) next = step.target;
    } else if (step.directive == Directive::Jump) {
      next = step.target;
    } else if (step.directive == Directive::Only) {
      in.note(step.spelling, in.since(branchBegin), step.releases);
    } else {
      applyStep(draft, step);
    }
  }
  if (!draft.attributes.empty()) noteInherentAttributes(in, draft);
}

bool OpParser::startsHere(const Step& step) const {
  switch (step.directive) {
    case Directive::Word:
      return in.atWord(step.words.front());
    case Directive::Values:
      return atValue();
    case Directive::Name:
      return in.at(Tok::SymbolId);
    case Directive::String:
      return in.at(Tok::String);
    default:
      return in.at(step.punctuation);
  }
}

void OpParser::applyStep(Draft& draft, const Step& step) {
  Group& group = draft.groups[step.group];
  const Offset begin = in.here();
  const auto add = [&](StringRef name, Attr value) { draft.add(name, value, in.since(begin)); };
  switch (step.directive) {
    case Directive::Punctuation:
      return in.expect(step.punctuation);
    case Directive::Word:
      return in.expectWord(step.words.front());
    case Directive::Values:
      return draft.form->groups[step.group].arity == Arity::Many ? values(group) : value(group);
    case Directive::Types:
      return types(group, draft.form->groups[step.group].arity);
    case Directive::Attrs:
      return optionalAttributes(draft);
    case Directive::Properties:
      if (!in.at(Tok::Less)) return;
      properties(draft);
      return in.note(SpellingKind::Clause, in.since(begin), step.releases);
    case Directive::KeywordAttrs:
      return keywordAttributes(draft);
    case Directive::Attr: {
      const std::optional<ScalarType> type = typeArgument(step);
      return attribute(draft, step.words.front(), type ? storage.types.scalar(*type) : Type());
    }
    case Directive::String:
      return add(step.words.front(), storage.string(terms.string()));
    case Directive::Symbol:
      return add(step.words.front(), terms.symbolReference());
    case Directive::Name:
      return add("sym_name", storage.string(terms.symbolName(true)));
    case Directive::Ints:
      return integers(draft, step.words.front(),
                      typeArgument(step).value_or(ScalarType::integer(64)));
    case Directive::Map:
      return add(step.words.front(), terms.bareAffineMap());
    case Directive::Mixed:
    case Directive::MixedInParens:
      mixedList(draft, step.words.front(), group,
                step.directive == Directive::Mixed ? Tok::LSquare : Tok::LParen);
      return;
    case Directive::Applied:
      return forms::appliedMap(*this, draft, step.words.front(), group);
    case Directive::Subscripts:
      return forms::subscripts(*this, draft, step.words.front(), group);
    case Directive::FunctionType:
      return distributeFunctionType(draft);
    case Directive::Arrow:
      return arrow(draft);
    case Directive::Counters:
      return counters(draft);
    case Directive::Region:
      return region(draft);
    case Directive::Else:
      return in.eatWord("else") ? region(draft) : draft.regions.push_back({});
    case Directive::Successor:
      return successor(draft, step.group);
    case Directive::Custom:
      return forms::parseIrregular(*this, draft);
    default:
      applyKeywordStep(draft, step);
      if (in.lastEnd() > begin && step.releases != ReleaseSet::all()) {
        in.note(SpellingKind::Flag, in.since(begin), step.releases);
      }
  }
}

void OpParser::applyKeywordStep(Draft& draft, const Step& step) {
  const Offset begin = in.here();
  const auto add = [&](StringRef name, Attr value) { draft.add(name, value, in.since(begin)); };
  switch (step.directive) {
    case Directive::Unit:
      if (in.eatWord(step.words.back())) add(step.words.front(), storage.unit());
      return;
    case Directive::Either:
      return add(step.words.front(),
                 storage.integer(choice(ArrayRef(step.words).drop_front()), ScalarType::i1()));
    case Directive::Predicate:
      return add("predicate", storage.integer(choice(predicateNames(draft.op->scalarOp))));
    case Directive::AtomicKind:
      return add("kind", storage.integer(atomicKind()));
    case Directive::Rounding:
      if (!atRoundingMode(in)) return;
      return add("roundingmode",
                 storage.integer(choice(roundingModeNames()), ScalarType::integer(32)));
    case Directive::Settings:
      while (in.at(Tok::BareId) && llvm::is_contained(step.words, in.spelling())) {
        const StringRef name = in.bump().in(in.text());
        in.expect(Tok::LParen);
        attribute(draft, name);
        in.expect(Tok::RParen);
      }
      return;
    case Directive::FastMath:
      if (in.atWord("fastmath")) flags(draft, "fastmath", "arith.fastmath", kFastMathWords);
      return;
    default:
      if (in.atWord("overflow")) flags(draft, "overflowFlags", "arith.overflow", kOverflowWords);
  }
}

void OpParser::flags(Draft& draft, StringRef name, StringRef dialectName,
                     ArrayRef<StringRef> words) {
  const Offset begin = in.bump().begin;
  if (in.at(Tok::HashId)) return attribute(draft, name, indexType());
  in.expect(Tok::Less);
  const Offset bodyBegin = in.here();
  do {
    choice(words);
  } while (in.eat(Tok::Comma));
  const StringRef body = in.since(bodyBegin).in(in.text());
  in.expect(Tok::Greater);
  draft.add(name, storage.dialectAttribute(dialectName, body), in.since(begin));
}

void OpParser::distributeFunctionType(Draft& draft) {
  const Offset begin = in.here();
  SmallVector<WrittenType, 8> inputs;
  terms.functionType(inputs, draft.results().types);
  ArrayRef<WrittenType> rest = inputs;
  for (unsigned position = 0; position < draft.form->operandGroups; ++position) {
    Group& group = draft.groups[position];
    const bool isLast = position + 1 == draft.form->operandGroups;
    const ArrayRef<WrittenType> own = isLast ? rest : rest.take_front(group.values.size());
    group.types.assign(own.begin(), own.end());
    rest = rest.drop_front(own.size());
  }
  const size_t results = draft.results().types.size();
  const Arity arity = draft.form->results().front().arity;
  if (arity != Arity::Many && results != 1 && (arity == Arity::One || results != 0)) {
    in.fail(in.since(begin), formatted("'{0}' has one result, not {1}", draft.op->name, results));
  }
}

}  // namespace oplens::ir
