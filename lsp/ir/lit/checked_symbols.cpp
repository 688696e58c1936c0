#include "lsp/ir/lit/checked_symbols.h"

#include <algorithm>

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringExtras.h>

#include "lsp/ir/name_groups.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

bool isInSymbolName(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.'; }

/// A word of a pattern that stands where a symbol's name does.
struct CheckedName {
  Range range;
  const ir::lit::Directive* directive = nullptr;
  /// The pattern ends with it or goes on with a regex, so it also matches a longer name.
  bool isOpenEnded = false;

  bool isInLabel() const { return directive->kind == ir::lit::DirectiveKind::Label; }
};

/// The first symbol that the unit defines after the offset, or null.
const ir::SymbolMention* nextDefinition(const ir::File& file, Offset offset) {
  const ArrayRef<ir::SymbolMention> mentions = file.unitAt(offset).symbols;
  const auto* next = std::find_if(
      llvm::partition_point(mentions, [&](const auto& each) { return each.range.begin < offset; }),
      mentions.end(), [](const ir::SymbolMention& each) { return each.isDefinition; });
  return next != mentions.end() ? next : nullptr;
}

/// Whether `CHECK: f` does a label's job: no other check in order comes before it in its unit, and
/// `@f` is the unit's first symbol, so that name is the first `f` that FileCheck meets.
bool opensChecksOf(const ir::File& file, const ir::lit::Test& test,
                   const ir::lit::Directive& directive, StringRef word) {
  const ir::Unit& unit = file.unitAt(directive.head.begin);
  const ir::SymbolMention* first = nextDefinition(file, unit.range.begin);
  if (directive.kind != ir::lit::DirectiveKind::Plain || first == nullptr || first->name != word) {
    return false;
  }
  return std::none_of(test.directives().begin(), &directive, [&](const ir::lit::Directive& other) {
    return unit.range.contains(other.head) && other.prefix == directive.prefix &&
           !other.pattern.in(file.text()).starts_with("#");
  });
}

void addCheckedNames(const ir::File& file, const ir::lit::Test& test,
                     const ir::lit::Directive& directive, std::vector<CheckedName>& names) {
  const StringRef text = file.text();
  for (const ir::lit::Piece& piece : directive.pieces) {
    if (piece.kind != ir::lit::PieceKind::Text) continue;
    for (StringRef rest = piece.range.in(text);
         !(rest = rest.drop_until(isInSymbolName)).empty();) {
      const Range word = Range::of(rest.take_while(isInSymbolName), text);
      rest = rest.drop_front(word.size());
      const CheckedName name{word, &directive, rest.empty()};
      const StringRef before = text.slice(directive.pattern.begin, word.begin);
      const bool isBare = before.empty() && (rest.empty() || rest.front() == '(');
      if (before.ends_with("@") || before.ends_with("sym_name = \"") ||
          (isBare && (name.isInLabel() || opensChecksOf(file, test, directive, word.in(text))))) {
        names.push_back(name);
      }
    }
  }
}

/// The `f` of a runner's `-e f`, and of `entry-point=f`.
void addEntryPoints(StringRef text, Range line, StringRef name, std::vector<Range>& found) {
  for (StringRef rest = line.in(text); !(rest = rest.drop_until(isInSymbolName)).empty();) {
    const Range word = Range::of(rest.take_while(isInSymbolName), text);
    rest = rest.drop_front(word.size());
    const StringRef flag = text.slice(line.begin, word.begin).rtrim(" =");
    const bool isEntry =
        flag.ends_with(" -e") || flag.ends_with(" --e") || flag.ends_with("entry-point");
    if (isEntry && word.in(text) == name && !rest.starts_with("-")) found.push_back(word);
  }
}

/// Whether `start` can match no symbol of the unit but the one called `name`.
bool startsOnly(StringRef start, StringRef name, const ir::Unit& unit) {
  return llvm::none_of(unit.symbols, [&](const ir::SymbolMention& other) {
    return other.name != name && other.name.starts_with(start);
  });
}

/// Whether the word stands for a symbol called `name`. `all` are the test's.
bool standsFor(const ir::File& file, const CheckedName& checked, ArrayRef<CheckedName> all,
               StringRef name) {
  const StringRef word = checked.range.in(file.text());
  if (!name.starts_with(word)) return false;
  if (!checked.isOpenEnded) return word == name;
  const ir::Unit& unit = file.unitAt(checked.range.begin);
  const auto isTwin = [&](const CheckedName& other) {
    return &other != &checked && other.isInLabel() && unit.range.contains(other.range) &&
           other.directive->prefix == checked.directive->prefix &&
           other.range.in(file.text()) == word;
  };
  // A label that was copied along with its function still matches, as `@f` does `@f_again`.
  if (checked.isInLabel() && llvm::any_of(all, isTwin)) {
    const ir::SymbolMention* next = nextDefinition(file, checked.range.begin);
    if (next != nullptr && next->name.starts_with(word)) return next->name == name;
  }
  const bool isInUnit =
      llvm::any_of(unit.symbols, [&](const ir::SymbolMention& each) { return each.name == name; });
  if (word != name) return checked.isInLabel() && isInUnit && startsOnly(word, name, unit);
  const bool hasRegexAfter = file.text().substr(checked.range.end).starts_with("{{");
  return (isInUnit && !hasRegexAfter) || startsOnly(word, name, unit);
}

}  // namespace

