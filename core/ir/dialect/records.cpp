#include "core/ir/dialect/records.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/types/feature.h"

namespace oplens::ir {
namespace {

using notation::Item;
using notation::Term;

template <typename T>
using Named = std::pair<StringRef, T>;

constexpr Named<Trait> kTraits[] = {
#define OPLENS_TRAIT(name) {#name, Trait::name},
#include "core/ir/dialect/traits.def"
};

constexpr Named<OpKind> kOpKinds[] = {
#define OPLENS_OP_KIND(name) {#name, OpKind::name},
#include "core/ir/op_kinds.def"
};

constexpr Named<TypeRelation::Kind> kRelations[] = {
    {"same", TypeRelation::Kind::Same},           {"compatible", TypeRelation::Kind::Compatible},
    {"sameShape", TypeRelation::Kind::SameShape}, {"sameElement", TypeRelation::Kind::SameElement},
    {"sameRank", TypeRelation::Kind::SameRank},   {"element", TypeRelation::Kind::Element},
    {"bool", TypeRelation::Kind::Bool},           {"part", TypeRelation::Kind::Part},
    {"asTensor", TypeRelation::Kind::AsTensor},   {"tensors", TypeRelation::Kind::Tensors},
};

/// Takes the mark of its arity off a name.
Arity takeArity(StringRef& name) {
  if (name.consume_back("**")) return Arity::ManyLists;
  if (name.consume_back("*")) return Arity::Many;
  return name.consume_back("?") ? Arity::Optional : Arity::One;
}

/// It keeps the first error and reads on, so that its callers need no checks.
class RecordReader {
 public:
  RecordReader(RecordFields fields, ArrayRef<StringRef> keys, const ConstraintNames& names)
      : fields_(fields), names_(names) {
    for (const notation::Field& field : fields.drop_front()) {
      if (!llvm::is_contained(keys, field.key)) fail("there is no field '{0}'", field.key);
    }
  }

  template <typename T>
  Result<T, std::string> finish(T definition) {
    if (!error_.empty()) return error_;
    return definition;
  }

  template <typename... Args>
  void fail(const char* pattern, Args&&... args) {
    if (error_.empty()) error_ = formatted(pattern, std::forward<Args>(args)...);
  }

  template <typename T>
  T take(Result<T, std::string> result) {
    if (result) return *std::move(result);
    fail("{0}", result.error());
    return {};
  }

  template <typename T>
  T lookUp(ArrayRef<Named<T>> table, StringRef name, StringRef noun) {
    for (const auto& [each, value] : table) {
      if (each == name) return value;
    }
    fail("there is no {0} '{1}'", noun, name);
    return {};
  }

  StringRef name() const { return fields_.front().value; }
  StringRef value(StringRef key) const { return valueOf(fields_, key).value_or("").trim(); }
  std::vector<Item> items(StringRef key) { return take(notation::itemsOf(value(key))); }

  /// A last term `in(RELEASES, TEST)` or `only(RELEASES)` gives it a variant.
  Constraint constraint(ArrayRef<Term> terms) {
    const bool varies = !terms.empty() && !terms.back().arguments.empty() &&
                        llvm::is_contained({"in", "only"}, terms.back().word);
    if (!varies) return take(readConstraint(terms, names_));
    const ArrayRef<Term> arguments = terms.back().arguments;
    const ReleaseSet named = releases(arguments.front().word);
    Constraint variant = constraint(arguments.drop_front());
    variant.releases = terms.back().word == "in" ? named : ~named;
    Constraint usual = constraint(terms.drop_back());
    usual.variants.insert(usual.variants.begin(), std::move(variant));
    return usual;
  }

  ReleaseSet releases(StringRef text) {
    const std::optional<ReleaseSet> set = parseReleases(text);
    if (!set && !text.empty()) fail("'{0}' names no releases", text);
    return set.value_or(ReleaseSet::all());
  }

  Documentation docs() {
    Documentation read{notation::paragraphsOf(value("summary")),
                       notation::paragraphsOf(value("description"))};
    const std::vector<Item> source = items("source");
    if (source.empty()) return read;
    read.path = source[0].head.text();
    if (source.size() != 3 || source[1].head.word.getAsInteger(10, read.nameRange.begin) ||
        source[2].head.word.getAsInteger(10, read.nameRange.end)) {
      fail("a source is a path and two offsets");
    }
    return read;
  }

