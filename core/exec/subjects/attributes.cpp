#include "core/exec/subjects/attributes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/affine/affine_parser.h"
#include "core/exec/interpreter/machine.h"
#include "core/exec/learned/learned_ops.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

/// `[affine_map<(i) -> (i)>, ...]`, or just `(i) -> (i), ...`.
std::vector<AffineMap> parseMaps(StringRef text) {
  std::vector<AffineMap> maps;
  for (StringRef rest = text.ltrim("[ "); !rest.empty(); rest = rest.ltrim(">], ")) {
    rest.consume_front("affine_map<");
    Offset length = 0;
    const Result<AffineMap> map = parseAffineMap(rest, length);
    if (!map) refuseRequest("indexing_maps: " + map.error().message);
    maps.push_back(*map);
    rest = rest.drop_front(length);
  }
  return maps;
}

op::AttributeValue parseValue(StringRef name, StringRef text) {
  op::AttributeValue value{.name = name.str()};
  if (text.starts_with("#")) text = text.split('<').second.rtrim('>');
  if (!text.empty() && llvm::isAlpha(text.front())) {
    value.fn = text;
    return value;
  }
  SmallVector<StringRef, 4> items;
  llvm::SplitString(text, items, "[], ");
  for (const StringRef item : items) {
    if (!item.getAsInteger(10, value.indices.emplace_back())) continue;
    refuseRequest(formatted("{0}: '{1}' is neither a function nor a list of integers", name,
                            printable(text)));
  }
  return value;
}

/// The named ops at or below the root that run by their definition, not by a region.
std::vector<const ir::Op*> namedOpsOf(const ir::Op& root) {
  std::vector<const ir::Op*> ops;
  const auto add = [&](const ir::Op& op) {
    const bool hasRegion = !op.regions.empty() && !op.regions.front().blocks.empty();
    if (ir::isStructured(op) && !hasRegion && ir::canLower(op)) ops.push_back(&op);
  };
  add(root);
  if (!isFunction(root)) return ops;
  for (const ir::Block* block : root.regions.front().blocks) ir::walk(*block, add);
  return ops;
}

/// The attributes that `--attr` can set on the ops of a run. `cast` stands for the cast of every
/// op, and `cast#2` for that of the second op that has one.
class OpenAttributes {
 public:
  OpenAttributes(Machine& machine, const ir::Op& root, ArrayRef<const ir::Op*> ops) {
    for (const ir::Op* op : ops) {
      for (const op::Attribute& attribute : machine.modelOf(*op).definition->attributes) {
        if (op != &root && attribute.kind != op::Attribute::Kind::Function) continue;
        std::vector<const ir::Op*>& owners = owners_[attribute.name];
        if (owners.empty()) names_.emplace_back(attribute.name);
        owners.push_back(op);
      }
    }
  }

  ArrayRef<StringRef> names() const { return names_; }

  /// The shortest name that means this op's attribute alone; empty if that cannot be set.
  std::string nameOn(const ir::Op& op, StringRef attribute) const {
    const ArrayRef<const ir::Op*> owners = ownersOf(attribute);
    const auto* found = llvm::partition_point(
        owners, [&](const ir::Op* owner) { return owner->range.begin < op.range.begin; });
    if (found == owners.end() || *found != &op) return "";
    if (owners.size() == 1) return attribute.str();
    return formatted("{0}#{1}", attribute, found - owners.begin() + 1);
  }

  /// The request's settings without those that are for other ops alone, and without the numbers.
  std::vector<std::string> settingsFor(const ir::Op* op, const Request& request) const {
    std::vector<std::string> settings;
    for (const StringRef setting : request.attributes) {
      const auto [name, numberText] = setting.split('=').first.trim().split('#');
      const ArrayRef<const ir::Op*> owners = ownersOf(name);
      size_t number = 0;
      if (numberText.getAsInteger(10, number) || owners.empty()) {
        settings.push_back(setting.str());
      } else if (number == 0 || number > owners.size()) {
        refuseRequest(formatted("there is no {0}#{1}: {2} that attribute", name, number,
                                counted(owners.size(), "op has", "ops have")));
      } else if (owners[number - 1] == op) {
        settings.push_back(formatted("{0}={1}", name, setting.split('=').second));
      }
    }
    return settings;
  }

 private:
  ArrayRef<const ir::Op*> ownersOf(StringRef attribute) const {
    const auto found = owners_.find(attribute);
    return found == owners_.end() ? ArrayRef<const ir::Op*>() : ArrayRef(found->second);
  }

