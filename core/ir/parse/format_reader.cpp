#include "core/ir/parse/format_reader.h"

#include <algorithm>
#include <utility>

#include "core/ir/parse/forms/hooks.h"
#include "core/ir/parse/skimmer.h"
#include "core/ir/parse/statements.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

using Elements = ArrayRef<FormatElement>;

/// The tokens with which the format may go on, up to its first literal. Empty if it may also go on
/// with anything else.
SmallVector<const FormatElement*, 4> landmarksOf(Elements rest) {
  static const FormatElement kBrace{FormatKind::Literal, Tok::LBrace};
  SmallVector<const FormatElement*, 4> landmarks;
  for (const FormatElement& element : rest) {
    const bool isGroup = element.is(FormatKind::Optional) && element.children[1].children.empty();
    const FormatElement& first = isGroup ? element.children[0].children.front() : element;
    if (!first.is(FormatKind::Literal) && !first.is(FormatKind::Dictionary)) break;
    landmarks.push_back(first.is(FormatKind::Literal) ? &first : &kBrace);
    if (element.is(FormatKind::Literal)) return landmarks;
  }
  return {};
}

class FormatReader {
 public:
  FormatReader(OpParser& parser, Draft& draft)
      : parser_(parser),
        in_(parser.in),
        terms_(parser.terms),
        draft_(draft),
        op_(*draft.op),
        definition_(*op_.definition) {}

  void read() {
    if (definition_.has(Trait::Uncertain) || parser_.isUnconfirmed(definition_)) in_.startGuess();
    if (definition_.format) {
      sequence(definition_.format->children, in_.here());
      distributeLists();
      arrangeRegions();
      if (!draft_.attributes.empty()) noteInherentAttributes();
    } else if (const forms::FamilyHook hook = forms::findFamilyHook(
                   definition_, parser_.dialects().roleOf(definition_.name))) {
      op_.reading = Reading::Approximate;
      in_.startGuess();
      hook(parser_, draft_);
    } else {
      in_.abandon();
    }
    if (!in_.isGuessing()) return;
    if (!in_.isHalted() && !parser_.statements().atEndOfOp()) in_.abandon();
    if (in_.endGuess()) return;
    for (Group& group : draft_.groups()) group = {std::move(group.values)};
    op_.reading = Reading::Skimmed;
    op_.kind = OpKind::None;  // The C++ of a built-in op relies on its parts.
    skimRestOfOp(parser_, draft_);
  }

 private:
  /// `begin` is where the text of the sequence starts.
  void sequence(Elements elements, Offset begin) {
    for (size_t next = 0; next < elements.size() && !in_.isHalted(); ++next) {
      const FormatElement& element = elements[next];
      if (element.is(FormatKind::Custom)) {
        custom(element, elements.drop_front(next + 1), begin);
      } else {
        apply(element);
      }
    }
  }

  void apply(const FormatElement& element) {
    using enum FormatKind;
    switch (element.kind) {
      case Literal:
        return in_.expect(element.token, element.text);
      case Operand:
        return operand(element.index);
      case AllOperands:
        return parser_.values(allOperands_);
      case Attribute:
        return attribute(element, in_.here());
      case Region:
        return regions(element.index, definition_.regions[element.index].arity);
      case AllRegions:
        return regions(0, Arity::Many);
      case Successor:
        return successors(definition_.successors[element.index].arity);
      case AllSuccessors:
        return successors(Arity::Many);
      case Dictionary:
        return parser_.optionalAttributes(draft_);
      case KeywordDictionary:
        return parser_.keywordAttributes(draft_);
      case Properties:
        return parser_.properties(draft_);
      case Type:
        return types(element.children.front(), element.isQualified);
      case FunctionalType:
        return functionalType(groupOf(element.children[0]), groupOf(element.children[1]));
      case Optional:
        return optionalGroup(element.children[0].children, element.children[1].children);
      case AnyOrder:
        return anyOrder(element.children);
      default:
        return in_.abandon();
    }
  }

