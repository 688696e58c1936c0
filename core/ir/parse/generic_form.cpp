// `"dialect.op"(operands)[successors] <{properties}> (regions) {attributes} : type`, and what it
// takes to give a known op in this form the same tree as in its custom form.
#include <algorithm>
#include <numeric>

#include <llvm/Support/CheckedArithmetic.h>

#include "core/ir/parse/forms/forms.h"
#include "core/ir/parse/op_parser.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

using enum Release;

bool hasHiddenRegion(OpKind kind) {
  using enum OpKind;
  return llvm::is_contained(
      {LinalgNamed, LinalgContract, LinalgElementwise, LinalgTranspose, LinalgBroadcast}, kind);
}

class GenericOp {
 public:
  GenericOp(OpParser& parser, Draft& draft)
      : in_(parser.in),
        storage_(parser.storage),
        draft_(draft),
        op_(*draft.op),
        form_(*draft.form),
        operandCount_(draft.groups[0].values.size()) {}

  void normalise() {
    renameAttributes();
    convertOldValues();
    if (hasRightCounts() && findSegments()) sliceSuccessors();
    if (op_.isBroken || op_.kind == OpKind::Scalar || form_.operandGroups < 2) {
      draft_.segmentSizes.clear();
    }
  }

 private:
  bool refuse(Range range, std::string message) {
    in_.report(FaultKind::OperandCount, range, std::move(message));
    op_.isBroken = true;
    return false;
  }

  void renameAttributes() {
    for (NamedAttr& attribute : draft_.attributes) {
      if (op_.kind == OpKind::Func && attribute.name == "type" &&
          draft_.findAttribute("function_type") == nullptr) {
        in_.note(SpellingKind::FunctionTypeName, attribute.nameRange, ReleaseSet::until(Feb2022));
        attribute.name = "function_type";
      } else if (op_.kind == OpKind::AffineFor && attribute.name == "lower_bound") {
        attribute.name = "lowerBoundMap";
      } else if (op_.kind == OpKind::AffineFor && attribute.name == "upper_bound") {
        attribute.name = "upperBoundMap";
      }
    }
  }

  void convertOldValues() {
    for (NamedAttr& attribute : draft_.attributes) {
      if (attribute.name.starts_with("static_") && attribute.value.is(AttrKind::Array)) {
        convertOldMixedList(attribute);
      }
    }
    if (op_.name == "std.constant" && valueOf("value").is(AttrKind::SymbolRef)) {
      op_.kind = OpKind::FuncConstant;
      op_.fitting = ReleaseSet::until(Feb2022);
    }
    if (op_.kind == OpKind::AffineDelinearizeIndex && !valueOf("static_basis") &&
        operandCount_ > 0) {
      addList("static_basis", operandCount_ - 1, kDynamic);
    }
    if (NamedAttr* fmr = draft_.findAttribute("fmr");
        fmr != nullptr && op_.name.contains("winograd")) {
      forms::addWinogradSizes(storage_, draft_, fmr->value.asInteger().value_or(-1),
                              fmr->valueRange);
    }
    if (op_.kind == OpKind::CfSwitch) convertOldCaseOffsets();
  }

  /// Until LLVM 15 these were plain arrays, in which -1 marked a dynamic size.
  void convertOldMixedList(NamedAttr& attribute) {
    std::optional<SmallVector<int64_t, 4>> numbers = attribute.value.asIntegers();
    if (!numbers) return;
    if (attribute.name != "static_offsets" && attribute.name != "static_strides") {
      std::replace(numbers->begin(), numbers->end(), int64_t{-1}, kDynamic);
    }
    attribute.value = storage_.denseArray(*numbers);
  }

  /// LLVM 13 gave where the operands of each case start, and not how many there are.
  void convertOldCaseOffsets() {
    NamedAttr* offsets = draft_.findAttribute("case_operand_offsets");
    const std::optional<SmallVector<int64_t, 4>> segments =
        valueOf("operand_segment_sizes").asIntegers();
    std::optional<SmallVector<int64_t, 4>> sizes =
        offsets != nullptr ? offsets->value.asIntegers() : std::nullopt;
    if (!sizes || !segments || segments->empty()) return;
    int64_t end = segments->back();
    for (int64_t& size : llvm::reverse(*sizes)) {
      const int64_t start = size;
      size = llvm::checkedSub(end, start).value_or(-1);
      end = start;
    }
    offsets->name = "case_operand_segments";
    offsets->value = storage_.denseArray(*sizes, ScalarType::integer(32));
  }

