#include "core/spec/write/yaml_writer.h"

#include <utility>

#include "core/spec/write/arrange.h"
#include "core/spec/write/redraft.h"
#include "core/spec/write/upgrade.h"

namespace oplens::spec {
namespace {

template <typename Items, typename Convert>
Draft listOf(const Items& items, const Convert& convert) {
  Draft list = Draft::sequence();
  for (const auto& item : items) list.children.push_back(convert(item));
  return list;
}

Draft stringOf(const Word& word) { return Draft::string(*word); }
Draft integerOf(int64_t value) { return Draft::literal(std::to_string(value)); }
Draft mapOf(const Written<AffineMap>& map) { return Draft::string(map->attributeText()); }

/// Keeps a plain `true` or `null` from turning into a string.
Draft scalarOf(const Word& word, StringRef text) {
  if (!word.node) return stringOf(word);
  const Draft written = draftOf(*word.node, text);
  return {.kind = yaml::Kind::Scalar,
          .text = *word,
          .isLiteral = written.isLiteral,
          .mayStateIndent = written.mayStateIndent};
}

class YamlWriter {
 public:
  YamlWriter(const Definition& definition, const Schema& schema, StringRef text)
      : definition_(definition), schema_(schema), text_(text) {}

  Draft document() const {
    const yaml::Node* root = definition_.node;
    Mapping document = open(Place::Document, root);
    document.set(Field::Metadata, metadata(inner(root, Place::Document, Field::Metadata)));
    document.set(Field::StructuredOp, body(inner(root, Place::Document, Field::StructuredOp)));
    return std::move(document.draft);
  }

 private:
  struct Mapping {
    const Schema& schema;
    Place place;
    Draft draft;

    /// A fork may have removed the key.
    void set(Field field, Draft value) {
      if (const Key* key = schema.findKey(place, field)) draft.add(key->spelling, std::move(value));
    }
  };

  const yaml::Node* inner(const yaml::Node* mapping, Place place, Field field) const {
    const Key* key = definition_.schema->findKey(place, field);
    return mapping && key ? mapping->find(key->spelling) : nullptr;
  }

  /// Opens with the keys that a fork adds, which only the source's node knows of.
  Mapping open(Place place, const yaml::Node* source) const {
    Mapping mapping{schema_, place, Draft::mapping(schema_.tag(place))};
    for (const Key& key : schema_.keys(place)) {
      const yaml::Node* value = source ? source->find(key.spelling) : nullptr;
      if (value && key.field == Field::Extra)
        mapping.draft.add(key.spelling, draftOf(*value, text_));
    }
    return mapping;
  }

  Draft functionName(const Word& name) const {
    Draft draft = scalarOf(name, text_);
    draft.text = functionNameIn(schema_, *name, *definition_.schema).str();
    return draft;
  }

  Draft metadata(const yaml::Node* source) const {
    Mapping metadata = open(Place::Metadata, source);
    metadata.set(Field::Name, stringOf(definition_.name));
    metadata.set(Field::ClassName, stringOf(definition_.className));
    metadata.set(Field::Doc,
                 definition_.doc ? scalarOf(definition_.doc, text_) : Draft::literal("null"));
    if (!definition_.implements.empty()) {
      metadata.set(Field::Implements, listOf(definition_.implements, stringOf));
    }
    if (!definition_.defines.empty()) {
      metadata.set(Field::Defines, listOf(definition_.defines, stringOf));
    }
    return std::move(metadata.draft);
  }

  Draft body(const yaml::Node* source) const {
    Mapping maps =
        open(Place::IndexingMaps, inner(source, Place::StructuredOp, Field::IndexingMaps));
    maps.set(Field::StaticMaps, listOf(*definition_.indexingMaps, mapOf));
    Mapping body = open(Place::StructuredOp, source);
    body.set(Field::Args, listOf(*definition_.args, [&](const Arg& item) { return arg(item); }));
    body.set(Field::IndexingMaps, std::move(maps.draft));
    body.set(Field::IteratorTypes, listOf(*definition_.iterators, [](const auto& iterator) {
               return Draft::string(op::nameOf(*iterator));
             }));
    body.set(Field::Assignments,
             listOf(*definition_.assignments, [&](const auto& item) { return assignment(item); }));
    return std::move(body.draft);
  }

