#include "core/spec/yaml/reader.h"

#include <utility>

#include "core/source/text.h"

namespace oplens::spec {
namespace {

using yaml::Node;

class DefinitionReader {
 public:
  DefinitionReader(StringRef text, Definition& definition, MapCache& maps)
      : definition_(definition), schema_(*definition.schema), read_(text, definition, maps) {}

  void run() {
    const Entries document = complete(definition_.node, Place::Document);
    readMetadata(complete(document[Field::Metadata], Place::Metadata));
    const Entries op = complete(document[Field::StructuredOp], Place::StructuredOp);
    const Entries maps = complete(op[Field::IndexingMaps], Place::IndexingMaps);
    definition_.indexingMaps =
        read_.list(maps[Field::StaticMaps], [&](const Node* item) { return read_.map(item); });
    definition_.args = read_.list(op[Field::Args], [&](const Node* item) { return arg(*item); });
    definition_.iterators =
        read_.list(op[Field::IteratorTypes], [&](const Node* item) { return iterator(item); });
    definition_.assignments = read_.list(op[Field::Assignments], [&](const Node* item) {
      const Entries entries = complete(item, Place::Assignment);
      return Assignment{read_.word(entries[Field::Target]), expression(entries[Field::Value])};
    });
  }

 private:
  Entries complete(const Node* node, Place place) {
    Entries entries = read_.entries(node, place);
    read_.requireKeys(entries);
    return entries;
  }

  void readMetadata(const Entries& entries) {
    definition_.name = read_.word(entries[Field::Name]);
    definition_.className = read_.word(entries[Field::ClassName]);
    definition_.doc = read_.word(entries[Field::Doc]);
    definition_.implements = choices(entries[Field::Implements], "interface", schema_.interfaces());
    definition_.defines = choices(entries[Field::Defines], "flag", schema_.flags());
  }

  std::vector<Word> choices(const Node* node, StringRef what, ArrayRef<StringRef> known) {
    return read_.list(node, [&](const Node* item) { return read_.choice(item, what, known); })
        .value.value_or(std::vector<Word>());
  }

  Written<op::Iterator> iterator(const Node* node) {
    const Word word = read_.choice(node, "iterator type", {"parallel", "reduction"});
    Written<op::Iterator> result{.range = word.range, .node = node};
    if (word) result.value = *word == "parallel" ? op::Iterator::Parallel : op::Iterator::Reduction;
    return result;
  }

  const Role* role(const Entries& entries) {
    const Node* node = entries[Field::Role];
    if (!node) return nullptr;
    const Role* found = schema_.findRole(node->value);
    if (!found) {
      std::vector<StringRef> known;
      for (const Role& role : schema_.roles()) {
        if (!llvm::is_contained(known, role.spelling)) known.push_back(role.spelling);
      }
      const Role* renamed = schema_.translateRole(node->value);
      read_.choice(node, node->key->value, known, renamed ? renamed->spelling : "");
      return nullptr;
    }
    // An unknown key may be the shape, misspelled.
    const Role* scalar = schema_.findRole(ArgKind::Scalar);
    const bool isShapeless = !entries[Field::Shape] && !entries.isExcused;
    return scalar && scalar->spelling == found->spelling && isShapeless ? scalar : found;
  }