  std::vector<AttributeDefinition> attributes(StringRef key) {
    std::vector<AttributeDefinition> list;
    for (Item& item : items(key)) {
      AttributeDefinition& attribute = list.emplace_back(AttributeDefinition{item.head.word});
      attribute.arity = takeArity(attribute.name);
      if (!item.terms.empty() && item.terms.back().word == "default" &&
          item.terms.back().arguments.size() == 1) {
        attribute.byDefault = item.terms.back().arguments.front().text();
        item.terms.pop_back();
      }
      attribute.constraint = constraint(item.terms);
    }
    return list;
  }

  std::optional<FormatElement> format(ArrayRef<FormatVariable> variables) {
    const std::optional<StringRef> text = valueOf(fields_, "format");
    if (!text) return std::nullopt;
    Result<FormatElement> compiled = compileFormat(*text, variables);
    if (compiled) return *std::move(compiled);
    fail("in its format: {0}", compiled.error().message);
    return std::nullopt;
  }

 private:
  RecordFields fields_;
  const ConstraintNames& names_;
  std::string error_;
};

template <typename Parts>
void addVariables(const Parts& parts, FormatKind kind, std::vector<FormatVariable>& variables) {
  for (const auto& [index, part] : llvm::enumerate(parts)) {
    variables.push_back({part.name, kind, static_cast<uint16_t>(index)});
  }
}

std::vector<FormatVariable> variablesOf(const OpDefinition& op) {
  std::vector<FormatVariable> variables;
  addVariables(op.groups, FormatKind::Operand, variables);
  for (FormatVariable& result : llvm::drop_begin(variables, op.operandGroupCount)) {
    result.kind = FormatKind::Result;
  }
  addVariables(op.attributes, FormatKind::Attribute, variables);
  addVariables(op.regions, FormatKind::Region, variables);
  addVariables(op.successors, FormatKind::Successor, variables);
  return variables;
}

void readGroups(RecordReader& record, StringRef key, OpDefinition& op) {
  for (const Item& item : record.items(key)) {
    ValueGroup& group = op.groups.emplace_back(ValueGroup{item.head.word});
    group.arity = takeArity(group.name);
    group.constraint = record.constraint(item.terms);
  }
}

RegionDefinition readRegion(RecordReader& record, const Item& item) {
  RegionDefinition region{item.head.word};
  region.arity = takeArity(region.name);
  for (const Term& term : item.terms) {
    const ArrayRef<Term> arguments = term.arguments;
    if (term.word == "nonEmpty") {
      region.mayBeEmpty = false;
    } else if (term.word == "oneBlock") {
      region.mayHaveManyBlocks = false;
    } else if ((term.word == "ends" || term.word == "implicit") && !arguments.empty()) {
      region.endings.push_back({arguments[0].word, term.word == "implicit",
                                record.releases(arguments.size() > 1 ? arguments[1].word : "")});
    } else {
      record.fail("'{0}' says nothing of a region", term.word);
    }
  }
  return region;
}

/// `same(a, b)`, or `a = element(b)`.
TypeRelation readRelation(RecordReader& record, const Item& item, const OpDefinition& op) {
  const Term& rule = item.terms.empty() ? item.head : item.terms.front();
  TypeRelation relation{record.lookUp<TypeRelation::Kind>(kRelations, rule.word, "relation")};
  const auto add = [&](StringRef name) {
    if (const std::optional<unsigned> group = op.findGroup(name)) {
      relation.members.push_back({false, static_cast<uint16_t>(*group)});
    } else if (const AttributeDefinition* attribute = op.findAttribute(name)) {
      relation.members.push_back({true, static_cast<uint16_t>(attribute - op.attributes.data())});
    } else {
      record.fail("nothing is named '{0}'", name);
    }
  };
  if (!item.terms.empty()) add(item.head.word);
  for (const Term& argument : rule.arguments) add(argument.word);
  if (!relation.isSymmetric() && relation.members.size() != 2) {
    record.fail("'{0}' is written 'a = {0}(b)'", rule.word);
  }
  return relation;
}

/// `TensorPad`; or `Scalar`, and then the op that it equals, by default its own name of today.
void readHook(RecordReader& record, StringRef nameOfToday, OpDefinition& op) {
  const auto [hook, equalOp] = record.value("hook").split(' ');
  if (!hook.empty()) op.kind = record.lookUp<OpKind>(kOpKinds, hook, "hook");
  if (op.kind != OpKind::Scalar) return;
  if (!equalOp.empty()) nameOfToday = equalOp;
  const ArrayRef<ScalarOpInfo> all = allScalarOps();
  const auto* found =
      llvm::find_if(all, [&](const ScalarOpInfo& info) { return info.name == nameOfToday; });
  if (found == all.end()) record.fail("there is no scalar op '{0}'", nameOfToday);
  op.scalarOp = static_cast<ScalarOp>(found - all.begin());
}

}  // namespace

std::optional<StringRef> valueOf(RecordFields fields, StringRef key) {
  for (const notation::Field& field : llvm::reverse(fields.drop_front())) {
    if (field.key == key) return field.value;
  }
  return std::nullopt;
}

Result<DialectDefinition, std::string> readDialect(RecordFields fields) {
  const ConstraintNames none{};
  RecordReader record(fields, {"complete", "traits"}, none);
  DialectDefinition dialect{.isComplete = valueOf(fields, "complete").has_value()};
  for (const Item& item : record.items("traits")) {
    dialect.traits.push_back(record.lookUp<Trait>(kTraits, item.head.word, "trait"));
  }
  return record.finish(std::move(dialect));
}

Result<OpDefinition, std::string> readOp(RecordFields fields, const ConstraintNames& names) {
  constexpr StringRef kKeys[] = {
      "like",     "becomes",         "releases",   "hook",    "summary",    "description", "source",
      "operands", "results",         "attributes", "regions", "successors", "types",       "traits",
      "parents",  "default-dialect", "format"};
  RecordReader record(fields, kKeys, names);
  OpDefinition op{record.name(), record.releases(record.value("releases")), record.value("becomes"),
                  record.docs()};
  // Inherited fields come first, so the first `becomes` names the op of today.
  const auto* renamed =
      llvm::find_if(fields, [](const notation::Field& field) { return field.key == "becomes"; });
  readHook(record, renamed != fields.end() ? renamed->value.trim() : op.name, op);

  readGroups(record, "operands", op);
  op.operandGroupCount = op.groups.size();
  readGroups(record, "results", op);
  op.attributes = record.attributes("attributes");
  for (const Item& item : record.items("regions")) op.regions.push_back(readRegion(record, item));
  for (const Item& item : record.items("successors")) {
    SuccessorDefinition& successor =
        op.successors.emplace_back(SuccessorDefinition{item.head.word});
    successor.arity = takeArity(successor.name);
  }
  for (const Item& item : record.items("types")) {
    op.relations.push_back(readRelation(record, item, op));
  }
  for (const Item& item : record.items("traits")) {
    const ArrayRef<Term> when = item.head.arguments;
    const Trait trait = record.lookUp<Trait>(kTraits, item.head.word, "trait");
    op.traits[trait] |= record.releases(when.empty() ? "" : when.front().word);
  }
  for (const Item& item : record.items("parents")) op.parents.push_back(item.head.word);
  op.defaultDialect = record.value("default-dialect");
  op.format = record.format(variablesOf(op));
  return record.finish(std::move(op));
}

Result<TermDefinition, std::string> readTerm(RecordFields fields, const ConstraintNames& names) {
  constexpr StringRef kKeys[] = {"summary",    "description", "source",
                                 "parameters", "traits",      "format"};
  RecordReader record(fields, kKeys, names);
  TermDefinition term{record.name(), record.docs(), record.attributes("parameters")};
  std::vector<FormatVariable> variables;
  addVariables(term.parameters, FormatKind::Parameter, variables);
  term.format = record.format(variables);
  term.isUncertain = record.value("traits") == "Uncertain";
  return record.finish(std::move(term));
}

Result<EnumDefinition, std::string> readEnum(RecordFields fields) {
  const ConstraintNames none{};
  RecordReader record(fields, {"cases", "separator", "type"}, none);
  EnumDefinition read{.separator = record.value("separator")};
  read.type = ScalarType::parse(record.value("type")).value_or(read.type);
  int64_t value = 0;
  for (const Item& item : record.items("cases")) {
    if (!item.terms.empty() && item.terms.front().word.getAsInteger(10, value)) {
      record.fail("the value of '{0}' is no integer", item.head.word);
    }
    read.cases.push_back({item.head.text(), value});
    value = static_cast<int64_t>(static_cast<uint64_t>(value) + 1);
  }
  return record.finish(std::move(read));
}

Result<Constraint, std::string> readNamedConstraint(RecordFields fields,
                                                    const ConstraintNames& names) {
  RecordReader record(fields, {"summary", "holds"}, names);
  std::vector<Term> terms;
  for (Item& item : record.items("holds")) terms.push_back(std::move(item.head));
  Constraint constraint = record.constraint(terms);
  constraint.summary = record.value("summary");
  return record.finish(std::move(constraint));
}

}  // namespace oplens::ir