  Draft arg(const Arg& source) const {
    const Role* role = source.role->fnKind == FnKind::Other && source.is(ArgKind::FnAttribute)
                           ? source.role
                           : schema_.findRole(source.role->kind, source.role->fnKind);
    if (!role) role = source.role;
    Mapping arg = open(Place::Arg, source.node);
    arg.set(Field::Name, stringOf(source.name));
    arg.set(Field::Role, Draft::string(role->spelling));
    const auto has = [&](Field field, const auto& value) {
      return value && schema_.uses(*role, field);
    };
    if (has(Field::TypeVar, source.typeVar)) arg.set(Field::TypeVar, stringOf(source.typeVar));
    if (!source.typeVar && schema_.uses(*role, Field::TypeVar)) {
      arg.set(Field::TypeVar, Draft::string("I64"));  // Older formats give index attributes a type.
    }
    if (has(Field::Shape, source.shape)) arg.set(Field::Shape, mapOf(source.shape));
    if (has(Field::IndexMap, source.indexMap)) arg.set(Field::IndexMap, mapOf(source.indexMap));
    if (has(Field::DefaultIndices, source.defaultIndices)) {
      arg.set(Field::DefaultIndices, listOf(*source.defaultIndices, integerOf));
    }
    if (has(Field::DefaultFn, source.defaultFn)) {
      arg.set(Field::DefaultFn, functionName(source.defaultFn));
    }
    return std::move(arg.draft);
  }

  Draft assignment(const Assignment& source) const {
    Mapping assignment =
        open(Place::Assignment, source.target.node ? source.target.node->parent : nullptr);
    assignment.set(Field::Target, stringOf(source.target));
    assignment.set(Field::Value, expression(source.value));
    return std::move(assignment.draft);
  }

  Draft expression(const Expression& source) const {
    Mapping expression = open(Place::Expression, source.node);
    if (source.kind == Expression::Kind::Arg) {
      expression.set(Field::ScalarArg, stringOf(source.word));
    } else if (source.kind == Expression::Kind::Constant) {
      const auto constant = parseScalarConstant(*source.word);
      expression.set(Field::ScalarConst, Draft::string(constant ? constant->str() : *source.word));
    } else if (source.kind == Expression::Kind::LoopIndex) {
      expression.set(Field::ScalarIndex, integerOf(*source.loop));
    } else {
      const Place older = source.fnKind->takesTypeVar ? Place::Conversion : Place::Arithmetic;
      const Key* form = schema_.formKey(schema_.formKey(older) ? older : Place::Function);
      expression.draft.add(form->spelling, function(source, form->inner));
    }
    return std::move(expression.draft);
  }

  Draft function(const Expression& source, Place place) const {
    Mapping function = open(place, source.operands.node ? source.operands.node->parent : nullptr);
    function.set(Field::FnKind, Draft::string(source.fnKind->name));
    if (source.word) {
      Draft name = functionName(source.word);
      // Up to LLVM 13 a conversion has no name and is signed. Any other must not pass for it.
      if (!schema_.findKey(place, Field::FnName) && name.text != schema_.signedCast()) {
        function.draft.add("fn_name", name);
      }
      function.set(Field::FnName, std::move(name));
    }
    if (!source.word && source.attributes.empty()) {
      function.set(Field::FnName, Draft::string(schema_.signedCast()));
    }
    const Key* attribute = schema_.findKey(place, Field::AttrName);
    if (attribute && attribute->isList && (attribute->required || !source.attributes.empty())) {
      function.set(Field::AttrName, listOf(source.attributes, stringOf));
    } else if (!source.attributes.empty()) {
      function.set(Field::AttrName, stringOf(source.attributes.front()));
    }
    if (source.typeVar && source.fnKind->takesTypeVar) {
      function.set(Field::TypeVar, stringOf(source.typeVar));
    }
    function.set(Field::Operands,
                 listOf(*source.operands, [&](const auto& item) { return expression(item); }));
    return std::move(function.draft);
  }

  const Definition& definition_;
  const Schema& schema_;
  StringRef text_;
};

}  // namespace

std::string writeYaml(const Definition& definition, const Schema& schema, StringRef text) {
  Draft document = YamlWriter(definition, schema, text).document();
  arrange(document, schema);
  return writeDocument(document);
}

}  // namespace oplens::spec
