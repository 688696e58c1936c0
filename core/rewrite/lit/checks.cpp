#include "core/rewrite/lit/checks.h"

#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/rewrite/ir/upgrades.h"
#include "core/rewrite/lit/check_forms.h"
#include "core/rewrite/lit/old_spellings.h"
#include "core/source/range_set.h"
#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

using ir::lit::DirectiveKind;
using Changes = std::vector<const OpChange*>;

/// A line is read again after each rewrite, so one with more old ops than this keeps the rest.
constexpr size_t kMostOpsInLine = 32;

/// The types that `ins(...)` or `outs(...)` lists.
SmallVector<StringRef, 4> typesInClause(StringRef form, StringRef keyword) {
  const SmallVector<StringRef, 4> parts = listItems(clauseOf(form, keyword).value_or(""), ':');
  return parts.size() == 2 ? listItems(parts[1]) : SmallVector<StringRef, 4>();
}

/// Those of both clauses that have no hole.
SmallVector<StringRef, 4> spelledTypes(StringRef form) {
  SmallVector<StringRef, 4> types = typesInClause(form, "ins");
  types.append(typesInClause(form, "outs"));
  llvm::erase_if(types, hasHole);
  return types;
}

/// Whether those are not all one shaped type.
bool showsMixedTypes(StringRef form) {
  const SmallVector<StringRef, 4> types = spelledTypes(form);
  return !types.empty() && (!llvm::all_equal(types) || !leadingType(types.front()));
}

/// `add`, from `{fun = #linalg.binary_fn<add>}`; or empty.
StringRef functionIn(StringRef form) {
  const StringRef function = form.split("ary_fn<").second.split('>').first;
  return hasHole(function) ? "" : function;
}

/// An op that neither converts nor broadcasts becomes a plain `linalg.elementwise`. So a pattern
/// that shows all its types needs no op in the file to go by.
void upgradeUniformElementwise(CheckLine& line, const GoneOp& op, Release release) {
  const std::string form = (line.after(op.range) + line.continuation()).str();
  const auto showsTypes = [&](StringRef keyword) {
    const SmallVector<StringRef, 4> types = typesInClause(form, keyword);
    return !types.empty() && llvm::none_of(types, hasHole);
  };
  const bool isElementwise = op.definition->name.starts_with("linalg.elemwise_");
  if (!isElementwise || line.kind() == DirectiveKind::Not || functionIn(form).empty()) return;
  if (!showsTypes("ins") || !showsTypes("outs") || showsMixedTypes(form)) return;
  writeElementwiseCheck(line, op.range, functionIn(form), release);
}

void upgradeWithoutChanges(CheckLine& line, StringRef before, GoneOps& gone) {
  const std::vector<GoneOp> ops = gone.in(line);
  // From the end, so that the ranges of the others hold.
  for (const GoneOp& op : llvm::reverse(ArrayRef(ops).take_front(kMostOpsInLine))) {
    if (!renameInCheck(line, op, gone)) upgradeUniformElementwise(line, op, gone.release());
  }
  upgradeCheckForms(line, gone.release());
  respellCheck(line, before, gone.release());
}

/// Keeps the ops that have the function and the types that the pattern shows after their name.
Changes fittingPattern(Changes changes, StringRef form, bool comparesTypes) {
  const StringRef function = functionIn(form);
  SmallVector<std::string, 4> types;
  if (comparesTypes) llvm::append_range(types, llvm::map_range(spelledTypes(form), withoutBlanks));
  std::erase_if(changes, [&](const OpChange* change) {
    const auto isOperandType = [&](const std::string& type) {
      return llvm::is_contained(change->types, type);
    };
    return (!function.empty() && function != change->function) ||
           !llvm::all_of(types, isOperandType);
  });
  return changes;
}

template <typename Field>
bool allAgree(const Changes& changes, Field OpChange::* field) {
  return llvm::all_of(
      changes, [&](const OpChange* change) { return change->*field == changes.front()->*field; });
}

