#include "core/exec/interpreter/file_facts.h"

#include <optional>
#include <utility>

#include "core/exec/stop.h"
#include "core/ir/verify/verify.h"
#include "core/source/text.h"

namespace oplens::exec {

ArrayRef<ir::Fault> FileFacts::errorsIn(const ir::Unit& unit) {
  verifyOnce();
  const auto found = errors_.find(&unit);
  return found == errors_.end() ? ArrayRef<ir::Fault>() : ArrayRef(found->second);
}

Release FileFacts::releaseOf(const ir::Op& op) {
  verifyOnce();
  const auto found = olderReleases_.find(&op);
  return found == olderReleases_.end() ? op.release : found->second;
}

const ir::Op* FileFacts::symbolNamedBy(const ir::Op& op, StringRef attribute) {
  const std::scoped_lock lock(symbolsMutex_);
  const ArrayRef<StringRef> path = op.attr(attribute).asSymbolPath();
  const ir::Op* symbol = symbols_.lookUp(op, path);
  const ir::Unit& unit = file_.unitAt(op.range.begin);
  if (symbol == nullptr || unit.isExcerpt || unit.range.contains(symbol->range)) return symbol;
  if (const unsigned count = definitionCount(path.front()); count > 1) {
    cannotEvaluate(op.nameRange,
                   formatted("this use of '@{0}', which this unit lacks and {1} others define",
                             printable(path.front()), count));
  }
  return symbol;
}

void FileFacts::verifyOnce() {
  std::call_once(isVerified_, [&] {
    for (ir::Fault& fault : ir::verify(file_)) {
      if (ir::isTolerated(file_, fault)) {
        olderReleases_[fault.op] = fault.acceptedBy.newest();
      } else {
        // A missing token is reported just after the text that lacks it.
        const Offset place =
            fault.range.begin - (fault.range.empty() && fault.range.begin > 0 ? 1 : 0);
        errors_[&file_.unitAt(place)].push_back(std::move(fault));
      }
    }
  });
}

unsigned FileFacts::definitionCount(StringRef name) {
  if (definitionCounts_.empty()) {
    for (const ir::Unit& unit : file_.units()) {
      for (const ir::Op* op : unit.body->ops) {
        const std::optional<StringRef> defined = op->attr("sym_name").asString();
        if (!defined) continue;
        const bool isDeclaration =
            op->kind == ir::OpKind::Func && !op->isBroken && op->regions.front().blocks.empty();
        definitionCounts_[*defined] += isDeclaration ? 0 : 1;
      }
    }
  }
  return definitionCounts_.lookup(name);
}

}  // namespace oplens::exec
