#include "workspace/fork_config.h"

#include <memory>
#include <utility>

#include "core/op/formula.h"
#include "core/source/text.h"
#include "core/spec/check/names.h"
#include "core/spec/schema.h"

namespace oplens::workspace {
namespace {

using Node = const ConfigNode&;
using spec::Fork;
using spec::Place;

constexpr int64_t kMaxArity = 16;

/// The format as declared so far, at its widest.
spec::Schema schemaOf(const Fork& fork) {
  return spec::Schema(fork.generation.value_or(spec::Generation::Llvm15), Release::Main,
                      std::make_shared<const Fork>(fork));
}

std::string readChoice(Node node, ArrayRef<StringRef> choices) {
  return choices[node.choice(choices)].str();
}

/// Whether an op can be understood in a format that lacks the key.
bool isDispensable(const spec::Key& key) {
  using enum spec::Field;
  return llvm::is_contained(
      {ClassName, Doc, Implements, Defines, DefaultIndices, ScalarConst, ScalarIndex, AttrName},
      key.field);
}

void readGeneration(Node node, Fork& fork) {
  const auto names = llvm::to_vector(
      llvm::map_range(spec::kGenerations, [](auto value) { return nameOf(value); }));
  fork.generation = spec::kGenerations[node.choice(names)];
}

void readTagPrefix(Node node, Fork& fork) {
  fork.tagPrefix = node.text();
  if (!spec::isCppIdentifier(fork.tagPrefix)) {
    node.fail("expected a word, such as the 'Linalg' of '!LinalgOpConfig'");
  }
}

void readKeyChanges(Node node, Place place, Fork& fork) {
  const spec::Schema schema = schemaOf(fork);
  std::vector<StringRef> known;
  for (const spec::Key& key : schema.keys(place)) known.push_back(key.spelling);
  Fork::Keys changes{.place = place};

  const auto readNew = [&](Node name) {
    if (llvm::is_contained(known, name.text())) {
      name.fail(formatted("the format already has '{0}' here", name.text()));
    }
    return name.text();
  };
  const auto readRemoved = [&](Node name) {
    std::string spelling = readChoice(name, known);
    if (!isDispensable(*schema.findKey(place, spelling))) {
      name.fail(formatted("an op cannot be read without '{0}'", spelling));
    }
    return spelling;
  };
  const auto readRequired = [&](Node name) {
    std::vector<StringRef> present = known;
    llvm::append_range(present, changes.added);
    llvm::append_range(present, llvm::make_second_range(changes.renamed));
    return readChoice(name, present);
  };
  const auto into = [](std::vector<std::string>& names, const auto& read) {
    return [&names, &read](Node list) {
      for (Node name : list.list()) names.push_back(read(name));
    };
  };
  node.readKeys({
      {"rename",
       [&](Node pairs) {
         pairs.forEachEntry([&](Node from, Node to) {
           changes.renamed.emplace_back(readChoice(from, known), readNew(to));
         });
       }},
      {"add", into(changes.added, readNew)},
      {"remove", into(changes.removed, readRemoved)},
      {"require", into(changes.required, readRequired)},
  });
  fork.keys.push_back(std::move(changes));
}

void readKeys(Node node, Fork& fork) {
  std::vector<ConfigKey> keys;
  for (size_t position = 0; position < spec::kPlaceCount; ++position) {
    const auto place = static_cast<Place>(position);
    keys.push_back(
        {nameOf(place), [&fork, place](Node changes) { readKeyChanges(changes, place, fork); }});
  }
  node.readKeys(keys);
}

void readAttributeKinds(Node node, Fork& fork) {
  const spec::Schema schema = schemaOf(fork);
  node.forEachEntry([&](Node name, Node details) {
    Fork::AttributeKind kind{.name = name.text()};
    if (schema.findRole(kind.name)) {
      name.fail(formatted("the format already has '{0}'; change its values under 'functions'",
                          kind.name));
    }
    details.readKeys({
        {"values", [&](Node values) { kind.values = values.textList(); }},
        {"used", [&](Node used) { kind.usedByBody = used.boolean(); }},
    });
    if (kind.values.empty()) name.fail("this attribute kind needs 'values'");
    if (kind.values == std::vector<std::string>{"boolean"}) kind.values = {"true", "false"};
    fork.attributeKinds.push_back(std::move(kind));
  });
}

std::string readHook(Node node) {
  if (!spec::isQualifiedCppName(node.text()))
    node.fail("expected the name of a C++ function, such as 'my::buildRound'");
  return node.text();
}

void readFunctionKinds(Node node, Fork& fork) {
  const spec::Schema schema = schemaOf(fork);
  std::vector<StringRef> attributeKinds;
  for (const spec::Role& role : schema.roles()) {
    if (role.kind == spec::ArgKind::FnAttribute) attributeKinds.push_back(role.spelling);
  }
  node.forEachEntry([&](Node name, Node details) {
    Fork::FunctionKind kind{.name = name.text()};
    if (schema.findFunctionKind(kind.name)) {
      name.fail(formatted("the format already has the function kind '{0}'", kind.name));
    }
    details.readKeys({
        {"arity", [&](Node arity) { kind.arity = arity.integer(1, kMaxArity); }},
        {"cpp", [&](Node hook) { kind.hook = readHook(hook); }},
        {"type-var", [&](Node takes) { kind.takesTypeVar = takes.boolean(); }},
        {"attributes",
         [&](Node list) {
           for (Node item : list.list())
             kind.attributeKinds.push_back(readChoice(item, attributeKinds));
         }},
        {"result",
         [&](Node type) {
           kind.result = ScalarType::parse(type.text());
           if (!kind.result) type.fail("expected an element type, such as 'i1'");
         }},
    });
    fork.functionKinds.push_back(std::move(kind));
  });
}

/// `relu`, or `relu(x) = max_signed(x, 0)`.
void readDefinition(Node node, const spec::FunctionKind& kind, Fork::Function& function) {
  function.name = node.text();
  if (spec::isCppIdentifier(function.name)) return;
  unsigned arity = 0;
  Result<op::OwnFunction> parsed = op::parseOwnFunction(node.text(), &arity);
  if (!parsed) {
    node.fail(formatted("expected a name, or a formula such as 'relu(x) = max_signed(x, 0)': {0}",
                        parsed.error().message));
  }
  if (arity != kind.arity) {
    node.fail(formatted("a {0} function takes {1}", kind.name, counted(kind.arity, "operand")));
  }
  function.name = parsed->name;
  function.formula = std::move(parsed->body);
}

Fork::Function readFunction(Node node, const spec::FunctionKind& kind) {
  Fork::Function function;
  if (!node.isMapping()) {
    readDefinition(node, kind, function);
    return function;
  }
  node.readKeys({
      {"name", [&](Node name) { readDefinition(name, kind, function); }},
      {"cpp", [&](Node hook) { function.hook = readHook(hook); }},
      {"types",
       [&](Node types) {
         function.domain =
             static_cast<FnDomain>(types.choice({"any", "number", "real", "float", "integer"}));
       }},
  });
  if (function.name.empty()) node.fail("this function needs a 'name'");
  return function;
}

void readFunctions(Node node, Fork& fork) {
  const spec::Schema schema = schemaOf(fork);
  std::vector<StringRef> kinds;
  for (const spec::FunctionKind& kind : schema.functionKinds()) kinds.push_back(kind.name);
  node.forEachEntry([&](Node name, Node details) {
    const spec::FunctionKind& kind = schema.functionKinds()[name.choice(kinds)];
    Fork::FunctionSet set{.kind = kind.name.str()};
    const auto readList = [&](Node list) {
      for (Node item : list.list()) set.functions.push_back(readFunction(item, kind));
    };
    details.readKeys({
        {"replace",
         [&](Node list) {
           set.replacesUpstream = true;
           readList(list);
         }},
        {"add", readList},
    });
    fork.functionSets.push_back(std::move(set));
  });
}

}  // namespace

std::vector<ConfigKey> forkKeys(const std::function<Fork&()>& fork) {
  const auto key = [&](StringRef name, void (*read)(Node, Fork&)) {
    return ConfigKey{name, [fork, read](Node node) { read(node, fork()); }};
  };
  // In this order, since each may name what the ones before it declare.
  return {
      key("generation", readGeneration),
      key("tag-prefix", readTagPrefix),
      key("keys", readKeys),
      key("attribute-list", [](Node node, Fork& own) { own.attributeList = node.boolean(); }),
      key("attribute-kinds", readAttributeKinds),
      key("function-kinds", readFunctionKinds),
      key("functions", readFunctions),
      key("implements", [](Node node, Fork& own) { own.implements = node.textList(); }),
      key("defines", [](Node node, Fork& own) { own.defines = node.textList(); }),
  };
}

}  // namespace oplens::workspace
