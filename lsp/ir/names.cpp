// Definition, references and rename.
#include <utility>

#include "core/exec/entries.h"
#include "core/ir/lexer.h"
#include "core/ir/tokens.h"
#include "core/source/line_index.h"
#include "lsp/ir/features.h"
#include "lsp/ir/lit/checked_symbols.h"
#include "lsp/ir/name_groups.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/referent.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

/// `name` has its sigil, or is a string that names a symbol.
std::vector<NameGroup> groupsOf(const ir::File& file, const ir::Unit& unit, StringRef name) {
  switch (name.front()) {
    case '%':
      return valueGroups(file, unit, name);
    case '^':
      return blockGroups(file, unit, name);
    case '#':
    case '!':
      return aliasGroups(file, name);
    default:
      return symbolGroups(file, symbolNameIn(name));
  }
}

/// A name that the file defines, with all its places.
struct LocalName {
  Range atCursor;
  Range definition;
  NameGroup group;
};

std::optional<LocalName> localNameAt(const ir::File& file, Offset offset) {
  const ir::Unit& unit = file.unitAt(offset);
  const std::optional<Referent> referent = referentAt(file, offset);
  Range written = referent ? referent->range : Range();
  if (!referent) {
    // In skimmed text the tree may not know what a name stands for, while its group does.
    for (const ir::FileToken& token : file.tokens().in(unit.range)) {
      const bool isName =
          llvm::is_contained({Tok::ValueId, Tok::BlockId, Tok::SymbolId}, token.kind);
      if (isName && token.range.touches(offset)) written = token.range;
    }
  }
  if (written.empty()) return std::nullopt;
  for (NameGroup& group : groupsOf(file, unit, written.in(file.text()))) {
    if (!group.definition || !llvm::is_contained(group.places, written)) continue;
    const Range definition = referent ? definitionOf(file, *referent) : *group.definition;
    return LocalName{written, definition, std::move(group)};
  }
  return std::nullopt;
}

bool isSymbolAt(StringRef text, Range place) {
  return StringRef("@\"").contains(text[place.begin]);
}

/// In a spec or a `.td` file.
template <typename Definition>
bool isDefinedInFile(const Definition* definition) {
  return definition != nullptr && !definition->docs.path.empty();
}

/// An op, a type or an attribute that another file defines.
std::optional<Name> definedNameAt(const ir::File& file, Offset offset) {
  const auto nameOf = [](Range written, const ir::Documentation& docs) {
    return Name{.atCursor = written, .definition = docs.nameRange, .definitionPath = docs.path};
  };
  if (const WrittenTerm term = termAt(file, offset); isDefinedInFile(term.definition)) {
    return nameOf(term.range, term.definition->docs);
  }
  const ir::Op* op = file.opAt(offset);
  if (op == nullptr || !op->nameRange.touches(offset) || !isDefinedInFile(op->definition)) {
    return std::nullopt;
  }
  Name name = nameOf(bareNameRange(*op), op->definition->docs);
  name.opName = op->name;
  name.uses = usesInIr(file, name);
  return name;
}

/// The new name as one token with the old one's sigil, which the user may have left out.
std::optional<std::string> spell(StringRef name, char sigil) {
  name.consume_front(StringRef(&sigil, 1));
  const std::string spelled = sigil + name.str();
  const ir::Token token = ir::Lexer(spelled).next();
  const bool isName = llvm::is_contained(
      {Tok::ValueId, Tok::BlockId, Tok::SymbolId, Tok::HashId, Tok::BangId}, token.kind);
  // With a dot or a body, an alias would be read as belonging to a dialect.
  const bool isDialect =
      (sigil == '#' || sigil == '!') && name.find_first_of(".<") != StringRef::npos;
  if (!isName || isDialect || token.range.size() != spelled.size()) return std::nullopt;
  return spelled;
}

/// `sym_name = "f"` holds what `@f` does.
std::string asString(StringRef symbol) {
  const StringRef name = symbol.drop_front();
  return name.starts_with("\"") ? name.str() : formatted("\"{0}\"", name);
}

void renameInRunComments(const ir::File& file, const NameGroup& symbol, StringRef newName,
                         std::vector<Edit>& edits) {
  const std::vector<exec::Entry> entries = exec::entriesOf(file);
  for (const exec::RunComment& comment : exec::runComments(file.text(), file.comments(), entries)) {
    const ir::Op* function = comment.subject.op;
    if (function == nullptr || comment.entry == nullptr ||
        !llvm::is_contained(symbol.places, symbolNameRange(file, *function))) {
      continue;
    }
    for (const Range place : comment.mentions(file.text(), "entry", comment.entry->name)) {
      edits.push_back(Edit::replace(place, newName));
    }
  }
}

/// The `%a` of `--op next --input %a=...`, above an op that reads the value.
void renameInputsOfRunComments(const ir::File& file, const LocalName& value, StringRef newName,
                               std::vector<Edit>& edits) {
  const StringRef text = file.text();
  const std::vector<exec::Entry> entries = exec::entriesOf(file);
  for (const exec::RunComment& comment :
       exec::runComments(text, file.comments(), entries, {}, &file)) {
    const ir::Op* op = comment.entry == nullptr ? comment.subject.op : nullptr;
    const auto isInOp = [&](Range place) { return op->range.contains(place); };
    if (op == nullptr || llvm::none_of(value.group.places, isInOp)) continue;
    for (const Range place : comment.mentions(text, "input", value.atCursor.in(text))) {
      edits.push_back(Edit::replace(place, newName));
    }
  }
}