  Attr valueOf(StringRef name) {
    const NamedAttr* attribute = draft_.findAttribute(name);
    return attribute != nullptr ? attribute->value : Attr();
  }

  void addList(StringRef name, size_t length, int64_t value) {
    draft_.add(name, storage_.denseArray(SmallVector<int64_t, 4>(length, value)), op_.nameRange);
  }

  bool hasCount(StringRef noun, size_t count, size_t least, size_t most) {
    if (least <= count && count <= most) return true;
    const StringRef bound = least == most ? "" : count < least ? "at least " : "at most ";
    return refuse(op_.nameRange, formatted("'{0}' has {1}{2}, not {3}", op_.name, bound,
                                           counted(count < least ? least : most, noun), count));
  }

  bool hasCount(StringRef noun, size_t count, ArrayRef<GroupInfo> groups) {
    const auto with = [&](Arity arity) -> size_t {
      return llvm::count_if(groups, [&](const GroupInfo& group) { return group.arity == arity; });
    };
    return hasCount(noun, count, with(Arity::One),
                    with(Arity::Many) > 0 ? SIZE_MAX : groups.size());
  }

  bool hasCount(StringRef noun, size_t count, int wanted) {
    if (wanted != Form::kAnyNumber) return hasCount(noun, count, wanted, wanted);
    return hasCount(noun, count, op_.kind == OpKind::ScfReduce ? 0 : 1, SIZE_MAX);
  }

  bool hasRightCounts() {
    // The call-style convolution and pooling of LLVM 13 have no region.
    const int hidden = forms::hasOnlyCallStyle(op_.name) ? 0 : 1;
    return hasCount("operand", operandCount_, form_.operands()) &&
           hasCount("result", draft_.genericResults.size(), form_.results()) &&
           hasCount("region", draft_.regions.size(),
                    hasHiddenRegion(op_.kind) ? hidden : form_.regions) &&
           hasCount("successor", draft_.branches.size(), form_.successors);
  }

  /// Takes the attribute out of the op.
  std::optional<NamedAttr> takeSegmentAttribute() {
    NamedAttr* found = draft_.findAttribute("operandSegmentSizes");
    if (found != nullptr) {
      in_.note(SpellingKind::SegmentSizesName, found->nameRange, ReleaseSet::since(V17));
    } else {
      found = draft_.findAttribute("operand_segment_sizes");
    }
    if (found == nullptr) return std::nullopt;
    const NamedAttr attribute = *found;
    draft_.attributes.erase(found);
    if (attribute.value.is(AttrKind::Dense)) {
      in_.note(SpellingKind::DenseSegmentSizes, attribute.nameRange.through(attribute.valueRange),
               ReleaseSet::until(V15));
    }
    return attribute;
  }

