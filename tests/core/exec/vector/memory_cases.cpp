#include <cstdlib>

#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_map.h"
#include "core/source/text.h"
#include "tests/core/exec/vector/cases.h"

namespace oplens::exec::test {
namespace {

/// A transfer with a permutation, padding and a mask, each now and then.
void transferCase(CaseWriter& out, bool reads) {
  Indices sizes = out.shape(0, 3);
  for (int64_t& size : sizes) size += 1;
  const Operand memory = out.memory(out.oneOf({"memref", "tensor"}), sizes, out.elementType());
  Indices start;
  for (const int64_t size : sizes) start.push_back(out.between(0, size - 1));

  Indices walked = out.permutation(sizes.size());
  walked.resize(out.between(sizes.empty() ? 0 : 1, std::ssize(sizes)));
  Operand vector{"", {}, memory.element};
  AffineMap map{.dimCount = static_cast<unsigned>(sizes.size())};
  std::vector<std::string> inBounds;
  Indices maskShape(sizes.size(), 0);
  for (const int64_t dim : walked) {
    if (reads && walked.size() < 3 && out.between(0, 3) == 0) {
      map.results.push_back(AffineExpr::constant(0));
      vector.shape.push_back(2);
      inBounds.emplace_back("true");
    }
    map.results.push_back(AffineExpr::dim(dim));
    vector.shape.push_back(maskShape[dim] = out.between(1, 4));
    inBounds.emplace_back(start[dim] + maskShape[dim] <= sizes[dim] && out.flip() ? "true"
                                                                                  : "false");
  }
  llvm::erase(maskShape, 0);

  enum class Masking : uint8_t { None, Operand, Region };
  // MLIR cannot lower the mask of a write whose dims have another one between them.
  const bool hasGap = walked.size() == 2 && std::abs(walked[0] - walked[1]) == 2;
  const auto masking = walked.empty() || (hasGap && !reads)
                           ? Masking::None
                           : static_cast<Masking>(out.between(0, 2));
  const Operand mask = masking == Masking::None ? Operand() : out.mask(maskShape);
  const std::string place = memory.name + out.indices(start);
  const std::string options = formatted("{0} {{permutation_map = {1}, in_bounds = [{2}]}",
                                        masking == Masking::Operand ? ", " + mask.name : "",
                                        map.attributeText(), llvm::join(inBounds, ", "));
  const Operand given =
      reads ? out.scalar(memory.element) : out.vector(vector.shape, vector.element);
  std::string op = reads ? formatted("vector.transfer_read {0}, {1}{2} : {3}, $", place, given.name,
                                     options, memory.type())
                         : formatted("vector.transfer_write {0}, {1}{2} : {3}, {4}", given.name,
                                     place, options, given.type(), memory.type());
  const bool hasResult = reads || memory.kind == "tensor";
  if (masking == Masking::Region) {
    op = formatted("vector.mask {0} {{ {1} } : {2}{3}", mask.name, op, mask.type(),
                   hasResult ? " -> $" : "");
  }
  if (hasResult) return out.show(out.define(reads ? vector : memory, op));
  out.line(op);
  out.show(memory);
}

void transferReadCase(CaseWriter& out) { transferCase(out, /*reads=*/true); }
void transferWriteCase(CaseWriter& out) { transferCase(out, /*reads=*/false); }

/// A memref, and a place in it from which a vector of rank 1 fits.
struct Row {
  Operand memref;
  Indices start;
  Indices shape;

