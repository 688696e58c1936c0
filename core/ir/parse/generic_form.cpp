// `"dialect.op"(operands)[successors] <{properties}> (regions) {attributes} : type`, and what it
// takes to give a known op in this form the same tree as in its custom form.
#include <algorithm>
#include <numeric>

#include "core/ir/parse/forms/forms.h"
#include "core/ir/parse/old_forms.h"
#include "core/ir/window_ops.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

class GenericOp {
 public:
  GenericOp(OpParser& parser, Draft& draft)
      : in_(parser.in),
        storage_(parser.storage),
        draft_(draft),
        op_(*draft.op),
        definition_(*op_.definition),
        operandCount_(draft.operandGroups().front().values.size()) {}

  void normalise() {
    if (hasRightCounts() && findSegments() && op_.kind != OpKind::None) sliceSuccessors();
    if (op_.isBroken || definition_.operandGroupCount < 2) draft_.segmentSizes.clear();
  }

 private:
  bool refuse(Range range, std::string message) {
    in_.report(FaultKind::OperandCount, range, std::move(message));
    op_.isBroken = true;
    return false;
  }

  bool holds(std::optional<std::string> wrong) { return !wrong || refuse(op_.nameRange, *wrong); }

  template <typename Parts>
  bool hasCount(StringRef noun, size_t count, const Parts& parts) {
    return holds(wrongCount(op_.name, noun, count, parts));
  }

  bool hasRightCounts() {
    // The call-style convolution and pooling of LLVM 13 have no region.
    const size_t hidden = isWindowOpName(op_.name) ? 0 : 1;
    return hasCount("operand", operandCount_, definition_.operands()) &&
           hasCount("result", draft_.results().types.size(), definition_.results()) &&
           (definition_.has(Trait::HiddenRegion)
                ? holds(wrongCount(op_.name, "region", draft_.regions.size(), hidden, hidden))
                : hasCount("region", draft_.regions.size(), definition_.regions)) &&
           hasCount("successor", draft_.branches.size(), definition_.successors);
  }

  /// Takes the attribute out of the op.
  std::optional<NamedAttr> takeSegmentAttribute() {
    NamedAttr* found = draft_.findAttribute("operandSegmentSizes");
    if (found != nullptr) {
      in_.note(SpellingKind::SegmentSizesName, found->nameRange,
               releasesWith(Feature::CamelCaseSegmentSizes));
    } else {
      found = draft_.findAttribute("operand_segment_sizes");
    }
    if (found == nullptr) return std::nullopt;
    const NamedAttr attribute = *found;
    draft_.attributes.erase(found);
    if (attribute.value.is(AttrKind::Dense)) {
      in_.note(SpellingKind::DenseSegmentSizes, attribute.nameRange.through(attribute.valueRange),
               releasesWithout(Feature::DenseArrays));
    }
    return attribute;
  }

  bool findSegments() {
    const ArrayRef<ValueGroup> groups = definition_.operands();
    if (definition_.has(Trait::FlatOperands)) return true;
    if (!definition_.needsSegmentSizes()) {
      draft_.segmentSizes = definition_.splitOperands(operandCount_).value_or(GroupSizes());
      return true;
    }
    const std::optional<NamedAttr> attribute = takeSegmentAttribute();
    std::optional<SmallVector<int64_t, 4>> sizes =
        attribute ? attribute->value.asIntegers() : impliedSegments(draft_);
    const Range range = attribute ? attribute->valueRange : op_.nameRange;
    if (!sizes) {
      return refuse(range, formatted("'{0}' needs 'operandSegmentSizes', the size of each of its "
                                     "{1} groups of operands",
                                     op_.name, groups.size()));
    }
    updateOldSegments(storage_, draft_, *sizes);
    const auto fits = [&](const ValueGroup& group, int64_t size) {
      const auto most = static_cast<int64_t>(isList(group.arity) ? operandCount_ : 1);
      return size >= (group.arity == Arity::One ? 1 : 0) && size <= most;
    };
    if (!std::ranges::equal(groups, *sizes, fits) ||
        std::accumulate(sizes->begin(), sizes->end(), int64_t{0}) !=
            static_cast<int64_t>(operandCount_)) {
      return refuse(range, formatted("{0} cannot be split like this into the {1} groups of '{2}'",
                                     counted(operandCount_, "operand"), groups.size(), op_.name));
    }
    draft_.segmentSizes.assign(sizes->begin(), sizes->end());
    return true;
  }

  void sliceSuccessors() {
    if (draft_.branches.empty()) return;
    SmallVector<int64_t, 4> sizes(draft_.segmentSizes.begin(), draft_.segmentSizes.end());
    size_t first = op_.kind == OpKind::CfBr ? 0 : 1;
    sizes.erase(sizes.begin(), sizes.begin() + first);
    if (op_.kind == OpKind::CfSwitch) {
      sizes.pop_back();
      if (const NamedAttr* cases = draft_.findAttribute("case_operand_segments")) {
        sizes.append(cases->value.asIntegers().value_or(SmallVector<int64_t, 4>()));
      }
    }
    for (auto [branch, size] : llvm::zip(draft_.branches, sizes)) {
      if (static_cast<size_t>(size) > operandCount_ - first) break;
      branch.first = first;
      branch.count = size;
      first += size;
    }
    if (first != operandCount_ || sizes.size() != draft_.branches.size()) {
      refuse(op_.nameRange, "'case_operand_segments' does not fit the cases and their operands");
    }
  }

  Cursor& in_;
  Storage& storage_;
  Draft& draft_;
  Op& op_;
  const OpDefinition& definition_;
  size_t operandCount_;
};

}  // namespace

void OpParser::genericForm(Draft& draft) {
  Op& op = *draft.op;
  Group& operands = draft.operandGroups().front();
  if (op.name.empty()) in.fail(op.nameRange, "the name of an op cannot be empty");
  in.list(Tok::LParen, Tok::RParen, [&] { value(operands); });
  if (in.at(Tok::LSquare)) {
    in.list(Tok::LSquare, Tok::RSquare, [&] { successor(draft); });
    if (draft.branches.empty()) in.fail(in.previous().range, "expected a block such as '^bb1'");
  }
  properties(draft);
  if (in.at(Tok::LParen)) in.list(Tok::LParen, Tok::RParen, [&] { region(draft); });
  optionalAttributes(draft);
  in.expect(Tok::Colon);
  terms.functionType(operands.types, draft.results().types);
  if (!op.isCertain() || in.isHalted()) return;
  if (op.kind != OpKind::None) updateOldAttributes(*this, draft);
  GenericOp(*this, draft).normalise();
}

}  // namespace oplens::ir