  std::vector<StringRef> names_;
  llvm::StringMap<std::vector<const ir::Op*>> owners_;  ///< In the order of the text.
};

}  // namespace

void applyAttributes(ArrayRef<std::string> settings, ArrayRef<StringRef> names,
                     op::Arguments& arguments) {
  for (const StringRef setting : settings) {
    const StringRef name = setting.split('=').first.trim();
    const StringRef text = setting.split('=').second.trim();
    if (text.empty()) {
      refuseRequest(formatted("--attr takes NAME=VALUE, not '{0}'", printable(setting)));
    }
    if (!llvm::is_contained(names, name)) {
      const std::string known = names.empty() ? "none" : quotedList(names, "and");
      refuseRequest(nearMatch(name, names)
                        ? unknownName("attribute", name, names)
                        : formatted("unknown attribute '{0}'; there {1} {2}", printable(name),
                                    names.size() > 1 ? "are" : "is", known));
    }
    if (name == "indexing_maps") {
      arguments.indexingMaps = parseMaps(text);
      continue;
    }
    llvm::erase_if(arguments.attributes,
                   [&](const op::AttributeValue& old) { return old.name == name; });
    arguments.attributes.push_back(parseValue(name, text));
  }
}

void expandSplats(const op::StructuredOp& definition, op::Arguments& arguments) {
  for (op::AttributeValue& value : arguments.attributes) {
    const op::Attribute* attribute = definition.findAttribute(value.name);
    if (attribute == nullptr || attribute->symbols.empty() || value.indices.size() != 1) continue;
    const int64_t splat = value.indices.front();
    value.indices.assign(attribute->symbols.size(), splat);
  }
}

std::vector<AttributeSetting> settingsOf(const op::StructuredOp& definition,
                                         const op::Instance& instance, Release release) {
  std::vector<AttributeSetting> settings;
  for (const auto [attribute, value] : llvm::zip(definition.attributes, instance.attributes)) {
    AttributeSetting& setting = settings.emplace_back(AttributeSetting{attribute.name, value.fn});
    if (attribute.kind == op::Attribute::Kind::Index) {
      setting.value = llvm::join(llvm::map_range(value.indices, llvm::itostr), ",");
      continue;
    }
    if (attribute.fnKind == FnKind::Other) {
      setting.choices = attribute.ownValues;
      continue;
    }
    // Values are spelled as in the newest release, whatever the op's own.
    for (const StringRef name : scalarFnNames(attribute.fnKind, release)) {
      setting.choices.push_back(findScalarFn(name)->name.str());
    }
    if (!definition.ownFunctions) continue;
    for (const op::OwnFunction& own : *definition.ownFunctions) {
      const bool isNew =
          own.kind == attribute.fnKind && !llvm::is_contained(setting.choices, own.name);
      if (isNew) setting.choices.push_back(own.name);
    }
  }
  return settings;
}

std::vector<StringRef> attributeNamesOf(const op::StructuredOp& definition) {
  std::vector<StringRef> names;
  for (const op::Attribute& attribute : definition.attributes) names.emplace_back(attribute.name);
  if (definition.takesOwnMaps()) names.emplace_back("indexing_maps");
  return names;
}

void configureOps(Machine& machine, const ir::Op& root) {
  const std::vector<const ir::Op*> ops = namedOpsOf(root);
  const OpenAttributes open(machine, root, ops);
  const Request& request = machine.context.request();
  op::Arguments unused;
  applyAttributes(open.settingsFor(nullptr, request), open.names(), unused);

  for (const ir::Op* op : ops) {
    auto& [definition, arguments] = machine.prepared(*op).model;
    if (definition->attributes.empty()) continue;
    applyAttributes(open.settingsFor(op, request), open.names(), arguments);
    expandSplats(*definition, arguments);
    const Result<op::Instance, op::Refusal> instance = op::instantiate(*definition, arguments);
    if (!instance) refuseRequest(formatted("{0}: {1}", op->name, instance.error().message));
    for (AttributeSetting& setting : settingsOf(*definition, *instance, arguments.release)) {
      setting.name = open.nameOn(*op, setting.name);
      setting.op = op->nameRange;
      if (!setting.name.empty()) machine.context.outcome().attributes.push_back(std::move(setting));
    }
  }
}

}  // namespace oplens::exec