  /// Empty for an element that has to be tried.
  std::optional<bool> startsHere(const FormatElement& element) const {
    using enum FormatKind;
    switch (element.kind) {
      case Literal:
        return in_.at(element.token, element.text);
      case Operand:
        if (definition_.groups[element.index].arity == Arity::ManyLists) return in_.at(Tok::LParen);
        [[fallthrough]];
      case AllOperands:
        return parser_.atValue();
      case Attribute:
        return terms_.atAttribute(definition_.attributes[element.index].constraint);
      case Region:
      case AllRegions:
        return in_.at(Tok::LBrace);
      case Successor:
      case AllSuccessors:
        return in_.at(Tok::BlockId);
      case Type:
        return terms_.atType();
      default:
        return std::nullopt;
    }
  }

  void optionalGroup(Elements group, Elements otherwise) {
    const Offset begin = in_.here();
    if (const std::optional<bool> starts = startsHere(group.front())) {
      if (!*starts) {
        leaveOutTypes(group);
        return sequence(otherwise, begin);
      }
      // In `fastmath<fast>` the keyword is a part of the attribute's text.
      if (group.size() > 1 && group[0].token == Tok::BareId && group[0].is(FormatKind::Literal) &&
          group[1].is(FormatKind::Attribute)) {
        apply(group[0]);
        attribute(group[1], begin, /*isRequired=*/true);
        group = group.drop_front(2);
      }
      ++groupDepth_;
      sequence(group, begin);
      --groupDepth_;
      return;
    }
    sequence(group.take_front(), begin);
    sequence(in_.here() != begin ? group.drop_front() : otherwise, begin);
  }

  /// The types that an absent group would have given are not inferred, but missing.
  void leaveOutTypes(Elements group) {
    if (definition_.kind != OpKind::None) return;
    for (const FormatElement& element : group) {
      if (!element.is(FormatKind::Type)) continue;
      const FormatElement& of = element.children.front();
      if (of.is(FormatKind::Operand) && definition_.groups[of.index].arity == Arity::Many) {
        groupOf(of).hasWrittenTypes = true;
      }
    }
  }

  void anyOrder(Elements clauses) {
    SmallVector<const FormatElement*, 4> seen;
    while (true) {
      const auto* clause = llvm::find_if(
          clauses, [&](const FormatElement& each) { return *startsHere(each.children.front()); });
      if (clause == clauses.end()) return;
      if (llvm::is_contained(seen, clause)) {
        in_.fail(in_.token().range, formatted("'{0}' is given twice", in_.spelling()));
        return;
      }
      seen.push_back(clause);
      ++groupDepth_;
      sequence(clause->children, in_.here());
      --groupDepth_;
    }
  }

  void operand(unsigned index) {
    Group& group = draft_.groups()[index];
    switch (definition_.groups[index].arity) {
      case Arity::One:
        return parser_.value(group);
      case Arity::Optional:
        return parser_.optionalValue(group);
      case Arity::ManyLists:
        return listsOf([&] { parser_.value(group); });
      case Arity::Many:
        break;
    }
    const bool followsLabel = !draft_.branches.empty() && in_.previous().kind == Tok::LParen &&
                              draft_.branches.back().label.end + 1 == in_.lastEnd();
    parser_.values(group);
    if (followsLabel)
      draft_.branches.back() = {draft_.branches.back().label, index, 0, group.values.size()};
  }

  /// `(a, b), (), (c)`.
  void listsOf(function_ref<void()> item) {
    if (!in_.at(Tok::LParen)) return;
    do {
      in_.list(Tok::LParen, Tok::RParen, item);
    } while (in_.eat(Tok::Comma));
  }

  Group& groupOf(const FormatElement& element) {
    if (element.is(FormatKind::AllOperands)) return allOperands_;
    return element.is(FormatKind::AllResults) ? allResults_ : draft_.groups()[element.index];
  }

  void types(const FormatElement& of, bool isQualified) {
    Group& group = groupOf(of);
    group.hasWrittenTypes = true;
    if (of.is(FormatKind::AllResults)) resultsRange_ = in_.token().range;
    if (of.is(FormatKind::AllOperands) || of.is(FormatKind::AllResults)) {
      return terms_.types(group.types);
    }
    const ValueGroup& declared = definition_.groups[of.index];
    switch (declared.arity) {
      case Arity::One:
        return group.types.push_back(isQualified || of.isQualified
                                         ? terms_.writtenType()
                                         : terms_.writtenType(declared.constraint));
      case Arity::Optional:
        if (!group.values.empty() || terms_.atType()) group.types.push_back(terms_.writtenType());
        return;
      case Arity::Many:
        return terms_.types(group.types);
      case Arity::ManyLists:
        return listsOf([&] { group.types.push_back(terms_.writtenType()); });
    }
  }

