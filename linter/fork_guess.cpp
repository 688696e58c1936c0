#include "linter/fork_guess.h"

#include <map>
#include <set>
#include <string>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "core/spec/check/names.h"

namespace oplens::linter {
namespace {

using spec::Field;
using spec::Place;

constexpr StringRef kUpstreamPrefix = "Linalg";

/// A tree of settings, which prints as flow-style YAML.
struct Setting {
  Range firstSign;
  std::map<std::string, Setting> keys;
  std::set<std::string> items;
  std::string value;

  Setting& operator[](StringRef key) { return keys[key.str()]; }

  std::string str() const {
    if (!value.empty()) return value;
    if (!items.empty()) return "[" + llvm::join(items, ", ") + "]";
    std::vector<std::string> entries;
    entries.reserve(keys.size());
    for (const auto& [key, inner] : keys) entries.push_back(key + ": " + inner.str());
    return "{" + llvm::join(entries, ", ") + "}";
  }
};

/// Whether the node holds a word that is none of those known, nor a typo of one.
bool isNewWord(const yaml::Node* node, ArrayRef<StringRef> known) {
  return node != nullptr && spec::isCppIdentifier(node->value) &&
         !llvm::is_contained(known, node->value) && !nearMatch(node->value, known);
}

/// Adds to the settings what one op needs.
class ForkSigns {
 public:
  ForkSigns(const spec::Definition& op, StringRef text, Setting& settings)
      : op_(op), schema_(*op.schema), text_(text), settings_(settings) {}

  void collect() {
    collectTagPrefix();
    // A fork that is configured has said what else it has.
    if (schema_.fork()) return;
    for (const spec::Arg& arg : itemsOf(op_.args)) collectArg(*arg.node);
    op_.node->walk([&](const yaml::Node& node) {
      const std::optional<Place> place = node.isMapping() ? schema_.placeOf(node) : std::nullopt;
      if (!place) return;
      collectKeys(node, *place);
      if (place == Place::Function) collectCall(node);
      if (place != Place::Metadata) return;
      collectWords(valueOf(node, *place, Field::Implements), "implements", schema_.interfaces());
      collectWords(valueOf(node, *place, Field::Defines), "defines", schema_.flags());
    });
  }

 private:
  Setting& declare(StringRef key, Range sign) {
    Setting& setting = settings_[key];
    if (setting.firstSign.empty()) setting.firstSign = sign;
    return setting;
  }

  const yaml::Node* valueOf(const yaml::Node& mapping, Place place, Field field) const {
    const spec::Key* key = schema_.findKey(place, field);
    return key != nullptr ? mapping.find(key->spelling) : nullptr;
  }

  void collectTagPrefix() {
    const StringRef own = schema_.fork() ? StringRef(schema_.fork()->tagPrefix) : kUpstreamPrefix;
    std::map<StringRef, Range> prefixes;
    op_.node->walk([&](const yaml::Node& node) {
      const std::optional<Place> place = node.tag.empty() ? std::nullopt : schema_.placeOf(node);
      if (!place) return;
      StringRef suffix = StringRef(schema_.tag(*place)).ltrim("!<");
      StringRef prefix = node.tag.in(text_).ltrim("!<");
      if (suffix.consume_front(own) && prefix.consume_back(suffix))
        prefixes.emplace(prefix, node.tag);
    });
    if (prefixes.size() != 1) return;
    const auto& [prefix, sign] = *prefixes.begin();
    const auto isMeant = [&, word = prefix](StringRef known) {
      return word == known || nearMatch(word, known);
    };
    if (spec::isCppIdentifier(prefix) && !isMeant(own) && !isMeant(kUpstreamPrefix)) {
      declare("tag-prefix", sign).value = prefix;
    }
  }

  void collectWords(const yaml::Node* list, StringRef key, ArrayRef<StringRef> known) {
    if (list == nullptr) return;
    for (const yaml::Node* item : list->children) {
      if (isNewWord(item, known)) declare(key, item->range).items.insert(item->value.str());
    }
  }

  /// The list of attributes that a function names, under upstream's key or one like it.
  const yaml::Node* attributeListOf(const yaml::Node& call) const {
    const StringRef upstream = schema_.findKey(Place::Function, Field::AttrName)->spelling;
    for (const yaml::Node* entry : call.children) {
      const bool isList = entry->isSequence() || (entry->isNull() && entry->key->value != upstream);
      if (isList && entry->key->value.starts_with(upstream) &&
          spec::isCppIdentifier(entry->key->value))
        return entry;
    }
    return nullptr;
  }

