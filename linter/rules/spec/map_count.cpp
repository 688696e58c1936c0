#include "core/source/text.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

void addFix(const SpecContext& context, const spec::Definition& op, Diagnostic& reported) {
  const auto isEmpty = [](const spec::Written<AffineMap>& map) { return map.value == AffineMap(); };
  const ArrayRef<spec::Written<AffineMap>> maps = *op.indexingMaps;
  if (!op.isRankPolymorphic() || !llvm::all_of(maps, isEmpty)) return;
  const size_t wanted = op.operands().size();
  if (maps.size() < wanted) {
    reported.fix(Safety::Safe, formatted("Add {0}", counted(wanted - maps.size(), "empty map")),
                 context.editor().addItems(*op.indexingMaps.node, AffineMap().attributeText(),
                                           wanted - maps.size()));
  } else {
    reported.fix(Safety::Safe, formatted("Drop {0}", counted(maps.size() - wanted, "empty map")),
                 context.editor().remove(*maps[wanted].node, *maps.back().node));
  }
}

void checkMapCount(const SpecContext& context, Reporter& out) {
  reportFaults(spec::FaultKind::MapCount, context, out,
               [&](const spec::Definition& op, const spec::Fault&, Diagnostic& reported) {
                 addFix(context, op, reported);
               });
}

constexpr Changed kWithMapCount(kWidenExample, "['affine_map<() -> ()>', ", "[");

}  // namespace

extern const Rule kMapCount{
    .name = "map-count",
    .summary = "The op does not have one indexing map for each tensor and scalar.",
    .why =
        "The op builds, and then MLIR's verifier refuses every use of it. Only an op with no loops "
        "gets away with it, since its maps go unread.",
    .fix = "In an op with no loops, adds or drops `affine_map<() -> ()>`.",
    .bad = kWithMapCount.text(),
    .good = kWidenExample,
    .checkSpec = checkMapCount,
};

}  // namespace oplens::linter
