#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_map.h"
#include "core/source/text.h"
#include "tests/core/exec/vector/cases.h"

namespace oplens::exec::test {
namespace {

using Numbers = CaseWriter::Numbers;

/// Shows the op's result, half of the time under a mask of that shape.
void showPerhapsMasked(CaseWriter& out, const Operand& result, const std::string& op,
                       const Indices& shape) {
  if (shape.empty() || out.flip()) return out.show(out.define(result, op));
  const Operand mask = out.mask(shape);
  out.show(out.define(
      result, formatted("vector.mask {0} {{ {1} } : {2} -> $", mask.name, op, mask.type())));
}

Operand accumulator(CaseWriter& out, const Indices& shape, const std::string& element,
                    Numbers numbers) {
  return shape.empty() ? out.scalar(element, numbers) : out.vector(shape, element, numbers);
}

/// MLIR fills the lanes that these leave out with a value that is not the identity.
bool lowersUnderMask(StringRef kind) { return kind != "minimumf" && kind != "maximumf"; }

void reductionCase(CaseWriter& out) {
  const Operand source = out.vector(out.shape(0, 1), out.elementType());
  const std::string kind = out.combiningKind(source.element);
  const Operand start = out.scalar(source.element);
  const bool hasStart = out.flip();
  showPerhapsMasked(out, start,
                    formatted("vector.reduction <{0}>, {1}{2} : {3} into $", kind, source.name,
                              hasStart ? ", " + start.name : "", source.type()),
                    hasStart && lowersUnderMask(kind) ? source.shape : Indices());
}

void multiReductionCase(CaseWriter& out) {
  const Operand source = out.vector(out.shape(1, 3), out.elementType());
  Indices reduced;
  Indices kept;
  for (const auto [dim, size] : llvm::enumerate(source.shape)) {
    const bool isLastChance = reduced.empty() && dim + 1 == source.shape.size();
    isLastChance || out.flip() ? reduced.push_back(static_cast<int64_t>(dim))
                               : kept.push_back(size);
  }
  const std::string kind = out.combiningKind(source.element);
  const Operand start = accumulator(out, kept, source.element, Numbers::Any);
  showPerhapsMasked(out, start,
                    formatted("vector.multi_reduction <{0}>, {1}, {2} {3} : {4} to $", kind,
                              source.name, start.name, indexText(reduced), source.type()),
                    lowersUnderMask(kind) ? source.shape : Indices());
}

/// `roles` has a letter for each loop: `m` and `n` are in the result and one operand, `k` in both
/// operands, and `b` in all three. The order of a sum depends on the lowering, so numbers are
/// small.
void writeContraction(CaseWriter& out, StringRef roles, const std::string& narrow,
                      const std::string& wide, const std::string& kind, bool mayMask) {
  Indices sizes(roles.size());
  for (int64_t& size : sizes) size = out.between(2, 3);
  std::vector<std::string> maps;
  std::vector<Operand> operands;
  for (const StringRef own : {"bmk", "bkn", "bmn"}) {
    Indices loops = out.permutation(roles.size());
    llvm::erase_if(loops, [&](int64_t loop) { return !own.contains(roles[loop]); });
    // MLIR cannot lower a mask on a contraction whose result is transposed.
    if (mayMask && own == "bmn") llvm::sort(loops);
    maps.push_back(
        AffineMap::ofDims(roles.size(), SmallVector<unsigned>(loops.begin(), loops.end()))
            .attributeText());
    operands.push_back(
        accumulator(out, pickedFrom(sizes, loops), own == "bmn" ? wide : narrow, Numbers::Small));
  }
  const auto iterator = [](char role) { return role == 'k' ? "\"reduction\"" : "\"parallel\""; };
  std::vector<std::string> iterators;
  llvm::append_range(iterators, llvm::map_range(roles, iterator));
  showPerhapsMasked(
      out, operands[2],
      formatted("vector.contract {{indexing_maps = [{0}], iterator_types = [{1}], kind = "
                "#vector.kind<{2}>} {3}, {4}, {5} : {6}, {7} into $",
                llvm::join(maps, ", "), llvm::join(iterators, ", "), kind, operands[0].name,
                operands[1].name, operands[2].name, operands[0].type(), operands[1].type()),
      mayMask ? sizes : Indices());
}

void contractionCase(CaseWriter& out) {
  const std::string element = out.elementType();
  writeContraction(out, out.oneOf({"k", "kk", "bk", "mk", "bmnk", "mnkk"}), element, element, "add",
                   /*mayMask=*/false);
}

/// Only these are lowered with mixed types, other kinds and masks.
void matmulCase(CaseWriter& out) {
  const std::string wide = out.oneOf({"i32", "f32"});
  const std::string narrow = out.flip() ? wide : wide == "i32" ? "i8" : "f16";
  writeContraction(out, "mnk", narrow, wide, out.combiningKind(wide), /*mayMask=*/true);
}

void outerProductCase(CaseWriter& out) {
  // MLIR's lowering fuses only where the CPU can, which rules out f16.
  const std::string element = out.flip() ? out.integerType() : out.oneOf({"f32", "f64"});
  const Operand lhs = out.vector(out.shape(1, 1), element);
  const Operand rhs = accumulator(out, out.shape(0, 1), lhs.element, Numbers::Any);
  Indices shape = lhs.shape;
  shape.append(rhs.shape);
  const Operand start = out.vector(shape, lhs.element);
  const bool hasStart = out.between(0, 3) > 0;
  const std::string kind = hasStart ? out.combiningKind(lhs.element) : "add";
  showPerhapsMasked(
      out, start,
      formatted("vector.outerproduct {0}, {1}{2} {{kind = #vector.kind<{3}>} : {4}, {5}", lhs.name,
                rhs.name, hasStart ? ", " + start.name : "", kind, lhs.type(), rhs.type()),
      hasStart ? shape : Indices());
}

void fmaCase(CaseWriter& out) {
  const Operand a = out.vector(out.shape(0, 2), out.oneOf({"f32", "f64"}));
  const Operand b = out.vector(a.shape, a.element);
  const Operand c = out.vector(a.shape, a.element);
  out.show(out.define(a, formatted("vector.fma {0}, {1}, {2} : $", a.name, b.name, c.name)));
}

void scanCase(CaseWriter& out) {
  Operand source = out.vector(out.shape(1, 3), out.elementType());
  const int64_t dim = out.between(0, std::ssize(source.shape) - 1);
  Indices shape = source.shape;
  shape.erase(shape.begin() + dim);
  Operand start = out.vector(shape, source.element);
  const std::string kind = out.combiningKind(source.element);
  out.line(formatted(
      "%scan:2 = vector.scan <{0}>, {1}, {2} {{inclusive = {3}, reduction_dim = {4}} : {5}, {6}",
      kind, source.name, start.name, out.flip(), dim, source.type(), start.type()));
  source.name = "%scan#0";
  start.name = "%scan#1";
  out.show(source);
  out.show(start);
}

void laneWiseCase(CaseWriter& out) {
  const bool isFloat = out.flip();
  const Operand a = out.vector(out.shape(0, 2), isFloat ? out.floatType() : out.integerType());
  const Operand b = out.vector(a.shape, a.element, Numbers::Small);
  const std::string name =
      isFloat ? out.oneOf({"arith.addf", "arith.divf", "arith.maximumf", "math.copysign"})
              : out.oneOf({"arith.muli", "arith.divui", "arith.remui", "arith.minui"});
  const Operand computed = out.define(a, formatted("{0} {1}, {2} : $", name, a.name, b.name));
  const Operand less = out.define(
      {"", a.shape, "i1"}, formatted("arith.{0}, {1}, {2} : {3}", isFloat ? "cmpf olt" : "cmpi slt",
                                     a.name, b.name, a.type()));
  const Operand chosen = out.define(a, formatted("arith.select {0}, {1}, {2} : {3}, $", less.name,
                                                 computed.name, a.name, less.type()));
  out.show(chosen);
  out.show(out.define(
      {"", a.shape, isFloat ? "i32" : "f32"},
      formatted("arith.{0} {1} : {2} to $", isFloat ? "fptosi" : "sitofp", chosen.name, a.type())));
}

void indexCase(CaseWriter& out) {
  const Operand index{"", {}, "index", ""};
  const Operand a = out.define(index, formatted("index.constant {0}", out.between(-300, 300)));
  const Operand b = out.define(index, formatted("index.constant {0}", out.between(1, 63)));
  for (const StringRef name : llvm::split("add sub mul divs divu ceildivs ceildivu floordivs rems "
                                          "remu maxs maxu mins minu shl shrs shru and or xor",
                                          ' ')) {
    out.show(out.define(index, formatted("index.{0} {1}, {2}", name, a.name, b.name)));
  }
  for (const StringRef name : llvm::split("eq ne slt sle sgt sge ult ule ugt uge", ' ')) {
    out.show(
        out.define({"", {}, "i1", ""}, formatted("index.cmp {0}({1}, {2})", name, a.name, b.name)));
  }
  const Operand narrow =
      out.define({"", {}, "i8", ""}, formatted("index.casts {0} : index to $", a.name));
  for (const StringRef name : {"casts", "castu"}) {
    out.show(out.define(index, formatted("index.{0} {1} : i8 to $", name, narrow.name)));
  }
  out.show(out.define(index, "index.sizeof"));
  out.show(out.define({"", {}, "i1", ""}, formatted("index.bool.constant {0}", out.flip())));
}

}  // namespace

ArrayRef<CaseMaker> arithmeticCases() {
  static constexpr CaseMaker kCases[] = {
      reductionCase,    reductionCase, multiReductionCase, contractionCase, matmulCase,
      outerProductCase, fmaCase,       scanCase,           laneWiseCase,    indexCase};
  return kCases;
}

}  // namespace oplens::exec::test