/// The number in the first `#map3` of the shape that is at least `least`; `#map` has 0.
std::optional<Range> findNumberedMap(StringRef shape, size_t least) {
  for (size_t at = 0; (at = shape.find("#map", at)) != StringRef::npos; ++at) {
    const StringRef digits = shape.substr(at + 4).take_while(llvm::isDigit);
    const StringRef rest = shape.substr(at + 4 + digits.size());
    if (!rest.empty() && (rest.front() == kHole || llvm::isAlpha(rest.front()))) continue;
    size_t number = 0;
    if (digits.getAsInteger(10, number)) number = 0;
    if (number >= least) return Range::at(at, 4 + digits.size());
  }
  return std::nullopt;
}

std::optional<Range> findNumberedValue(StringRef shape) {
  for (size_t at = 0; (at = shape.find('%', at)) != StringRef::npos; ++at) {
    const StringRef digits = shape.substr(at + 1).take_while(llvm::isDigit);
    if (!digits.empty()) return Range::at(at, 1 + digits.size());
  }
  return std::nullopt;
}

bool definesMap(StringRef shape) { return shape.contains("= affine_map<") && !shape.contains('{'); }

class CheckMigration {
 public:
  CheckMigration(const ir::File& file, const OpChanges& changes, std::optional<Release> from)
      : file_(file),
        changes_(changes),
        from_(from),
        gone_(file.dialects(), *file.options().target) {}

  /// The directives of one unit.
  void run(size_t unit, ArrayRef<ir::lit::Directive> directives, FollowUps& out) {
    unit_ = unit;
    prefixes_.clear();
    for (const ir::lit::Directive& directive : directives) {
      prefixes_[directive.prefix].mapCount +=
          definesMap(CheckLine(file_.text(), directive).shape());
    }
    for (; !directives.empty(); directives = directives.drop_front()) {
      const ir::lit::Directive& directive = directives.front();
      CheckLine line(file_.text(), directives);
      if (std::optional<Note> stale = migrate(line, prefixes_[directive.prefix])) {
        out.leftovers.push_back(
            {directive.head.begin,
             stale->range.shifted(directive.pattern.begin - directive.head.begin),
             std::move(stale->message)});
      }
      if (line.text() != directive.pattern.in(file_.text())) {
        out.edits.push_back(Edit::replace(directive.pattern, line.text()));
      }
    }
  }

 private:
  /// What the earlier lines of a prefix have shown.
  struct Progress {
    std::string statement;  ///< The shapes of the last line and its `-SAME` lines so far.
    size_t mapCount = 0;    ///< How many of all its lines define a map's alias.
    size_t mapsSeen = 0;
    bool areValuesShifted = false;
  };

  /// False unless the user named the old release.
  bool gains(Feature feature) const {
    return from_ && Move{*from_, gone_.release()}.gains(feature);
  }

  std::optional<Note> migrate(CheckLine& line, Progress& progress) {
    const bool goesOn = line.kind() == DirectiveKind::Same;
    const StringRef before = goesOn ? StringRef(progress.statement) : "";
    if (line.kind() == DirectiveKind::Label || line.shape().contains("func ")) {
      progress.areValuesShifted = false;
    }
    // The changes know ops by their old names, so they come first.
    std::optional<Note> stale = followChanges(line, progress);
    if (!stale) {
      upgradeWithoutChanges(line, before, gone_);
      if (changes_.touches("bufferization.to_tensor")) addResultOfToTensor(line);
      const bool hasOldExtracts =
          changes_.touches("vector.extract") || gains(Feature::ExtractWritesResultType);
      if (hasOldExtracts && !addResultOfExtract(line)) {
        stale = Note{Range::at(0, line.text().size()),
                     "this FileCheck line lacks the result type that 'vector.extract' now has"};
      }
    }
    if (!stale && !goesOn) stale = followMapBody(line, progress.statement);
    if (!stale) stale = findOld(line, before);
    if (std::optional<Note> moved = findMovedAlias(line, progress); !stale)
      stale = std::move(moved);
    if (!stale && progress.areValuesShifted) {
      if (const std::optional<Range> value = findNumberedValue(line.shape())) {
        stale =
            Note{*value, "this FileCheck line names a value by a number that new ops may shift"};
      }
    }
    constexpr size_t kLongestStatement = 4096;
    progress.statement = (before.take_front(kLongestStatement) + " " + line.shape()).str();
    return stale;
  }