  bool findSegments() {
    const ArrayRef<GroupInfo> groups = form_.operands();
    const auto isFixed = [](const GroupInfo& group) { return group.arity == Arity::One; };
    const size_t fixed = llvm::count_if(groups, isFixed);
    if (form_.isFlat) return true;
    if (groups.size() - fixed < 2) {
      for (const GroupInfo& group : groups) {
        draft_.segmentSizes.push_back(isFixed(group) ? 1 : operandCount_ - fixed);
      }
      return true;
    }
    const std::optional<NamedAttr> attribute = takeSegmentAttribute();
    std::optional<SmallVector<int64_t, 4>> sizes =
        attribute ? attribute->value.asIntegers() : impliedSegments();
    const Range range = attribute ? attribute->valueRange : op_.nameRange;
    if (!sizes) {
      return refuse(range, formatted("'{0}' needs 'operandSegmentSizes', the size of each of its "
                                     "{1} groups of operands",
                                     op_.name, groups.size()));
    }
    adaptOldSegments(*sizes);
    const auto fits = [&](const GroupInfo& group, int64_t size) {
      const auto most = static_cast<int64_t>(group.arity == Arity::Many ? operandCount_ : 1);
      return size >= (isFixed(group) ? 1 : 0) && size <= most;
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

  /// For the ops that have several open groups and, in some release, no attribute for them.
  std::optional<SmallVector<int64_t, 4>> impliedSegments() {
    const auto count = static_cast<int64_t>(operandCount_);
    const auto inputsOf = [&](StringRef name) -> int64_t {
      const AffineMap* map = valueOf(name).asAffineMap();
      return map != nullptr ? map->dimCount + map->symbolCount : 0;
    };
    switch (op_.kind) {
      case OpKind::LinalgNamed:
        if (!forms::hasCallStyle(op_.name)) return std::nullopt;
        op_.fitting &= forms::callStyleReleases(op_.name);
        [[fallthrough]];
      case OpKind::LinalgMap:
      case OpKind::LinalgTranspose:
      case OpKind::LinalgBroadcast:
        return {{count - 1, 1}};
      case OpKind::LinalgReduce:
        return {{count / 2, count / 2}};
      case OpKind::AffineFor: {
        const int64_t lower = inputsOf("lowerBoundMap");
        const int64_t upper = inputsOf("upperBoundMap");
        return {{lower, upper, count - lower - upper}};
      }
      case OpKind::ScfForall:
        return op_.info->successor.empty() ? std::nullopt
                                           : std::optional(SmallVector<int64_t, 4>{count, 0});
      default:
        return std::nullopt;
    }
  }

  /// Some ops have gained or lost a group.
  void adaptOldSegments(SmallVectorImpl<int64_t>& sizes) {
    if (op_.kind == OpKind::BufferizationAllocTensor && sizes.size() == 2) sizes.push_back(0);
    if (op_.kind == OpKind::TensorPad && sizes.size() == 4 && sizes.back() == 0) sizes.pop_back();
    if (op_.kind == OpKind::ScfForall && !op_.info->successor.empty() && sizes.size() == 2) {
      const size_t rank = std::min<size_t>(sizes[0], operandCount_);
      sizes.assign({0, sizes[0], 0, sizes[1]});
      addList("staticLowerBound", rank, 0);
      addList("staticUpperBound", rank, kDynamic);
      addList("staticStep", rank, 1);
    }
  }

  void sliceSuccessors() {
    if (draft_.branches.empty()) return;
    SmallVector<int64_t, 4> sizes(draft_.segmentSizes.begin(), draft_.segmentSizes.end());
    size_t first = op_.kind == OpKind::CfBr ? 0 : 1;
    sizes.erase(sizes.begin(), sizes.begin() + first);
    if (op_.kind == OpKind::CfSwitch) {
      sizes.pop_back();
      sizes.append(
          valueOf("case_operand_segments").asIntegers().value_or(SmallVector<int64_t, 4>()));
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
  const Form& form_;
  size_t operandCount_;
};

}  // namespace

void OpParser::genericForm(Draft& draft) {
  Op& op = *draft.op;
  Group& operands = draft.groups[0];
  if (op.name.empty()) in.fail(op.nameRange, "the name of an op cannot be empty");
  in.list(Tok::LParen, Tok::RParen, [&] { value(operands); });
  if (in.at(Tok::LSquare)) {
    in.list(Tok::LSquare, Tok::RSquare, [&] {
      if (in.at(Tok::BlockId)) return draft.branches.push_back({in.bump()});
      in.expected("a block such as '^bb1'");
    });
    if (draft.branches.empty()) in.fail(in.previous().range, "expected a block such as '^bb1'");
  }
  properties(draft);
  if (in.at(Tok::LParen)) in.list(Tok::LParen, Tok::RParen, [&] { region(draft); });
  optionalAttributes(draft);
  in.expect(Tok::Colon);
  terms.functionType(operands.types, draft.genericResults);
  if (op.kind != OpKind::Unknown && !in.isHalted()) GenericOp(*this, draft).normalise();
}

}  // namespace oplens::ir
