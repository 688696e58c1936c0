#include "core/spec/yaml/values.h"

#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_parser.h"
#include "core/source/text.h"
#include "core/spec/generations.h"

namespace oplens::spec {
namespace {

StringRef describe(yaml::Kind kind) {
  constexpr StringRef kNames[] = {"nothing", "a single value", "a list", "a mapping"};
  return kNames[static_cast<size_t>(kind)];
}

/// `d0` and `s12`, which say nothing that the position does not.
bool isNumbered(StringRef name) {
  return name.size() > 1 && (name[0] == 'd' || name[0] == 's') &&
         llvm::all_of(name.drop_front(), llvm::isDigit);
}

std::vector<OwnName> ownNames(ArrayRef<Range> spelled, StringRef map) {
  std::vector<OwnName> names;
  for (const auto [position, range] : llvm::enumerate(spelled.take_front(kMaxListItems))) {
    if (!isNumbered(range.in(map))) names.push_back({position, range.in(map).str()});
  }
  return names;
}

/// Maps may name a position differently; the first real name counts.
void learnNames(std::vector<std::string>& names, ArrayRef<OwnName> given) {
  for (const auto& [position, name] : given) {
    if (llvm::is_contained(names, name)) continue;
    names.resize(std::max(names.size(), position + 1));
    if (names[position].empty()) names[position] = name;
  }
}

Result<ParsedMap> parseMap(StringRef text) {
  AffineSpelling spelling;
  Result<AffineMap> map = parseAffineMapAttribute(text, &spelling);
  if (!map) return map.error();
  return ParsedMap{*std::move(map), ownNames(spelling.dims, text),
                   ownNames(spelling.symbols, text)};
}

/// Why a key that the format has, or has had, is unknown here; empty for any other key.
std::string whereKeyBelongs(const Schema& schema, StringRef spelling, Place place) {
  for (const KeyRow& row : keyRows()) {
    if (row.place == place && row.key.spelling == spelling &&
        !row.span.contains(schema.generation())) {
      return formatted(" in the {0} format, which this op is written in",
                       nameOf(schema.generation()));
    }
  }
  for (const KeyRow& row : keyRows()) {
    if (row.key.spelling == spelling && schema.findKey(row.place, spelling)) {
      return formatted("; it belongs in {0}", describe(row.place));
    }
  }
  return {};
}

}  // namespace

const yaml::Node* Entries::operator[](Field field) const {
  for (const auto& [key, value] : known) {
    if (key->field == field) return value;
  }
  return nullptr;
}

Range ValueReader::headOf(const yaml::Node& node) {
  if (node.isMapping() && !node.children.empty()) return node.children.front()->key->range;
  return rangeOf(&node);
}

Range ValueReader::rangeOf(const yaml::Node* node) {
  if (!node) return {};
  if (node->isNull()) return node->key ? node->key->range : node->slot;
  return node->textRange().empty() ? node->range : node->textRange();
}

Fault& ValueReader::report(FaultKind kind, const yaml::Node& node, Range range,
                           std::string message) {
  Fault& fault = definition_.report(kind, range, std::move(message));
  fault.node = &node;
  return fault;
}

void ValueReader::reportType(const yaml::Node& node, StringRef expected) {
  // A collection can fill the screen; its first line shows well enough which one is meant.
  Range range = rangeOf(&node);
  if (node.style == yaml::Style::Block) {
    range = node.key ? node.key->range
                     : Range{range.begin, std::min(range.end, lineAt(text_, range.begin).end)};
  }
  const std::string subject = node.key      ? formatted("'{0}'", node.key->value)
                              : node.parent ? "this item"
                                            : "a document";
  report(FaultKind::InvalidValue, node, range,
         formatted("{0} must be {1}, but is {2}", subject, expected,
                   node.isNull() ? "empty" : describe(node.kind)));
}

void ValueReader::reportUnknownKey(const yaml::Node& entry, Place place) {
  const StringRef spelling = entry.key->value;
  std::vector<StringRef> absent;
  for (const Key& key : schema_.keys(place)) {
    if (!entry.parent->find(key.spelling)) absent.push_back(key.spelling);
  }
  const Key* translated = schema_.translateKey(place, spelling);
  const std::string reason = whereKeyBelongs(schema_, spelling, place);
  StringRef meant;
  if (translated && llvm::is_contained(absent, translated->spelling)) {
    meant = translated->spelling;
  } else if (reason.empty()) {
    meant = nearMatch(spelling, absent).value_or("");
  }
  // Renaming `attr_names: [a]` to `attr_name` would only trade one error for another.
  if (!meant.empty() && entry.isSequence() && !schema_.findKey(place, meant)->isList &&
      schema_.findKey(place, meant)->type != ValueType::Anything) {
    meant = {};
  }
  report(FaultKind::UnknownKey, *entry.key, rangeOf(entry.key),
         formatted("unknown key '{0}' for {1}{2}", spelling, describe(place), reason))
      .suggest(meant);
}

/// Only mappings have tags of their own, and each is looked at when it is read.
void ValueReader::noteTagsOfValue(const yaml::Node& value, const Key& key) {
  const auto note = [&](const yaml::Node& node) {
    if (!node.tag.empty()) definition_.oddTags.push_back({node.tag});
  };
  if (key.type == ValueType::Anything || (key.isList && !value.isSequence())) return;
  if (key.isList) note(value);
  if (key.type == ValueType::Mapping) return;
  const yaml::Node* const alone = &value;
  for (const yaml::Node* item : key.isList ? value.children : ArrayRef(alone)) {
    if (item->isScalar()) note(*item);
  }
}

Entries ValueReader::entries(const yaml::Node* node, Place place) {
  Entries result{.node = node, .place = place, .isExcused = !node};
  if (!node || node->isNull()) return result;
  if (!node->isMapping()) reportType(*node, "a mapping of keys to values");
  if (!node->isMapping() || !checkSize(*node)) {
    result.isExcused = true;
    return result;
  }
  if (!node->tag.empty() && node->tag.in(text_) != schema_.tag(place)) {
    definition_.oddTags.push_back({node->tag, place});
  }
  for (const yaml::Node* entry : node->children) {
    if (const Key* key = schema_.findKey(place, entry->key->value)) {
      result.known.emplace_back(key, entry);
      noteTagsOfValue(*entry, *key);
    } else {
      reportUnknownKey(*entry, place);
      result.isExcused = true;
    }
  }
  return result;
}

bool ValueReader::requireKeys(const Entries& entries, function_ref<bool(Field)> isNeeded) {
  if (entries.isExcused) return false;
  SmallVector<StringRef, 4> missing;
  for (const Key& key : schema_.keys(entries.place)) {
    if (!key.required && !(isNeeded && isNeeded(key.field))) continue;
    if (!llvm::is_contained(llvm::make_first_range(entries.known), &key)) {
      missing.push_back(key.spelling);
    }
  }
  if (missing.empty()) return true;
  const StringRef subject = describe(entries.place);
  report(FaultKind::MissingKey, *entries.node, headOf(*entries.node),
         formatted("missing {0} {1} in this {2}", missing.size() == 1 ? "key" : "keys",
                   quotedList(missing, "and"),
                   entries.place == Place::IndexingMaps ? "mapping" : subject.split(' ').second));
  return false;
}

bool ValueReader::expectList(const yaml::Node& node) {
  const bool isNullWord = node.style == yaml::Style::Plain &&
                          (node.value == "~" || node.value.equals_insensitive("null"));
  if (!node.isSequence() && !node.isNull() && !isNullWord) {
    reportType(node, "a list");
    return false;
  }
  return checkSize(node);
}

bool ValueReader::checkSize(const yaml::Node& collection) {
  if (collection.children.size() <= kMaxListItems) return true;
  report(FaultKind::InvalidValue, collection,
         collection.key ? collection.key->range : headOf(collection),
         formatted("this has more than the {0} entries that oplens reads", kMaxListItems));
  return false;
}

/// A `-` that is indented too far continues the text above it. If that is why the item was just
/// reported, this says so there.
bool ValueReader::explainSwallowedItem(const yaml::Node& item) {
  if (!item.isScalar() || item.style != yaml::Style::Plain) return false;
  for (const StringRef line : llvm::drop_begin(llvm::split(item.range.in(text_), '\n'))) {
    const StringRef rest = line.ltrim();
    // In a folded map a minus sign may open a line too.
    if (!rest.starts_with("- ") || (item.value.contains('<') && !rest.contains('<'))) continue;
    definition_.faults.back().note(Range::of(rest.take_front(), text_),
                                   "this '-' is indented too far, so it continues the item above");
    return true;
  }
  return false;
}

Word ValueReader::word(const yaml::Node* node) {
  Word result{.range = rangeOf(node), .node = node};
  if (node && node->isScalar()) {
    result.value = node->value.str();
  } else if (node) {
    reportType(*node, "text");
  }
  return result;
}

Word ValueReader::choice(const yaml::Node* node, StringRef what, ArrayRef<StringRef> choices,
                         StringRef renamed) {
  Word result = word(node);
  if (!result || llvm::is_contained(choices, *result)) return result;
  const StringRef meant = renamed.empty() ? nearMatch(*result, choices).value_or("") : renamed;
  std::string message = formatted("unknown {0} '{1}'", what, *result);
  if (meant.empty())
    message += formatted("; {0} has {1}", schema_.describe(), quotedList(choices, "and"));
  definition_.report(FaultKind::InvalidValue, result, std::move(message)).suggest(meant);
  result.value.reset();
  return result;
}

Written<int64_t> ValueReader::integer(const yaml::Node* node) {
  Written<int64_t> result{.range = rangeOf(node), .node = node};
  if (!node) return result;
  int64_t value = 0;
  if (!node->isScalar()) {
    reportType(*node, "an integer");
  } else if (node->value.getAsInteger(0, value)) {
    definition_.report(FaultKind::InvalidValue, result,
                       formatted("'{0}' is not a 64-bit integer", node->value));
  } else {
    result.value = value;
  }
  return result;
}

Written<AffineMap> ValueReader::map(const yaml::Node* node) {
  Written<AffineMap> result{.range = rangeOf(node), .node = node};
  if (!node) return result;
  if (!node->isScalar()) {
    reportType(*node, "an affine map");
    return result;
  }
  auto known = maps_.find(node->value);
  if (known == maps_.end()) {
    Result<ParsedMap> parsed = parseMap(node->value);
    if (!parsed) {
      report(FaultKind::BadAffineMap, *node, node->sourceOf(parsed.error().range, text_),
             parsed.error().message);
      return result;
    }
    known = maps_.try_emplace(node->value, *std::move(parsed)).first;
  }
  const ParsedMap& parsed = known->second;
  result.value = parsed.map;
  learnNames(definition_.loopNames, parsed.loopNames);
  learnNames(definition_.symbolNames, parsed.symbolNames);
  return result;
}

}  // namespace oplens::spec