CheckedSymbol checkedSymbol(const ir::File& file, const ir::lit::Test& test, Range definition) {
  const StringRef text = file.text();
  const std::string name = symbolNameIn(definition.in(text));
  CheckedSymbol checked;
  if (test.directives().empty() && test.script().runLines().empty()) return checked;

  // A directive belongs to the symbol of its own unit. Checks also stand apart from their IR, which
  // a label shows, but then the name must be the only one of its kind.
  using Units = llvm::SmallPtrSet<const ir::Unit*, 4>;
  Units own;
  Units ofOthers;
  for (const NameGroup& group : symbolGroups(file, name)) {
    Units& units = llvm::is_contained(group.places, definition) ? own : ofOthers;
    for (const Range place : group.places) units.insert(&file.unitAt(place.begin));
  }
  std::vector<CheckedName> all;
  for (const ir::lit::Directive& directive : test.directives()) {
    addCheckedNames(file, test, directive, all);
  }
  std::vector<CheckedName> names;
  for (const CheckedName& each : all) {
    if (standsFor(file, each, all, name)) names.push_back(each);
  }
  Units labelled;
  for (const CheckedName& each : names) {
    if (each.isInLabel()) labelled.insert(&file.unitAt(each.range.begin));
  }

  for (const CheckedName& each : names) {
    const ir::Unit* unit = &file.unitAt(each.range.begin);
    const bool standsApart = !own.contains(unit) && !ofOthers.contains(unit) &&
                             (labelled.contains(unit) || unit->body->ops.empty());
    if (!own.contains(unit) && !standsApart) continue;
    if (standsApart ? ofOthers.empty() : !ofOthers.contains(unit)) {
      checked.mentions.push_back(each.range);
    } else if (!checked.doubtful) {
      checked.doubtful = each.range;
    }
  }
  if (ofOthers.empty()) {
    for (const Range line : test.script().keywordLines()) {
      addEntryPoints(text, line, name, checked.mentions);
    }
  }
  return checked;
}

std::optional<Range> definitionOfCheckedSymbol(const ir::File& file, const ir::lit::Test& test,
                                               Offset offset) {
  const ir::lit::Directive* directive = test.directiveAt(offset);
  if (directive == nullptr) return std::nullopt;
  std::vector<CheckedName> names;
  addCheckedNames(file, test, *directive, names);
  for (const CheckedName& name : names) {
    if (!Range{name.range.begin - 1, name.range.end}.touches(offset)) continue;
    std::vector<NameGroup> groups = symbolGroups(file, name.range.in(file.text()));
    const Range unit = file.unitAt(offset).range;
    if (groups.size() > 1) {
      std::erase_if(groups, [&](const NameGroup& group) {
        return !group.definition || !unit.contains(*group.definition);
      });
    }
    if (groups.size() == 1 && groups[0].definition &&
        llvm::is_contained(checkedSymbol(file, test, *groups[0].definition).mentions, name.range)) {
      return groups[0].definition;
    }
  }
  return std::nullopt;
}

}  // namespace oplens::lsp
