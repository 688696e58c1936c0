// Reads a long run of functions on several cores. A function sees nothing around it but aliases, so
// each stretch gets a parser of its own. Where a stretch starts is only a guess from the layout,
// and it is kept only if the stretch before ended there and neither drew a fault. All else is read
// again in order, so the result is that of one parser.
#include <memory>
#include <mutex>

#include "core/ir/parse/dominance.h"
#include "core/ir/parse/op_parser.h"
#include "core/source/parallel.h"
#include "core/source/text.h"

namespace oplens::ir {

struct OpParser::Stretch {
  Range range;  ///< The functions that start in it are its own.
  Unit unit;
  Aliases aliases;
  std::vector<Op*> functions;
  ReadOps read;
  ReleaseSet fits;
  size_t spentNodes = 0;
  bool isUsable = false;
};

void OpParser::readStretch(Stretch& stretch, Block& block, FileState& file) const {
  stretch.unit.range = {stretch.range.begin, in.unit().range.end};
  std::vector<Range> comments;
  Cursor cursor(in.text(), stretch.unit, comments);
  cursor.enclosingOp = in.enclosingOp;
  file.tables.spareNodes = stretch.range.size();
  for (const AliasDef& alias : in.unit().aliases) {
    file.tables.aliases.define(
        cursor, {.nameRange = alias.nameRange, .attribute = alias.attribute, .type = alias.type});
  }

  OpParser parser(cursor, file);
  file.opNames.startUnit();
  file.opNames.narrowUnitTo(file_.opNames.unitFits());
  file.names.startUnit(cursor);
  while (cursor.atWord(kFunction) && cursor.here() < stretch.range.end && cursor.faults.empty()) {
    stretch.functions.push_back(parser.parseOp(block));
  }
  file.names.finishUnit();
  checkDominance(cursor, file.names.earlyUses(), parser.branchingRegions_);

  stretch.aliases = std::exchange(file.tables.aliases, {});
  stretch.read = std::move(parser.read_);
  stretch.fits = file.opNames.unitFits();
  stretch.spentNodes = stretch.range.size() - file.tables.spareNodes;
  // A resource's blob comes at the end of the text, and only the unit's own parser gets there.
  stretch.isUsable = cursor.faults.empty() && !stretch.unit.hasSyntaxErrors &&
                     file.tables.blobs.empty() && !stretch.functions.empty();
}

void OpParser::adopt(Stretch& stretch) {
  Unit& unit = in.unit();
  llvm::append_range(unit.symbols, stretch.unit.symbols);
  llvm::append_range(unit.spellings, stretch.unit.spellings);
  for (auto [alias, copy] : llvm::zip_equal(unit.aliases, stretch.unit.aliases)) {
    llvm::append_range(alias.mentions, copy.mentions);
  }
  file_.tables.aliases.adoptWaitingMentions(stretch.aliases);
  llvm::append_range(openOps_, stretch.functions);
  llvm::append_range(read_.ops, stretch.read.ops);
  read_.fitting &= stretch.read.fitting;
  file_.opNames.narrowUnitTo(stretch.fits);
  file_.tables.spareNodes -= stretch.spentNodes;
  in.takeThrough(stretch.functions.back()->range.end);
}

bool OpParser::readFunctionsInParallel(Block& block) {
  const bool seesOnlyAliases =
      (in.enclosingOp == nullptr || in.enclosingOp->kind == OpKind::Module) && depth_ <= 1 &&
      !file_.names.hasValues();
  if (!seesOnlyAliases || std::exchange(hasTriedInParallel_, true)) return false;
  const std::vector<Range> shares = sharesOf({in.here(), in.unit().range.end});
  if (shares.size() < 2) return false;

  const std::string opener = "\n" + indentAt(in.text(), in.here()).str() + kFunction.str() + " ";
  std::vector<Stretch> stretches(shares.size());
  Offset begin = in.here();
  for (auto [stretch, share] : llvm::zip_equal(stretches, shares)) {
    if (begin > share.end) continue;  // A long function has taken up all of this share.
    const size_t next = in.text().take_front(shares.back().end).find(opener, share.end);
    const Offset end =
        next == StringRef::npos ? shares.back().end : next + opener.size() - kFunction.size() - 1;
    stretch.range = {std::exchange(begin, end), end};
  }
  std::erase_if(stretches, [](const Stretch& stretch) { return stretch.range.empty(); });
  if (stretches.size() < 2) return false;

  Jobs jobs(stretches.size());
  std::mutex adopting;
  onThreads(stretches.size(), [&] {
    auto own = std::make_unique<Storage>(storage.sharedTypes);
    FileState file(in.text(), *own, file_.options);
    while (const std::optional<size_t> job = jobs.take()) {
      readStretch(stretches[*job], block, file);
      if (!stretches[*job].isUsable) jobs.dropTheRest();
    }
    const std::scoped_lock lock(adopting);
    storage.adopted.push_back(std::move(own));
  });

  const Offset start = in.here();
  for (Stretch& stretch : stretches) {
    const bool isAffordable = stretch.spentNodes <= file_.tables.spareNodes;
    if (!stretch.isUsable || !isAffordable || stretch.range.begin != in.here()) break;
    adopt(stretch);
  }
  return in.here() != start;
}

}  // namespace oplens::ir
