#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "tests/core/exec/vector/cases.h"

namespace oplens::exec::test {
namespace {

/// Of any element type that is only moved.
Operand anyVector(CaseWriter& out, unsigned leastRank, unsigned mostRank) {
  const std::string element =
      out.between(0, 4) == 0 ? out.oneOf({"i1", "index", "bf16"}) : out.elementType();
  return out.vector(out.shape(leastRank, mostRank), element);
}

/// A position in the vector, and the type of what is there.
std::pair<std::string, Operand> anyPosition(CaseWriter& out, const Operand& vector) {
  const int64_t depth = out.between(vector.shape.empty() ? 0 : 1, std::ssize(vector.shape));
  std::vector<std::string> position;
  for (int64_t dim = 0; dim < depth; ++dim) {
    const int64_t at = out.between(0, vector.shape[dim] - 1);
    // LLVM can only pick a lane of the last dim at run time.
    const bool isDynamic = dim + 1 == std::ssize(vector.shape) && out.flip();
    position.push_back(isDynamic ? out.index(at) : llvm::itostr(at));
  }
  const Indices rest(ArrayRef(vector.shape).drop_front(depth));
  return {"[" + llvm::join(position, ", ") + "]",
          {"", rest, vector.element, rest.empty() ? "" : "vector"}};
}

void extractCase(CaseWriter& out) {
  const Operand source = anyVector(out, 0, 3);
  const auto [position, part] = anyPosition(out, source);
  out.show(out.define(
      part, formatted("vector.extract {0}{1} : $ from {2}", source.name, position, source.type())));
}

void insertCase(CaseWriter& out) {
  const Operand target = out.vector(out.shape(0, 3), out.elementType());
  const auto [position, part] = anyPosition(out, target);
  const Operand value =
      part.kind.empty() ? out.scalar(part.element) : out.vector(part.shape, part.element);
  out.show(out.define(target, formatted("vector.insert {0}, {1}{2} : {3} into $", value.name,
                                        target.name, position, value.type())));
  out.show(target);
}

void extractSliceCase(CaseWriter& out) {
  const Operand source = anyVector(out, 1, 3);
  Operand part = source;
  Indices offsets(out.between(1, std::ssize(source.shape)));
  for (const auto [offset, size] : llvm::zip(offsets, part.shape)) {
    offset = out.between(0, size - 1);
    size = out.between(1, size - offset);
  }
  out.show(out.define(part, formatted("vector.extract_strided_slice {0} {{offsets = {1}, sizes = "
                                      "{2}, strides = {3}} : {4} to $",
                                      source.name, indexText(offsets),
                                      indexText(ArrayRef(part.shape).take_front(offsets.size())),
                                      indexText(Indices(offsets.size(), 1)), source.type())));
}

void insertSliceCase(CaseWriter& out) {
  const Operand target = anyVector(out, 1, 3);
  const int64_t skipped = out.between(0, std::ssize(target.shape) - 1);
  Indices offsets;
  Indices sizes;
  for (const int64_t size : target.shape) {
    offsets.push_back(out.between(0, size - 1));
    if (std::ssize(offsets) > skipped) sizes.push_back(out.between(1, size - offsets.back()));
  }
  const Operand part = out.vector(sizes, target.element);
  out.show(out.define(
      target,
      formatted("vector.insert_strided_slice {0}, {1} {{offsets = {2}, strides = {3}} : {4} into $",
                part.name, target.name, indexText(offsets), indexText(Indices(sizes.size(), 1)),
                part.type())));
}

void broadcastCase(CaseWriter& out) {
  const Operand result{"", out.shape(0, 3), out.elementType()};
  Indices shape(ArrayRef(result.shape).take_back(out.between(0, 3)));
  for (int64_t& size : shape) size = out.flip() ? size : 1;
  const Operand source =
      shape.empty() && out.flip() ? out.scalar(result.element) : out.vector(shape, result.element);
  out.show(
      out.define(result, formatted("vector.broadcast {0} : {1} to $", source.name, source.type())));
}

void shapeCastCase(CaseWriter& out) {
  const Operand source = anyVector(out, 0, 3);
  Indices shape = pickedFrom(source.shape, out.permutation(source.shape.size()));
  if (out.flip()) shape = {laneCount(shape)};
  out.show(out.define({"", shape, source.element},
                      formatted("vector.shape_cast {0} : {1} to $", source.name, source.type())));
}

void transposeCase(CaseWriter& out) {
  const Operand source = anyVector(out, 2, 3);
  const Indices order = out.permutation(source.shape.size());
  out.show(out.define({"", pickedFrom(source.shape, order), source.element},
                      formatted("vector.transpose {0}, {1} : {2} to $", source.name,
                                indexText(order), source.type())));
}

void shuffleCase(CaseWriter& out) {
  const Operand first = anyVector(out, 0, 2);
  Indices shape = first.shape;
  if (!shape.empty()) shape.front() = out.between(1, 4);
  const Operand second = out.vector(shape, first.element);
  const int64_t rows = shape.empty() ? 2 : first.shape.front() + shape.front();
  Indices picks(out.between(1, 5));
  for (int64_t& pick : picks) pick = out.between(0, rows - 1);
  shape.resize(std::max<size_t>(shape.size(), 1));
  shape.front() = std::ssize(picks);
  out.show(out.define({"", shape, first.element},
                      formatted("vector.shuffle {0}, {1} {2} : {3}, {4}", first.name, second.name,
                                indexText(picks), first.type(), second.type())));
}

void interleaveCase(CaseWriter& out) {
  const Operand lhs = anyVector(out, 0, 2);
  const Operand rhs = out.vector(lhs.shape, lhs.element);
  Operand result = lhs;
  if (result.shape.empty()) result.shape = {1};
  result.shape.back() *= 2;
  out.show(out.define(
      result, formatted("vector.interleave {0}, {1} : {2} -> $", lhs.name, rhs.name, lhs.type())));
}

void deinterleaveCase(CaseWriter& out) {
  Operand half{"%odd", out.shape(1, 2), out.elementType()};
  Indices shape = half.shape;
  shape.back() *= 2;
  const Operand source = out.vector(shape, half.element);
  out.line(formatted("%even, %odd = vector.deinterleave {0} : {1} -> {2}", source.name,
                     source.type(), half.type()));
  out.show(half);
  half.name = "%even";
  out.show(half);
}

void elementsCase(CaseWriter& out) {
  const Operand source = anyVector(out, 1, 2);
  const int64_t count = laneCount(source.shape);
  out.line(
      formatted("%lanes:{0} = vector.to_elements {1} : {2}", count, source.name, source.type()));
  std::vector<std::string> picked;
  while (std::ssize(picked) < count)
    picked.push_back(formatted("%lanes#{0}", out.between(0, count - 1)));
  out.show(out.define(source, "vector.from_elements " + llvm::join(picked, ", ") + " : $"));
}

void bitcastCase(CaseWriter& out) {
  Operand narrow{"", out.shape(1, 2), out.oneOf({"i1", "i8", "i16"})};
  const int64_t width = out.flip() ? 16 : 32;
  Operand wide{"", narrow.shape, formatted("i{0}", width)};
  narrow.shape.back() *= width / std::stoi(narrow.element.substr(1));
  if (out.flip()) std::swap(narrow, wide);
  const Operand source = out.vector(wide.shape, wide.element);
  out.show(
      out.define(narrow, formatted("vector.bitcast {0} : {1} to $", source.name, source.type())));
}

void createMaskCase(CaseWriter& out) {
  const Operand mask{"", out.shape(0, 3), "i1"};
  std::vector<std::string> sizes(std::max<size_t>(mask.shape.size(), 1));
  for (std::string& size : sizes) size = out.index(out.between(-1, 5));
  out.show(out.define(mask, "vector.create_mask " + llvm::join(sizes, ", ") + " : $"));
}

void constantMaskCase(CaseWriter& out) {
  const Operand mask{"", out.shape(0, 3), "i1"};
  Indices sizes = mask.shape.empty() ? Indices{1} : mask.shape;
  const bool isEmpty = out.between(0, 4) == 0;
  for (int64_t& size : sizes) size = isEmpty ? 0 : out.between(1, size);
  out.show(out.define(mask, "vector.constant_mask " + indexText(sizes) + " : $"));
}

void stepCase(CaseWriter& out) {
  out.show(out.define({"", out.shape(1, 1), "index"}, "vector.step : $"));
}

void poisonCase(CaseWriter& out) {
  const Operand row = anyVector(out, 1, 1);
  const Operand empty = out.define({"", {2, row.shape.front()}, row.element}, "ub.poison : $");
  const Operand half = out.define(
      empty, formatted("vector.insert {0}, {1}[1] : {2} into $", row.name, empty.name, row.type()));
  out.show(
      out.define(row, formatted("vector.extract {0}[1] : $ from {1}", half.name, half.type())));
}

}  // namespace

ArrayRef<CaseMaker> moveCases() {
  static constexpr CaseMaker kCases[] = {
      extractCase,    insertCase,       extractSliceCase, insertSliceCase,
      broadcastCase,  shapeCastCase,    transposeCase,    shuffleCase,
      interleaveCase, deinterleaveCase, elementsCase,     bitcastCase,
      createMaskCase, constantMaskCase, stepCase,         poisonCase};
  return kCases;
}

}  // namespace oplens::exec::test
