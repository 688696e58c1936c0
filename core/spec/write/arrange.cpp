#include "core/spec/write/arrange.h"

#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace oplens::spec {
namespace {

bool isWordCharacter(char c) { return llvm::isAlnum(c) || StringRef("_$.").contains(c); }
bool isWord(StringRef token) { return isWordCharacter(token.front()); }

std::string respaced(ArrayRef<StringRef> tokens) {
  std::string text;
  bool followsOperand = false;
  for (const StringRef token : tokens) {
    const bool isInfix =
        token == "->" ||
        (followsOperand && (isWord(token) || token == "+" || token == "-" || token == "*"));
    if (isInfix) text += ' ';
    text += token;
    if (isInfix || token == ",") text += ' ';
    followsOperand = !isInfix && (isWord(token) || token == ")");
  }
  return text;
}

void respaceMap(Draft& scalar) {
  const std::optional<std::vector<StringRef>> tokens = mapTokens(scalar.text);
  if (!tokens) return;
  std::string text = StringRef(respaced(*tokens)).rtrim().str();
  // In a broken map, closing a gap could join two tokens.
  if (mapTokens(text) == tokens) scalar.text = std::move(text);
}

void sortKeys(Draft& mapping, const Schema& schema, Place place) {
  std::vector<std::pair<size_t, Draft*>> ranked;
  size_t rank = 0;
  for (Draft& entry : mapping.children) {
    if (const Key* key = schema.findKey(place, entry.key)) {
      rank = 1 + static_cast<size_t>(key - schema.keys(place).data());
    }
    ranked.emplace_back(rank, &entry);
  }
  if (llvm::is_sorted(ranked)) return;
  llvm::sort(ranked);
  std::vector<Draft> sorted;
  sorted.reserve(ranked.size());
  for (Draft* entry : llvm::make_second_range(ranked)) sorted.push_back(std::move(*entry));
  mapping.children = std::move(sorted);
}

void arrangeMapping(Draft& mapping, const Schema& schema, Place place) {
  if (mapping.kind != yaml::Kind::Mapping) return;
  if (!mapping.isPinned) sortKeys(mapping, schema, place);
  for (Draft& entry : mapping.children) {
    const Key* key = schema.findKey(place, entry.key);
    if (!key) key = schema.translateKey(place, entry.key);
    if (!key) continue;
    const bool isList = entry.kind == yaml::Kind::Sequence;
    for (Draft& value : isList ? MutableArrayRef(entry.children) : MutableArrayRef(entry)) {
      if (key->type == ValueType::AffineMap) respaceMap(value);
      if (key->type == ValueType::Mapping) arrangeMapping(value, schema, key->inner);
    }
  }
}

}  // namespace

void arrange(Draft& document, const Schema& schema) {
  arrangeMapping(document, schema, Place::Document);
}

std::optional<std::vector<StringRef>> mapTokens(StringRef text) {
  if (!text.ltrim().starts_with("affine_map")) return std::nullopt;
  std::vector<StringRef> tokens;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    size_t length = text.starts_with("->") ? 2 : text.take_while(isWordCharacter).size();
    if (StringRef("<>()[],+*").contains(text.front()) || (length == 0 && text.front() == '-')) {
      length = 1;
    }
    if (length == 0) return std::nullopt;
    tokens.push_back(text.take_front(length));
    text = text.drop_front(length);
  }
  return tokens;
}

}  // namespace oplens::spec
