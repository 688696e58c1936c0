// Definition, references and rename.
#include <algorithm>

#include "core/exec/entries.h"
#include "core/ir/lexer.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/referent.h"

namespace oplens::lsp {
namespace {

/// The uses of every result of `%x:2`, since they share their name.
void addValueUses(StringRef text, const ir::Value& value, std::vector<Range>& uses) {
  const ArrayRef<ir::Value> group =
      value.definingOp != nullptr ? ArrayRef<ir::Value>(value.definingOp->results) : value;
  for (const ir::Value& member : group) {
    if (member.nameRange != value.nameRange) continue;
    for (const ir::Use* use = member.firstUse; use != nullptr; use = use->nextUse) {
      if (!use->range.empty()) uses.push_back(valueNameRange(text, *use));
    }
  }
}

void addBlockUses(StringRef text, const ir::Block& block, std::vector<Range>& uses) {
  for (const ir::Block* sibling : block.parent->blocks) {
    for (const ir::Op* op : sibling->ops) {
      for (const ir::Successor& successor : op->successors) {
        if (successor.block != &block) continue;
        uses.push_back(ir::Lexer(text, successor.range).next().range);
      }
    }
  }
}

void addSymbolUses(const ir::File& file, const ir::Op& symbol, std::vector<Range>& uses) {
  ir::Symbols symbols(file);
  const std::optional<StringRef> name = symbols.nameOf(symbol);
  for (const ir::Unit& unit : file.units()) {
    forEachSymbolMention(
        file, unit, symbols, [&](const ir::SymbolMention& mention) { return mention.name == name; },
        [&](Range mention, const ir::Op& meant) {
          if (&meant == &symbol) uses.push_back(mention);
        });
  }
}

Name nameOf(const ir::File& file, const Referent& referent) {
  Name name{.atCursor = referent.range};
  if (referent.value != nullptr) {
    name.definition = referent.value->nameRange;
    addValueUses(file.text(), *referent.value, name.uses);
  } else if (referent.block != nullptr) {
    name.definition = referent.block->labelRange;
    addBlockUses(file.text(), *referent.block, name.uses);
  } else if (referent.alias != nullptr) {
    name.definition = referent.alias->nameRange;
    name.uses = referent.alias->mentions;
  } else {
    name.definition = symbolNameRange(file, *referent.symbol);
    addSymbolUses(file, *referent.symbol, name.uses);
  }
  llvm::sort(name.uses);
  name.uses.erase(std::unique(name.uses.begin(), name.uses.end()), name.uses.end());
  std::erase(name.uses, *name.definition);
  return name;
}

std::optional<Name> registeredOpAt(const ir::File& file, Offset offset) {
  const ir::Op* op = file.opAt(offset);
  if (op == nullptr || !op->nameRange.touches(offset)) return std::nullopt;
  const ir::OpDefinition* registered = file.dialects().findRegistered(op->name);
  if (registered == nullptr) return std::nullopt;
  Name name{.atCursor = bareNameRange(*op),
            .definition = registered->docs.nameRange,
            .definitionPath = registered->docs.path,
            .opName = op->name.str()};
  name.uses = usesInIr(file, name);
  return name;
}

/// The new name as one token with the old one's sigil, which the user may have left out.
std::optional<std::string> spell(StringRef name, char sigil) {
  name.consume_front(StringRef(&sigil, 1));
  const std::string spelled = sigil + name.str();
  const ir::Token token = ir::Lexer(spelled).next();
  const bool isName = token.kind >= ir::Tok::ValueId && token.kind <= ir::Tok::BangId;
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

/// Whether the renamed text binds exactly the renamed places to one definition, and no more names
/// are defined twice than before. Reading it again spares a second copy of the rules of scope.
bool keepsBindings(const ir::File& file, const std::vector<Edit>& edits, Offset definition) {
  Offset moved = definition;
  for (const Edit& edit : edits) {
    if (edit.range.begin < definition) moved += edit.text.size() - edit.range.size();
  }
  const std::string text = applyEdits(file.text(), edits);
  const std::unique_ptr<ir::File> renamed = ir::File::parse(text, file.options());
  const std::optional<Name> name = nameInIr(*renamed, moved);
  return renamed->faults().size() <= file.faults().size() && name &&
         name->definition->begin == moved && name->uses.size() + 1 == edits.size();
}

bool hasSibling(const ir::File& file, const ir::Op& symbol, StringRef spelled) {
  const ir::Op* other = ir::Symbols(file).lookUpIn(*symbol.parent, ir::unescape(asString(spelled)));
  return other != nullptr && other != &symbol;
}

void renameInRunComments(const ir::File& file, const ir::Op& function, StringRef newName,
                         std::vector<Edit>& edits) {
  const std::vector<exec::Entry> entries = exec::entriesOf(file);
  for (const exec::RunComment& comment : exec::runComments(file.text(), file.comments(), entries)) {
    if (comment.subject.op != &function) continue;
    for (const Range place : comment.mentions(file.text(), "entry", comment.entry->name)) {
      edits.push_back(Edit::replace(place, newName));
    }
  }
}

}  // namespace

std::optional<Name> nameInIr(const ir::File& file, Offset offset) {
  if (const std::optional<Referent> referent = referentAt(file, offset)) {
    return nameOf(file, *referent);
  }
  return registeredOpAt(file, offset);
}

std::vector<Range> usesInIr(const ir::File& file, const Name& name) {
  std::vector<Range> uses;
  // Under another configuration the same name is some other op.
  if (file.dialects().findRegistered(name.opName) == nullptr) return uses;
  forEachOp(file, [&](const ir::Op& op) {
    if (op.name != name.opName) return;
    if (name.attributeName.empty()) return uses.push_back(bareNameRange(op));
    const ir::NamedAttr* attribute = op.findAttr(name.attributeName);
    if (attribute != nullptr && !attribute->nameRange.empty()) uses.push_back(attribute->nameRange);
  });
  for (const exec::RunComment& comment : exec::runComments(file.text(), file.comments(), {})) {
    if (comment.request.builtin != name.opName) continue;
    llvm::append_range(uses, name.attributeName.empty()
                                 ? comment.mentions(file.text(), "op", name.opName)
                                 : comment.mentions(file.text(), "attr", name.attributeName));
  }
  llvm::sort(uses);
  return uses;
}

Result<std::vector<Edit>> renameInIr(const ir::File& file, Offset offset, StringRef newName) {
  const std::optional<Referent> referent = referentAt(file, offset);
  if (!referent) return Problem{{}, "there is no value, block, symbol or alias here"};
  const char sigil = referent->symbol != nullptr ? '@' : file.text()[referent->range.begin];
  const std::optional<std::string> spelled = spell(newName.trim(), sigil);
  if (!spelled) return Problem{referent->range, formatted("'{0}' is not a valid name", newName)};

  Name name = nameOf(file, *referent);
  name.uses.push_back(*name.definition);
  llvm::sort(name.uses);
  std::vector<Edit> edits;
  for (const Range place : name.uses) {
    const bool isString = place.in(file.text()).starts_with("\"");
    edits.push_back({place, isString ? asString(*spelled) : *spelled});
  }
  if ((referent->symbol != nullptr && hasSibling(file, *referent->symbol, *spelled)) ||
      !keepsBindings(file, edits, name.definition->begin)) {
    return Problem{referent->range, formatted("'{0}' is already in use here", *spelled)};
  }
  if (referent->symbol != nullptr) {
    renameInRunComments(file, *referent->symbol, StringRef(*spelled).drop_front(), edits);
  }
  return edits;
}

}  // namespace oplens::lsp