  void functionalType(Group& inputs, Group& results) {
    const Offset begin = in_.here();
    terms_.functionType(inputs.types, results.types);
    inputs.hasWrittenTypes = results.hasWrittenTypes = true;
    resultsRange_ = in_.since(begin);
  }

  void attribute(const FormatElement& element, Offset begin, bool isRequired = false) {
    const AttributeDefinition& declared = definition_.attributes[element.index];
    const bool isUnit = declared.constraint.find(Test::Unit) != nullptr;
    if (isUnit && element.isAnchor) {
      return draft_.add(declared.name, parser_.storage.unit(), in_.since(begin));
    }
    const bool mayBeAbsent = declared.arity == Arity::Optional && !isRequired && groupDepth_ == 0;
    // The keyword of a clause of `oilist` sets its unit attribute with no anchor.
    if (isUnit && groupDepth_ > 0 && !in_.atWord("unit")) {
      return draft_.add(declared.name, parser_.storage.unit(), in_.previous().range);
    }
    if (in_.isHalted() || (mayBeAbsent && !terms_.atAttribute(declared.constraint))) return;
    if (in_.at(Tok::HashId)) begin = in_.here();
    const bool defines = declared.name == "sym_name";
    const Attr value = terms_.attribute(declared.constraint, element.isQualified, defines);
    draft_.add(declared.name, value, in_.since(begin));
  }

  void regions(unsigned index, Arity arity) {
    if (arity == Arity::Many && !in_.at(Tok::LBrace)) return;
    do {
      parser_.region(draft_);
      regionOwners_.resize(draft_.regions.size(), index);
    } while (arity == Arity::Many && in_.eat(Tok::Comma));
  }

  void successors(Arity arity) {
    if (arity == Arity::Many && !in_.at(Tok::BlockId)) return;
    do {
      parser_.successor(draft_);
    } while (arity == Arity::Many && in_.eat(Tok::Comma));
  }

  void custom(const FormatElement& directive, Elements rest, Offset begin) {
    const forms::Hook hook = forms::findHook(directive, definition_);
    if (hook == nullptr) return skipDirective(directive, rest);
    // Another project may have another directive of the same name.
    const bool guesses = definition_.kind == OpKind::None && !in_.isGuessing();
    if (guesses) in_.startGuess();
    const auto groupOfArgument = [this](const FormatElement& each) -> Group& {
      return groupOf(each);
    };
    hook({parser_, draft_, directive, begin, groupOfArgument});
    if (guesses && in_.guessHolds()) in_.endGuess();
  }

  /// Skips a directive that has no hook, up to what the format has after it. Within brackets of the
  /// format its end is sure, and it may read a list of operands. Elsewhere it may read only
  /// attributes, and the rest of the op is a guess.
  void skipDirective(const FormatElement& directive, Elements rest) {
    using enum FormatKind;
    const auto landmarks = landmarksOf(rest);
    if (landmarks.empty()) return in_.abandon();
    const Tok opener = in_.previous().kind;
    const bool isEnclosed = (opener == Tok::LParen && landmarks.front()->token == Tok::RParen) ||
                            (opener == Tok::LSquare && landmarks.front()->token == Tok::RSquare);
    Group* values = nullptr;
    for (const FormatElement& argument : directive.children) {
      if (llvm::is_contained({Attribute, Quoted, Ref}, argument.kind)) continue;
      const FormatElement& list = argument.is(Type) ? argument.children.front() : argument;
      const bool isList = list.is(Operand) && definition_.groups[list.index].arity == Arity::Many;
      if (!isEnclosed || !isList || (values != nullptr && values != &groupOf(list)))
        return in_.abandon();
      values = &groupOf(list);
    }
    op_.reading = Reading::Approximate;
    if (!isEnclosed) in_.startGuess();
    const auto atLandmark = [&] {
      return llvm::any_of(landmarks, [&](const FormatElement* each) { return *startsHere(*each); });
    };
    if (!skipDirectiveText(parser_, values, atLandmark)) in_.abandon();
  }

