#include "core/rewrite/migrate_spec.h"

#include <optional>
#include <utility>

#include <llvm/ADT/DenseMap.h>

#include "core/source/text.h"
#include "core/spec/compare.h"
#include "core/spec/lower.h"
#include "core/spec/write/arrange.h"
#include "core/spec/write/redraft.h"
#include "core/spec/write/upgrade.h"

namespace oplens::rewrite {
namespace {

using spec::Draft;
using spec::Field;
using spec::Generation;
using spec::Place;

/// The newest generation that the release reads.
Generation generationOf(Release release) {
  return *llvm::find_if(llvm::reverse(spec::kGenerations), [&](Generation generation) {
    return spec::Schema(generation, release).release() == release;
  });
}

/// Respells the draft of one document, entry by entry, so that comments stay where they are.
class Respeller {
 public:
  Respeller(const spec::Definition& definition, const spec::Schema& to, std::vector<Note>& warnings)
      : from_(*definition.schema), to_(to), warnings_(warnings) {
    for (const spec::Arg& arg : *definition.args) args_[arg.node] = &arg;
    definition.forEachExpression([&](const spec::Expression& expression) {
      if (expression.kind == spec::Expression::Kind::Apply) {
        functions_[expression.operands.node->parent] = &expression;
      }
    });
  }

  void respell(Draft& mapping, Place from, Place to) {
    if (!mapping.tag.empty() && mapping.tag == from_.tag(from)) mapping.tag = to_.tag(to);
    for (Draft& entry : mapping.children) {
      const spec::Key& old = *from_.findKey(from, entry.key);
      const spec::Key* now = successorOf(old, to);
      if (!now) continue;
      entry.key = now->spelling.str();
      if (old.field == Field::FnName || old.field == Field::DefaultFn) {
        entry.text = spec::functionNameIn(to_, entry.text, from_).str();
      }
      if (old.type != spec::ValueType::Mapping) continue;
      for (Draft& inner : old.isList ? MutableArrayRef(entry.children) : MutableArrayRef(entry)) {
        respell(inner, old.inner, now->inner);
      }
    }
    if (const spec::Arg* arg = args_.lookup(mapping.source)) completeArg(mapping, *arg);
    if (const spec::Expression* function = functions_.lookup(mapping.source)) {
      completeFunction(mapping, *function, to);
    }
  }

 private:
  const spec::Key* successorOf(const spec::Key& old, Place place) const {
    if (old.field == Field::Extra) return nullptr;
    if (old.field != Field::Apply) return to_.findKey(place, old.field);
    const spec::Key* sameForm = to_.formKey(old.inner);
    return sameForm ? sameForm : to_.formKey(Place::Function);
  }

  Draft* find(Draft& mapping, Place place, Field field) const {
    const spec::Key* key = to_.findKey(place, field);
    const auto found = llvm::find_if(
        mapping.children, [&](const Draft& entry) { return key && entry.key == key->spelling; });
    return found == mapping.children.end() ? nullptr : &*found;
  }

  /// True if the new generation has the key and the mapping lacked it.
  bool supply(Draft& mapping, Place place, Field field, Draft value) const {
    const spec::Key* key = to_.findKey(place, field);
    if (!key || find(mapping, place, field)) return false;
    mapping.add(key->spelling, std::move(value));
    return true;
  }

  void completeArg(Draft& mapping, const spec::Arg& arg) {
    const spec::Role& role = *to_.findRole(arg.role->kind, arg.role->fnKind);
    Draft& roleEntry = *find(mapping, Place::Arg, Field::Role);
    roleEntry.text = role.spelling.str();
    if (!arg.is(spec::ArgKind::IndexAttribute)) return;
    if (Draft* type = find(mapping, Place::Arg, Field::TypeVar);
        type && !to_.uses(role, Field::TypeVar)) {
      for (const auto* comments : {&type->above, &type->below}) {
        llvm::append_range(roleEntry.below, *comments);
      }
      if (!type->beside.empty()) roleEntry.below.push_back(type->beside);
      mapping.children.erase(mapping.children.begin() + (type - mapping.children.data()));
    }
    Draft defaults = Draft::sequence();
    for (const int64_t value : spec::neutralIndices(arg.indexMap->results.size())) {
      defaults.children.push_back(Draft::literal(std::to_string(value)));
    }
    if (supply(mapping, Place::Arg, Field::DefaultIndices, std::move(defaults))) {
      warnings_.push_back(spec::neutralIndicesNote(arg));
    }
  }