  explicit Row(CaseWriter& out) : shape(out.shape(1, 1)) {
    Indices sizes = out.shape(1, 2);
    for (const int64_t size : sizes) start.push_back(out.between(0, size - 1));
    sizes.back() += shape.front();
    memref = out.memory("memref", sizes, out.elementType());
  }
};

void loadAndStoreCase(CaseWriter& out) {
  const Row row(out);
  const bool isAffine = out.flip();
  const std::string place =
      row.memref.name + (isAffine ? indexText(row.start) : out.indices(row.start));
  const StringRef prefix = isAffine ? "affine.vector_" : "vector.";
  const Operand fresh = out.vector(row.shape, row.memref.element);
  out.show(out.define(fresh, formatted("{0}load {1} : {2}, $", prefix, place, row.memref.type())));
  out.line(formatted("{0}store {1}, {2} : {3}, {4}", prefix, fresh.name, place, row.memref.type(),
                     fresh.type()));
  out.show(row.memref);
}

void maskedAccessCase(CaseWriter& out, StringRef load, StringRef store) {
  const Row row(out);
  const Operand mask = out.mask(row.shape);
  const Operand other = out.vector(row.shape, row.memref.element);
  const std::string operands =
      formatted("{0}{1}, {2}, {3} : {4}, {5}, {6}", row.memref.name, out.indices(row.start),
                mask.name, other.name, row.memref.type(), mask.type(), other.type());
  out.show(out.define(other, formatted("vector.{0} {1} into $", load, operands)));
  out.line(formatted("vector.{0} {1}", store, operands));
  out.show(row.memref);
}

void maskedCase(CaseWriter& out) { maskedAccessCase(out, "maskedload", "maskedstore"); }
void packedCase(CaseWriter& out) { maskedAccessCase(out, "expandload", "compressstore"); }

void gatherAndScatterCase(CaseWriter& out) {
  const Row row(out);
  const int64_t first = View{.strides = denseStrides(row.memref.shape)}.positionOf(row.start);
  Indices offsets = out.permutation(laneCount(row.memref.shape));
  offsets.resize(row.shape.front());
  for (int64_t& offset : offsets) offset -= first;
  const Operand picks = out.vectorOf(row.shape, out.oneOf({"i8", "i32", "index"}), offsets);
  const Operand mask = out.mask(row.shape);
  const Operand other = out.vector(row.shape, row.memref.element);
  const std::string operands =
      formatted("{0}{1}[{2}], {3}, {4} : {5}, {6}, {7}, {8}", row.memref.name,
                out.indices(row.start), picks.name, mask.name, other.name, row.memref.type(),
                picks.type(), mask.type(), other.type());
  out.show(out.define(other, "vector.gather " + operands + " into $"));
  out.line("vector.scatter " + operands);
  out.show(row.memref);
}

void gatherFromTensorCase(CaseWriter& out) {
  const Operand tensor = out.memory("tensor", out.shape(1, 2), out.elementType());
  const Indices shape = out.shape(1, 2);
  Indices offsets(laneCount(shape));
  for (int64_t& offset : offsets) offset = out.between(0, laneCount(tensor.shape) - 1);
  const Operand picks = out.vectorOf(shape, "index", offsets);
  const bool hasOuterMask = out.flip();
  const Operand mask = out.mask(shape);
  const Operand own = hasOuterMask ? out.vectorOf(shape, "i1", Indices(offsets.size(), 1)) : mask;
  const Operand other = out.vector(shape, tensor.element);
  const std::string op =
      formatted("vector.gather {0}{1}[{2}], {3}, {4} : {5}, {6}, {7}, $ into $", tensor.name,
                out.indices(Indices(tensor.shape.size(), 0)), picks.name, own.name, other.name,
                tensor.type(), picks.type(), own.type());
  out.show(out.define(other, hasOuterMask ? formatted("vector.mask {0} {{ {1} } : {2} -> $",
                                                      mask.name, op, mask.type())
                                          : op));
}

/// Rows of a power of two of lanes, which LLVM does not pad.
void vectorElementsCase(CaseWriter& out) {
  const Operand whole =
      out.vector({out.between(1, 3), int64_t{1} << out.between(0, 2)}, out.elementType());
  const Operand row = out.vector({whole.shape.back()}, whole.element);
  const Operand cell = out.define({"", {}, whole.type(), "memref"}, "memref.alloca() : $");
  out.line(formatted("memref.store {0}, {1}[] : {2}", whole.name, cell.name, cell.type()));
  const Operand rows =
      out.define({"", {whole.shape.front()}, row.type(), "memref"},
                 formatted("vector.type_cast {0} : {1} to $", cell.name, cell.type()));
  const std::string place = rows.name + out.indices(out.between(0, whole.shape.front() - 1));
  out.show(out.define(row, formatted("vector.load {0} : {1}, $", place, rows.type())));
  out.line(formatted("memref.store {0}, {1} : {2}", row.name, place, rows.type()));
  out.show(out.define(whole, formatted("memref.load {0}[] : {1}", cell.name, cell.type())));
}

}  // namespace

ArrayRef<CaseMaker> memoryCases() {
  static constexpr CaseMaker kCases[] = {
      transferReadCase,     transferReadCase,  transferWriteCase, transferWriteCase,
      loadAndStoreCase,     maskedCase,        packedCase,        gatherAndScatterCase,
      gatherFromTensorCase, vectorElementsCase};
  return kCases;
}

}  // namespace oplens::exec::test