  /// The ops of the file that a name in the line may stand for.
  Changes candidatesFor(const CheckLine& line, Range name) const {
    const std::string form = (line.after(name) + line.continuation()).str();
    const Changes all = changes_.near(name.in(line.shape()), unit_);
    Changes exact = fittingPattern(all, form, /*comparesTypes=*/true);
    const bool isGone = gone_.find(name.in(line.shape())) != nullptr;
    if (!exact.empty() || !isGone || showsMixedTypes(form)) return exact;
    // A pass may have tiled or bufferized the op.
    return fittingPattern(all, form, /*comparesTypes=*/false);
  }

  std::optional<Note> followChanges(CheckLine& line, Progress& progress) {
    for (const StringRef word : wordsOf(line.shape())) {
      if (!changes_.touches(word)) continue;
      const ir::OpDefinition* gone = gone_.find(word);
      if (gone != nullptr && !gone->successor.empty()) continue;
      const Range name = line.rangeOf(word);
      if (gone == nullptr && line.after(name).starts_with(StringRef(&kHole, 1))) continue;
      const Changes candidates = candidatesFor(line, name);
      const auto changed = llvm::find_if(candidates, [](const OpChange* change) {
        return !llvm::is_contained({Effect::None, Effect::AddsArgument, Effect::AddsType},
                                   change->effect);
      });
      if (changed == candidates.end()) continue;
      const OpChange& change = **changed;
      if (change.effect == Effect::AddsOps) {
        progress.areValuesShifted = true;
        return Note{name, formatted("this FileCheck line expects '{0}' without the ops that now "
                                    "compute an operand in front of it",
                                    word)};
      }
      if (gone != nullptr && gone_.newNameOf(*gone) == change.newName &&
          allAgree(candidates, &OpChange::newName)) {
        continue;
      }
      // A pass may still make an op that the release has.
      if (gone != nullptr && rewriteAs(line, name, candidates)) return std::nullopt;
      const bool isSure = allAgree(candidates, &OpChange::newName);
      return Note{name,
                  formatted("this FileCheck line expects '{0}', which in this file {1} '{2}'{3}",
                            word, isSure ? "became" : "may have become", change.newName,
                            change.hasMaps ? " with indexing maps" : "")};
    }
    return std::nullopt;
  }

  bool rewriteAs(CheckLine& line, Range name, const Changes& candidates) const {
    // Under `-NOT`, the new name could forbid ops that the old one let pass.
    if (line.kind() == DirectiveKind::Not || !allAgree(candidates, &OpChange::effect)) return false;
    const OpChange& change = *candidates.front();
    if (change.effect == Effect::Elementwise) {
      const bool hasOneKind = allAgree(candidates, &OpChange::kind);
      return writeElementwiseCheck(line, name, hasOneKind ? change.kind : "", gone_.release());
    }
    if (change.effect != Effect::Renamed || !allAgree(candidates, &OpChange::newName)) return false;
    line.replace(name, change.newName);
    return true;
  }

  /// The body of a `linalg.map` opens on a line of its own, and gained an argument for the output.
  std::optional<Note> followMapBody(CheckLine& line, StringRef statement) const {
    if (!has(gone_.release(), Feature::MapHasOutputArgument)) return std::nullopt;
    const size_t name = statement.find("linalg.map");
    const std::optional<StringRef> list = enclosed(line.shape());
    if (name == StringRef::npos || !line.shape().starts_with("(") || !list) return std::nullopt;
    const StringRef form = statement.substr(name).drop_front(StringRef("linalg.map").size());
    const SmallVector<StringRef, 4> arguments = listItems(*list);
    if (!llvm::all_of(arguments, [](StringRef item) { return item.contains(':'); }))
      return std::nullopt;

    Changes candidates = changes_.near("linalg.map", unit_);
    std::erase_if(candidates, [&](const OpChange* change) {
      return change->effect != Effect::AddsArgument || change->types.size() != arguments.size() + 1;
    });
    const SmallVector<StringRef, 4> inputs = typesInClause(form, "ins");
    const bool showsInputs =
        form.ltrim().starts_with("outs(") || (!inputs.empty() && llvm::none_of(inputs, hasHole));
    if (showsInputs && inputs.size() != arguments.size()) return std::nullopt;
    const Note stale{line.rangeOf(line.shape().take_front(list->size() + 2)),
                     "this FileCheck line may lack the argument that a 'linalg.map' now has for "
                     "its output"};
    if (!showsInputs && !arguments.empty() && candidates.empty()) {
      return gains(Feature::MapHasOutputArgument) ? std::optional(stale) : std::nullopt;
    }
    std::string element = "{{.*}}";
    const SmallVector<StringRef, 4> outputs = typesInClause(form, "outs");
    if (const auto type = outputs.empty() ? std::nullopt : leadingType(outputs.front())) {
      element = sizesAndElement(*type).back();
    } else if (!candidates.empty() && allAgree(candidates, &OpChange::outputElement)) {
      element = candidates.front()->outputElement;
    } else if (line.isLiteral()) {
      return stale;
    }
    line.replace(Range::at(line.rangeOf(*list).end),
                 formatted("{0}{1}: {2}", arguments.empty() ? "" : ", ",
                           line.isLiteral() ? "%init" : "%{{.*}}", element));
    return std::nullopt;
  }