  /// Hands what `operands` and `results` have read to the groups.
  void distributeLists() {
    if (!allOperands_.values.empty()) {
      const auto sizes = definition_.splitOperands(allOperands_.values.size());
      distribute(allOperands_.values, draft_.operandGroups(), &Group::values,
                 sizes.value_or(GroupSizes(definition_.operandGroupCount, 1)));
      if (!sizes) failCount("operand", definition_.operands(), allOperands_.values.size());
    }
    if (allOperands_.hasWrittenTypes) {
      GroupSizes sizes;
      for (Group& group : draft_.operandGroups()) sizes.push_back(group.values.size());
      distributeTypes(allOperands_, draft_.operandGroups(), sizes, "operand");
    }
    if (allResults_.hasWrittenTypes) {
      const auto sizes = splitIntoGroups(allResults_.types.size(), definition_.results());
      distributeTypes(allResults_, draft_.resultGroups(),
                      sizes.value_or(GroupSizes(definition_.results().size(), 1)), "result");
      if (!sizes) failCount("result", definition_.results(), allResults_.types.size());
    }
  }

  void distributeTypes(const Group& all, MutableArrayRef<Group> groups, const GroupSizes& sizes,
                       StringRef noun) {
    distribute(all.types, groups, &Group::types, sizes);
    for (Group& group : groups) group.hasWrittenTypes = true;
    if (groups.empty() && !all.types.empty()) failCount(noun, {}, all.types.size());
  }

  /// The last group takes the rest.
  template <typename List>
  static void distribute(const List& all, MutableArrayRef<Group> groups, List Group::* part,
                         const GroupSizes& sizes) {
    ArrayRef rest(all);
    for (auto [group, size] : llvm::zip_equal(groups, sizes)) {
      const auto own = &group == &groups.back() ? rest : rest.take_front(size);
      (group.*part).assign(own.begin(), own.end());
      rest = rest.drop_front(own.size());
    }
  }

  void failCount(StringRef noun, ArrayRef<ValueGroup> groups, size_t count) {
    const Range place = noun == "result" ? resultsRange_ : op_.nameRange;
    in_.fail(place, groups.size() == 1
                        ? formatted("'{0}' has one {1}, not {2}", op_.name, noun, count)
                        : *wrongCount(op_.name, noun, count, groups));
  }

  /// Puts the regions in the order of the definition, with an empty one for each that was left out.
  void arrangeRegions() {
    if (in_.isHalted() || regionOwners_.size() != draft_.regions.size()) return;
    if (regionOwners_.size() == definition_.regions.size() && llvm::is_sorted(regionOwners_))
      return;
    const SmallVector<Region, 2> written = std::exchange(draft_.regions, {});
    for (const auto& [index, declared] : llvm::enumerate(definition_.regions)) {
      for (const auto& [owner, region] : llvm::zip_equal(regionOwners_, written)) {
        if (owner == index) draft_.regions.push_back(region);
      }
      if (declared.arity == Arity::One && draft_.regions.size() <= index)
        draft_.regions.push_back({});
    }
  }

  /// With strict properties, an attribute that the op declares may not be in its dictionary.
  void noteInherentAttributes() {
    if (definition_.kind == OpKind::None || definition_.has(Trait::HandWrittenParser)) return;
    for (NamedAttr& written : draft_.attributes) {
      if (written.placement != Placement::Dictionary ||
          definition_.findAttribute(written.name) == nullptr) {
        continue;
      }
      written.isInherent = true;
      in_.note(SpellingKind::InherentAttribute, written.nameRange.through(written.valueRange),
               releasesWithout(Feature::StrictProperties));
    }
  }

  OpParser& parser_;
  Cursor& in_;
  TermParser& terms_;
  Draft& draft_;
  Op& op_;
  const OpDefinition& definition_;
  Group allOperands_;
  Group allResults_;
  Range resultsRange_;
  SmallVector<unsigned, 2> regionOwners_;  ///< For each region read, its place in the definition.
  unsigned groupDepth_ = 0;  ///< Within a group that is present, an optional attribute is too.
};

}  // namespace

void readCustomForm(OpParser& parser, Draft& draft) { FormatReader(parser, draft).read(); }

}  // namespace oplens::ir