  void collectKeys(const yaml::Node& mapping, Place place) {
    std::vector<StringRef> known;
    for (const spec::Key& key : schema_.keys(place)) known.push_back(key.spelling);
    const yaml::Node* list = place == Place::Function ? attributeListOf(mapping) : nullptr;
    for (const yaml::Node* entry : mapping.children) {
      const yaml::Node& key = *entry->key;
      if (entry == list) {
        declare("attribute-list", key.range).value = "true";
        if (llvm::is_contained(known, key.value)) continue;
        const StringRef upstream = schema_.findKey(place, Field::AttrName)->spelling;
        declare("keys", key.range)[nameOf(place)]["rename"][upstream].value = key.value;
      } else if (isNewWord(&key, known) && schema_.translateKey(place, key.value) == nullptr) {
        declare("keys", key.range)[nameOf(place)]["add"].items.insert(key.value.str());
      }
    }
  }

  void collectFunction(const yaml::Node* name, StringRef kind) {
    const spec::FunctionKind* upstream = schema_.findFunctionKind(kind);
    if (isNewWord(name, upstream != nullptr ? upstream->names() : std::vector<StringRef>())) {
      declare("functions", name->range)[kind]["add"].items.insert(name->value.str());
    }
  }

  void collectArg(const yaml::Node& arg) {
    const yaml::Node* role = valueOf(arg, Place::Arg, Field::Role);
    const yaml::Node* fallback = valueOf(arg, Place::Arg, Field::DefaultFn);
    if (role == nullptr || !isNewWord(fallback, {})) return;
    if (const spec::Role* upstream = schema_.findRole(role->value)) {
      if (upstream->kind == spec::ArgKind::FnAttribute)
        collectFunction(fallback, nameOf(upstream->fnKind));
      return;
    }
    std::vector<StringRef> known;
    for (const spec::Role& each : schema_.roles()) known.push_back(each.spelling);
    if (!isNewWord(role, known) || schema_.translateRole(role->value) != nullptr) return;
    Setting& kind = declare("attribute-kinds", role->range)[role->value];
    if (fallback->value == "true" || fallback->value == "false") {
      kind["values"].value = "boolean";
      kind["used"].value = "false";
    } else {
      kind["values"].items.insert(fallback->value.str());
    }
  }

  void collectCall(const yaml::Node& call) {
    const auto entry = [&](Field field) { return valueOf(call, Place::Function, field); };
    const yaml::Node* kindName = entry(Field::FnKind);
    if (kindName == nullptr) return;
    std::vector<StringRef> known;
    for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type})
      known.push_back(nameOf(kind));
    const bool isNewKind = isNewWord(kindName, known);
    if (isNewKind || schema_.findFunctionKind(kindName->value) != nullptr)
      collectFunction(entry(Field::FnName), kindName->value);
    if (!isNewKind) return;

    Setting& kind = declare("function-kinds", kindName->range)[kindName->value];
    if (const yaml::Node* operands = entry(Field::Operands);
        operands && operands->children.size() > 1) {
      kind["arity"].value = std::to_string(operands->children.size());
    }
    if (entry(Field::TypeVar) != nullptr) kind["type-var"].value = "true";
    const yaml::Node* list = attributeListOf(call);
    const yaml::Node* const single = entry(Field::AttrName);
    for (const yaml::Node* name : list != nullptr ? list->children : ArrayRef(single)) {
      const spec::Arg* arg = name != nullptr ? op_.findArg(name->value) : nullptr;
      const yaml::Node* role =
          arg != nullptr ? valueOf(*arg->node, Place::Arg, Field::Role) : nullptr;
      if (isNewWord(role, {})) kind["attributes"].items.insert(role->value.str());
    }
  }

  const spec::Definition& op_;
  const spec::Schema& schema_;
  StringRef text_;
  Setting& settings_;
};

}  // namespace

std::optional<ForkGuess> guessFork(const spec::File& file) {
  Setting settings;
  for (const spec::Definition& op : file.definitions()) {
    const bool isOdd = !op.faults.empty() || !op.oddTags.empty();
    if (isOdd && op.node != nullptr && !op.isUnreadable())
      ForkSigns(op, file.text(), settings).collect();
  }
  const auto declares = [&](StringRef key) { return settings.keys.contains(key.str()); };
  ForkGuess guess{.hasOwnTags = declares("tag-prefix")};
  constexpr StringRef kStructures[] = {"attribute-list", "attribute-kinds", "function-kinds"};
  if (!guess.hasOwnTags && llvm::count_if(kStructures, declares) < 2) return std::nullopt;
  for (const auto& [key, setting] : settings.keys) {
    guess.declarations.push_back({setting.firstSign, key + ": " + setting.str()});
  }
  llvm::stable_sort(guess.declarations,
                    [](const Note& a, const Note& b) { return a.range < b.range; });
  return guess;
}

}  // namespace oplens::linter