  Arg arg(const Node& node) {
    const Entries entries = read_.entries(&node, Place::Arg);
    Arg result{.name = read_.word(entries[Field::Name]),
               .role = role(entries),
               .range = node.slot,
               .node = &node};
    const auto hasEffect = [&](Field field) {
      return result.role && schema_.uses(*result.role, field);
    };
    const bool isComplete = read_.requireKeys(entries, [&](Field field) {
      return hasEffect(field) && (field == Field::TypeVar || field == Field::IndexMap ||
                                  field == Field::DefaultIndices);
    });

    // The generator parses every value, even one that has no effect.
    const auto keep = [&](Field field, auto value, auto& target) {
      if (!result.role || hasEffect(field)) target = std::move(value);
    };
    keep(Field::TypeVar, read_.word(entries[Field::TypeVar]), result.typeVar);
    keep(Field::Shape, read_.map(entries[Field::Shape]), result.shape);
    keep(Field::IndexMap, read_.map(entries[Field::IndexMap]), result.indexMap);
    keep(Field::DefaultIndices, integers(entries[Field::DefaultIndices]), result.defaultIndices);
    keep(Field::DefaultFn, read_.word(entries[Field::DefaultFn]), result.defaultFn);

    for (const auto& [key, entry] : entries.known) {
      if (result.role && !hasEffect(key->field)) result.idleEntries.push_back(entry);
    }

    const Key* defaultKey = schema_.findKey(Place::Arg, Field::DefaultFn);
    if (isComplete && defaultKey && hasEffect(Field::DefaultFn) && !entries[Field::DefaultFn]) {
      read_.report(
          FaultKind::MissingDefaultFn, node, result.name.range,
          formatted("the attribute '{0}' has no '{1}'", result.label(), defaultKey->spelling));
    }
    return result;
  }

  Written<std::vector<int64_t>> integers(const Node* node) {
    const auto items = read_.list(node, [&](const Node* item) { return read_.integer(item); });
    Written<std::vector<int64_t>> result{.range = items.range, .node = node};
    if (!items) return result;
    std::vector<int64_t> values;
    for (const Written<int64_t>& item : *items) {
      if (!item) return result;
      values.push_back(*item);
    }
    result.value = std::move(values);
    return result;
  }

  Expression expression(const Node* node) {
    if (!node) return {};
    Expression result{.range = node->range, .node = node};
    Entries entries = read_.entries(node, Place::Expression);
    llvm::erase_if(entries.known, [](auto entry) { return entry.first->field == Field::Extra; });
    if (entries.known.size() != 1) {
      if (!entries.isExcused) reportForms(entries);
      return result;
    }
    const auto [key, value] = entries.known.front();
    if (key->field == Field::Apply) {
      readApplication(read_.entries(value, key->inner), result);
    } else if (key->field == Field::ScalarIndex) {
      result.loop = read_.integer(value);
      if (result.loop) result.kind = Expression::Kind::LoopIndex;
    } else if (result.word = read_.word(value); result.word) {
      result.kind =
          key->field == Field::ScalarArg ? Expression::Kind::Arg : Expression::Kind::Constant;
    }
    return result;
  }

  void reportForms(const Entries& entries) {
    if (!entries.known.empty()) {
      reportBoth(*entries.known[0].second, *entries.known[1].second, "an expression");
      return;
    }
    std::vector<StringRef> forms;
    for (const Key& key : schema_.keys(Place::Expression)) forms.push_back(key.spelling);
    read_.report(FaultKind::MalformedExpression, *entries.node, ValueReader::headOf(*entries.node),
                 formatted("this expression is empty; it needs {0}", quotedList(forms)));
  }

  void reportBoth(const Node& one, const Node& other, StringRef subject) {
    const auto [first, second] = std::minmax(
        one.key, other.key, [](const Node* a, const Node* b) { return a->range < b->range; });
    read_
        .report(
            FaultKind::MalformedExpression, *second, second->range,
            formatted("{0} cannot have both '{1}' and '{2}'", subject, first->value, second->value))
        .note(first->range, formatted("'{0}' is here", first->value));
  }