/// Also where a skimmed op names it, or a string does, as in `match ops{["my.op"]}`.
void addOpUses(const ir::File& file, StringRef opName, std::vector<Range>& uses) {
  for (const ir::FileToken& token : file.tokens().in(Range::at(0, file.text().size()))) {
    const StringRef word = token.range.in(file.text()).trim('"');
    if (word == opName) uses.push_back(Range::of(word, file.text()));
  }
  // Its parent may let it leave out its dialect.
  forEachOp(file, [&](const ir::Op& op) {
    const Range written = bareNameRange(op);
    if (op.name == opName && written.in(file.text()) != opName) uses.push_back(written);
  });
}

/// From tokens, since a broken op keeps only the attributes before its error.
void addAttributeUses(const ir::File& file, const ir::Op& op, StringRef name,
                      std::vector<Range>& uses) {
  StringRef previous;
  for (const ir::FileToken& token : file.tokens().in(op.range)) {
    if (token.kind == ir::Tok::Equal && previous.trim('"') == name &&
        file.opAt(token.range.begin) == &op) {
      const Range key = Range::of(previous.trim('"'), file.text());
      const ir::NamedAttr* own = op.findAttr(name);
      if (op.isBroken || (own != nullptr && own->nameRange.contains(key))) uses.push_back(key);
    }
    previous = token.range.in(file.text());
  }
}

}  // namespace

std::optional<Name> nameInIr(const ir::File& file, const ir::lit::Test& test, Offset offset) {
  const std::optional<Range> checked = definitionOfCheckedSymbol(file, test, offset);
  std::optional<LocalName> local = localNameAt(file, checked ? checked->begin + 1 : offset);
  if (!local) return definedNameAt(file, offset);
  if (isSymbolAt(file.text(), local->definition)) {
    for (Range mention : checkedSymbol(file, test, local->definition).mentions) {
      if (file.text()[mention.begin - 1] == '@') --mention.begin;
      if (checked && mention.touches(offset)) local->atCursor = mention;
      local->group.places.push_back(mention);
    }
  }
  std::erase(local->group.places, local->definition);
  return Name{.atCursor = local->atCursor,
              .definition = local->definition,
              .uses = std::move(local->group.places)};
}

std::vector<Range> usesInIr(const ir::File& file, const Name& name) {
  std::vector<Range> uses;
  // Under another configuration the same name is some other op.
  if (!isDefinedInFile(file.dialects().findOp(name.opName))) return uses;
  if (name.attributeName.empty()) {
    addOpUses(file, name.opName, uses);
  } else {
    forEachOp(file, [&](const ir::Op& op) {
      if (op.name == name.opName) addAttributeUses(file, op, name.attributeName, uses);
    });
  }
  for (const exec::RunComment& comment : exec::runComments(file.text(), file.comments(), {})) {
    if (comment.request.builtin != name.opName) continue;
    llvm::append_range(uses, name.attributeName.empty()
                                 ? comment.mentions(file.text(), "op", name.opName)
                                 : comment.mentions(file.text(), "attr", name.attributeName));
  }
  llvm::sort(uses);
  return uses;
}

Result<std::vector<Edit>> renameInIr(const ir::File& file, const ir::lit::Test& test, Offset offset,
                                     StringRef newName) {
  if (const auto checked = definitionOfCheckedSymbol(file, test, offset)) {
    offset = checked->begin + 1;
  }
  const std::optional<LocalName> name = localNameAt(file, offset);
  if (!name) return Problem{{}, "there is no value, block, symbol or alias of this file here"};
  const StringRef text = file.text();
  const char sigil = text[name->atCursor.begin] == '"' ? '@' : text[name->atCursor.begin];
  const std::optional<std::string> spelled = spell(newName.trim(), sigil);
  if (!spelled) return Problem{name->atCursor, formatted("'{0}' is not a valid name", newName)};
  for (const NameGroup& other : groupsOf(file, file.unitAt(offset), *spelled)) {
    if (other.places == name->group.places || !other.collidesWith(name->group)) continue;
    return Problem{name->atCursor, formatted("'{0}' is already in use here", *spelled)};
  }

  std::vector<Edit> edits;
  for (const Range place : name->group.places) {
    edits.push_back({place, text[place.begin] == '"' ? asString(*spelled) : *spelled});
  }
  if (sigil == '@') {
    const StringRef bare = StringRef(*spelled).drop_front();
    renameInRunComments(file, name->group, bare, edits);
    const CheckedSymbol checked = checkedSymbol(file, test, name->definition);
    if (checked.doubtful) {
      return Problem{
          name->atCursor,
          formatted("the directive on line {0} may mean this symbol or another of its name",
                    LineIndex(text).lineOf(checked.doubtful->begin) + 1)};
    }
    for (const Range mention : checked.mentions) {
      edits.push_back(
          Edit::replace(mention, text[mention.begin - 1] == '@' ? bare : bare.trim('"')));
    }
  }
  if (sigil == '%') renameInputsOfRunComments(file, *name, *spelled, edits);
  return edits;
}

}  // namespace oplens::lsp