  void completeFunction(Draft& mapping, const spec::Expression& function, Place place) const {
    supply(mapping, place, Field::FnKind, Draft::string(function.fnKind->name));
    if (function.attributes.empty()) {
      supply(mapping, place, Field::FnName, Draft::string(to_.signedCast()));
    }
  }

  const spec::Schema& from_;
  const spec::Schema& to_;
  std::vector<Note>& warnings_;
  llvm::DenseMap<const yaml::Node*, const spec::Arg*> args_;
  llvm::DenseMap<const yaml::Node*, const spec::Expression*> functions_;
};

class Migration {
 public:
  Migration(StringRef text, const FileSettings& settings, Release to)
      : text_(text), settings_(settings), schema_(generationOf(to), to, settings.fork) {
    settings_.language = Language::Yaml;
    settings_.target = to;
  }

  Rewritten run() && {
    const spec::File file = spec::File::read(text_, settings_);
    auto documents = spec::redraft(file);
    if (!documents) {
      return {.text = text_.str(),
              .leftovers = {{documents.error().range, documents.error().message}}};
    }
    for (spec::DocumentDraft& document : *documents) {
      if (document.definition) migrate(document);
    }
    result_.text = applyEdits(text_, std::move(edits_));
    return std::move(result_);
  }

 private:
  void leave(Range range, std::string reason) {
    result_.leftovers.push_back({range, std::move(reason)});
  }

  void migrate(spec::DocumentDraft& document) {
    const spec::Definition& definition = *document.definition;
    const Generation generation = definition.schema->generation();
    if (generation > schema_.generation()) {
      leave(definition.name.range,
            "this op is in a later format than that of " + schema_.describe());
      return;
    }
    if (generation == schema_.generation()) {
      reportRefusedNames(definition, definition);
      return;
    }
    const auto old = spec::lower(definition);
    const auto isUnknownKey = [](const spec::Fault& fault) {
      return fault.kind == spec::FaultKind::UnknownKey;
    };
    if (const auto key = llvm::find_if(definition.faults, isUnknownKey);
        !old || key != definition.faults.end()) {
      leave(old ? key->range : old.error().range, "this op stays as it is until this is mended: " +
                                                      (old ? key->message : old.error().message));
      return;
    }
    std::vector<Note> warnings;
    if (definition.iterators->empty() && !definition.schema->hasRankPolymorphism() &&
        schema_.hasRankPolymorphism()) {
      warnings.push_back(spec::anyRankNote(definition));
    }
    Respeller(definition, schema_, warnings)
        .respell(document.root, Place::Document, Place::Document);
    spec::arrange(document.root, schema_);
    const std::string rewritten = spec::writeDocument(document.root);
    if (!verify(definition, **old, rewritten)) return;
    edits_.push_back(Edit::replace(document.extent, withLineBreaks(rewritten, lineBreakOf(text_))));
    llvm::append_range(result_.warnings, warnings);
  }

  /// Reads the new document back, and compares its op with the old one.
  bool verify(const spec::Definition& definition, const op::StructuredOp& old,
              StringRef rewritten) {
    const spec::File file = spec::File::read(rewritten, settings_);
    const auto now = spec::lower(file.definitions().front());
    if (now && spec::compare(old, **now).empty() && !spec::differInWording(old, **now)) {
      reportRefusedNames(definition, file.definitions().front());
      return true;
    }
    leave(definition.name.range,
          formatted("this op has no exact form for {0}{1}", schema_.describe(),
                    now ? "" : ": " + now.error().message));
    return false;
  }

  /// An attribute's name is also in every use of the op, so renaming it is left to the author.
  void reportRefusedNames(const spec::Definition& old, const spec::Definition& now) {
    for (const spec::Fault& fault : now.faults) {
      if (fault.kind != spec::FaultKind::InvalidName) continue;
      leave(&old == &now ? fault.range : old.name.range, fault.message);
    }
  }

  StringRef text_;
  FileSettings settings_;
  spec::Schema schema_;
  std::vector<Edit> edits_;
  Rewritten result_;
};

}  // namespace

Rewritten migrateSpec(StringRef text, const FileSettings& settings, Release to) {
  return Migration(text, settings, to).run();
}

}  // namespace oplens::rewrite
