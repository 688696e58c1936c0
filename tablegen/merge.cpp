#include "tablegen/merge.h"

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/Path.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/dialect/records.h"

namespace oplens::tablegen {
namespace {

/// `op my.scale` gives `op` and `my.scale`.
std::pair<StringRef, StringRef> headOf(const Definition& definition) {
  return StringRef(definition.text).split('\n').first.split(' ');
}

class Merger {
 public:
  explicit Merger(RecordFilter keeps) : keeps_(keeps) {}

  void add(const Unit& unit, const Reading& reading) {
    std::set<StringRef> dialects;
    for (const Definition& definition : reading.definitions) {
      const auto [kind, name] = headOf(definition);
      Entry entry{&definition, {}, definition.isUncertain};
      if (kind != "constraint" && kind != "enum") {
        entry.place = unit.placeOf(definition.nameRange.begin);
        if (!keeps_(kind, ir::dialectOf(name), *entry.place.file)) continue;
        dialects.insert(ir::dialectOf(name));
        if (kind == "op") dialectsWithOpsIn_[entry.place.file].insert(ir::dialectOf(name));
      }
      add(entry);
    }
    addTroubles(unit, reading, dialects);
  }

  Learned finish() {
    Learned learned;
    for (const Entry& entry : llvm::make_second_range(entries_)) {
      const auto [kind, name] = headOf(*entry.definition);
      if (kind == "dialect") learned.dialects.push_back(name.str());
      const bool isPartial = kind == "dialect" && mayLackOps(name, *entry.place.file);
      learned.catalog += isPartial ? "dialect " + name.str() + "\n" : entry.definition->text;
      if (kind != "dialect" && entry.place.file != nullptr) learned.catalog += provenanceOf(entry);
      learned.catalog += '\n';
    }
    for (const auto& [place, notice] : notices_) {
      const LineIndex lines(place.file->text);
      learned.notices.emplace_back(notice).position =
          lines.positionOf(place.offset, ColumnUnit::Character);
    }
    llvm::sort(learned.notices, [](const Notice& a, const Notice& b) {
      return std::tie(a.path, a.position) < std::tie(b.path, b.position);
    });
    return learned;
  }

 private:
  struct Entry {
    const Definition* definition;
    Place place;
    bool isUncertain;
    bool isContested = false;  ///< Another file gives this name another definition.
  };
  struct Loss {
    const SourceFile* file;
    std::set<StringRef> dialectsOfUnit;
  };

  void add(const Entry& entry) {
    const auto [found, isNew] =
        entries_.insert({StringRef(entry.definition->text).split('\n').first, entry});
    Entry& known = found->second;
    if (isNew) return;
    // A unit that includes more can resolve more of the C++ classes that a record names.
    const auto worth = [](const Entry& each) {
      return std::pair(!each.isUncertain, each.definition->text.size());
    };
    if (entry.place != known.place) {
      known.isContested |= entry.definition->text != known.definition->text;
    } else if (worth(entry) > worth(known)) {
      known = {entry.definition, entry.place, entry.isUncertain, known.isContested};
    }
  }

  /// A missing name or file may be met first at another place in each unit, and is told once.
  Notice& notice(Place place, const std::string& message, bool isAboutAName) {
    if (isAboutAName) place = placesOf_.try_emplace(message, place).first->second;
    return notices_.try_emplace(place, Notice{place.file->path, {}, message}).first->second;
  }

  void addTroubles(const Unit& unit, const Reading& reading, const std::set<StringRef>& dialects) {
    Notice* missingInclude = nullptr;
    for (const Unit::Gap& gap : unit.gaps) {
      Notice& said = notice(gap.place, gap.message, gap.isMissingFile);
      if (missingInclude == nullptr && gap.isMissingFile) missingInclude = &said;
      if (!gap.mayHideOps || dialects.empty()) continue;
      said.isLoss = true;
      losses_.push_back({gap.place.file, dialects});
    }
    // A loss is laid to the last message before it.
    std::map<Offset, Notice*> causes;
    for (const Trouble& trouble : reading.troubles) {
      if (trouble.message.empty()) continue;
      causes[trouble.offset] =
          trouble.isUnknownName && missingInclude != nullptr
              ? missingInclude
              : &notice(unit.placeOf(trouble.offset), trouble.message, trouble.isUnknownName);
    }
    for (const Trouble& trouble : reading.troubles) {
      if (!trouble.isLoss) continue;
      losses_.push_back({unit.placeOf(trouble.offset).file, dialects});
      const auto after = causes.upper_bound(trouble.offset);
      if (after != causes.begin()) std::prev(after)->second->isLoss = true;
    }
  }

  bool mayLackOps(StringRef dialect, const SourceFile& definer) const {
    const auto suffers = [&](const Loss& loss) {
      const auto near = dialectsWithOpsIn_.find(loss.file);
      if (near != dialectsWithOpsIn_.end()) return near->second.contains(dialect);
      using llvm::sys::path::parent_path;
      return loss.dialectsOfUnit.contains(dialect) ||
             parent_path(loss.file->path) == parent_path(definer.path);
    };
    const auto hasOps = [&](const auto& file) { return file.second.contains(dialect); };
    return !definer.isListed || llvm::none_of(dialectsWithOpsIn_, hasOps) ||
           llvm::any_of(losses_, suffers);
  }

  /// The fields that depend on more than the unit's text. A later field replaces an earlier one.
  static std::string provenanceOf(const Entry& entry) {
    std::string fields;
    if (const auto [file, offset] = entry.place; !file->isGenerated) {
      fields = formatted("source {0}, {1}, {2}\n", ir::notation::quoted(file->path), offset,
                         offset + entry.definition->nameRange.size());
    }
    if (!entry.isUncertain && !entry.isContested) return fields;
    const auto traits = ir::valueOf(ir::notation::fieldsOf(entry.definition->text), "traits");
    return fields + "traits " + (traits ? traits->trim().str() + ", " : "") + "Uncertain\n";
  }

  RecordFilter keeps_;
  llvm::MapVector<StringRef, Entry> entries_;  ///< By their first lines.
  std::map<const SourceFile*, std::set<StringRef>> dialectsWithOpsIn_;
  std::vector<Loss> losses_;
  std::map<Place, Notice> notices_;
  std::map<std::string, Place> placesOf_;
};

}  // namespace

Learned merge(ArrayRef<Unit> units, ArrayRef<Reading> readings, RecordFilter keeps) {
  Merger merger(keeps);
  for (const auto& [unit, reading] : llvm::zip_equal(units, readings)) merger.add(unit, reading);
  return merger.finish();
}

}  // namespace oplens::tablegen