  std::optional<Note> findOld(const CheckLine& line, StringRef before) {
    std::optional<Range> old = findOldSpelling(line, before, gone_.release());
    if (const std::vector<GoneOp> ops = gone_.in(line); !old && !ops.empty()) old = ops[0].range;
    if (!old) old = gone_.findPartialName(line);
    if (!old) return std::nullopt;
    return Note{*old, formatted("this FileCheck line {0} '{1}', which {2} does not print",
                                line.kind() == DirectiveKind::Not ? "forbids" : "expects",
                                old->in(line.text()), describe(gone_.release()))};
  }

  /// An op that gained maps adds aliases at the top of the output, and may renumber the others.
  std::optional<Note> findMovedAlias(const CheckLine& line, Progress& progress) const {
    const MapAliases aliases = changes_.mapAliases(unit_);
    if (!aliases.areChanged || line.kind() == DirectiveKind::Not) return std::nullopt;
    const bool isNext = line.kind() == DirectiveKind::Next;
    const bool defines = definesMap(line.shape());
    const size_t position = progress.mapsSeen;
    progress.mapsSeen += defines;
    const Range whole = Range::at(0, line.shape().size());
    if (!defines && isNext && definesMap(progress.statement)) {
      return Note{whole,
                  "this FileCheck line may no longer be next, since there are new map aliases"};
    }
    if (aliases.unchanged == aliases.oldCount) return std::nullopt;
    if (const std::optional<Range> map = findNumberedMap(line.shape(), aliases.unchanged)) {
      return Note{*map, "this FileCheck line names a map by a number that new maps may shift"};
    }
    // Only if the lines define each alias can we tell which one this is.
    const bool keepsPlace = progress.mapCount == aliases.oldCount && position < aliases.unchanged;
    const bool needsOrder = isNext || (aliases.areReordered && line.kind() != DirectiveKind::Dag);
    if (!defines || keepsPlace || !needsOrder || progress.mapCount < 2) return std::nullopt;
    return Note{whole,
                "this FileCheck line expects map aliases in an order that new maps may change"};
  }

  const ir::File& file_;
  const OpChanges& changes_;
  std::optional<Release> from_;
  GoneOps gone_;
  size_t unit_ = 0;
  llvm::StringMap<Progress> prefixes_;
};

}  // namespace

void migrateChecks(const ir::File& file, const ir::lit::Test& test, const OpChanges& changes,
                   std::optional<Release> from, FollowUps& out) {
  // FileCheck also finds a directive in a string of the IR, which must not change.
  const RangeSet comments(file.comments().vec());
  std::vector<ir::lit::Directive> directives;
  for (const ir::lit::Directive& directive : test.directives()) {
    if (comments.touches(directive.head)) directives.push_back(directive);
  }
  CheckMigration migration(file, changes, from);
  ArrayRef<ir::lit::Directive> rest = directives;
  for (size_t unit = 0; unit < file.units().size(); ++unit) {
    const ArrayRef<ir::lit::Directive> own = rest.take_while([&](const ir::lit::Directive& each) {
      return each.head.begin < file.units()[unit].range.end;
    });
    migration.run(unit, own, out);
    rest = rest.drop_front(own.size());
  }
}

bool upgradeCheck(CheckLine& line, GoneOps& gone) {
  upgradeWithoutChanges(line, "", gone);
  return gone.in(line).empty() && !findOldSpelling(line, "", gone.release());
}

}  // namespace oplens::rewrite
