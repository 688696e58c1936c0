#include "lsp/ir/lit/checked_symbols.h"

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
  bool isInLabel = false;
  /// The pattern ends with it or goes on with a regex, so it also matches a longer name.
  bool isOpenEnded = false;
};

void addCheckedNames(StringRef text, const ir::lit::Directive& directive,
                     std::vector<CheckedName>& names) {
  const bool isLabel = directive.kind == ir::lit::DirectiveKind::Label;
  for (const ir::lit::Piece& piece : directive.pieces) {
    if (piece.kind != ir::lit::PieceKind::Text) continue;
    for (StringRef rest = piece.range.in(text);
         !(rest = rest.drop_until(isInSymbolName)).empty();) {
      const Range word = Range::of(rest.take_while(isInSymbolName), text);
      rest = rest.drop_front(word.size());
      const StringRef before = text.slice(directive.pattern.begin, word.begin);
      const bool isWholeLabel = isLabel && before.empty() && (rest.empty() || rest.front() == '(');
      if (before.ends_with("@") || before.ends_with("sym_name = \"") || isWholeLabel) {
        names.push_back({word, isLabel, rest.empty()});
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

/// Whether `start` can match no symbol of the units but the one called `name`.
bool startsOnly(StringRef start, StringRef name, ArrayRef<ir::Unit> units) {
  return name.starts_with(start) && llvm::all_of(units, [&](const ir::Unit& unit) {
           return llvm::none_of(unit.symbols, [&](const ir::SymbolMention& other) {
             return other.name != name && other.name.starts_with(start);
           });
         });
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
  std::vector<CheckedName> names;
  for (const ir::lit::Directive& directive : test.directives()) {
    addCheckedNames(text, directive, names);
  }
  std::erase_if(names, [&](const CheckedName& each) {
    const StringRef word = each.range.in(text);
    if (word == name) {
      const bool hasRegexAfter = each.isOpenEnded && text.substr(each.range.end).starts_with("{{");
      return hasRegexAfter && !startsOnly(word, name, file.unitAt(each.range.begin));
    }
    const ir::Unit& unit = file.unitAt(each.range.begin);
    return !(each.isInLabel && each.isOpenEnded && own.contains(&unit) &&
             startsOnly(word, name, unit));
  });
  Units labelled;
  for (const CheckedName& each : names) {
    if (each.isInLabel) labelled.insert(&file.unitAt(each.range.begin));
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
  addCheckedNames(file.text(), *directive, names);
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