  void readApplication(const Entries& entries, Expression& result) {
    result.kind = Expression::Kind::Apply;
    const size_t faultsBefore = definition_.faults.size();
    result.word = read_.word(entries[Field::FnName]);
    result.attributes = attributeNames(entries);
    result.typeVar = read_.word(entries[Field::TypeVar]);
    result.fnKind = functionKind(entries, result.word);
    const bool takesTypeVar = result.fnKind && result.fnKind->takesTypeVar;
    if (result.fnKind && !takesTypeVar) result.idleTypeVar = std::exchange(result.typeVar, {}).node;

    read_.requireKeys(entries,
                      [&](Field field) { return field == Field::TypeVar && takesTypeVar; });
    if (!entries.isExcused && definition_.faults.size() == faultsBefore) {
      checkCallee(entries, result);
    }
    result.isReported = entries.isExcused || definition_.faults.size() > faultsBefore;
    result.operands =
        read_.list(entries[Field::Operands], [&](const Node* item) { return expression(item); });
  }

  std::vector<Word> attributeNames(const Entries& entries) {
    const Node* node = entries[Field::AttrName];
    if (!node) return {};
    if (!schema_.findKey(entries.place, Field::AttrName)->isList) return {read_.word(node)};
    return read_.list(node, [&](const Node* item) { return read_.word(item); })
        .value.value_or(std::vector<Word>());
  }

  const FunctionKind* functionKind(const Entries& entries, const Word& name) {
    if (entries.place == Place::Conversion) return schema_.findFunctionKind(FnKind::Type);
    if (entries.place == Place::Arithmetic) return arithmeticKind(entries, name);
    const Node* node = entries[Field::FnKind];
    if (!node) return nullptr;
    if (const FunctionKind* found = schema_.findFunctionKind(node->value)) return found;
    std::vector<StringRef> known;
    for (const FunctionKind& kind : schema_.functionKinds()) known.push_back(kind.name);
    read_.choice(node, "function kind", known);
    return nullptr;
  }

  /// The older formats do not write it: the name tells, or else the number of operands.
  const FunctionKind* arithmeticKind(const Entries& entries, const Word& name) const {
    const FunctionKind* unary = schema_.findFunctionKind(FnKind::Unary);
    const FunctionKind* binary = schema_.findFunctionKind(FnKind::Binary);
    if (name && unary->find(*name)) return unary;
    if (name && binary->find(*name)) return binary;
    const Node* operands = entries[Field::Operands];
    return operands && operands->children.size() == 1 ? unary : binary;
  }

  void checkCallee(const Entries& entries, Expression& result) {
    const Key* byName = schema_.findKey(entries.place, Field::FnName);
    const Key* byAttribute = schema_.findKey(entries.place, Field::AttrName);
    if (result.word && !result.attributes.empty()) {
      reportBoth(*entries[Field::FnName], *entries[Field::AttrName], "a function");
    } else if (!byName && entries.place == Place::Conversion) {
      result.word = {schema_.signedCast().str(), entries.node->key->range};
    } else if (!result.word && result.attributes.empty()) {
      SmallVector<StringRef, 2> keys;
      for (const Key* key : {byName, byAttribute}) {
        if (key) keys.push_back(key->spelling);
      }
      read_.report(FaultKind::MalformedExpression, *entries.node,
                   ValueReader::headOf(*entries.node),
                   formatted("nothing says which function this is; give it {0}", quotedList(keys)));
    }
  }

  Definition& definition_;
  const Schema& schema_;
  ValueReader read_;
};

}  // namespace

Definition YamlReader::read(const yaml::Document& document) {
  Definition definition;
  definition.schema = schemas_.detect(*document.root);
  definition.range = document.range;
  definition.node = document.root;
  DefinitionReader(text_, definition, maps_).run();
  if (const std::optional<yaml::SyntaxError>& error = document.error) {
    definition.faults.clear();
    Fault& fault = definition.report(FaultKind::Syntax, error->range, error->message);
    if (!error->firstUse.empty()) fault.note(error->firstUse, "first given here");
  }
  return definition;
}

std::vector<Definition> YamlReader::read(const yaml::Stream& stream) {
  std::vector<Definition> definitions;
  definitions.reserve(stream.documents.size());
  for (const yaml::Document& document : stream.documents) {
    if (!document.root->isNull() || document.error) definitions.push_back(read(document));
  }
  return definitions;
}

}  // namespace oplens::spec
