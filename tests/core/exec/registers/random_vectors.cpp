#include <algorithm>
#include <tuple>

#include <llvm/ADT/StringExtras.h>

#include "core/types/type.h"
#include "tests/core/exec/registers/random_program.h"

namespace oplens::exec::test {

std::string ProgramMaker::kind() {
  return isFloat_ ? pick({"add", "add", "add", "mul", "maximumf", "minnumf"})
                  : pick({"add", "add", "add", "mul", "xor", "maxsi"});
}

std::string ProgramMaker::vectorTiles() {
  const bool onTensors = oneIn(2);
  const Indices sizes{between(1, 4), between(2, 6), between(1, 4)};
  const auto [m, n, k] = std::tuple(sizes[0], sizes[1], sizes[2]);
  const bool isMasked = oneIn(2);
  const bool pads = !isMasked && (n == 5 ? !isWild_ : oneIn(4));
  const int64_t extent = isMasked ? between(8, 12) : 12;
  const std::string padding = oneIn(2) ? "%x" : define("ub.poison : " + element_);
  const auto vector = [&](ArrayRef<int64_t> shape) { return shaped("vector", shape); };

  const auto body = [&](const std::string& carried) {
    const auto maskOf = [&](ArrayRef<unsigned> loops) {
      Names lengths;
      Indices shape;
      for (const unsigned loop : loops) {
        lengths.push_back(tileSize(loop, sizes[loop], extent));
        shape.push_back(sizes[loop]);
      }
      const std::string type = shaped("vector", shape, "i1");
      return std::pair(define("vector.create_mask " + llvm::join(lengths, ", ") + " : " + type),
                       type);
    };
    const auto masked = [&](const std::string& op, ArrayRef<unsigned> loops,
                            const std::string& type) {
      if (!isMasked) return op;
      const auto [mask, maskType] = maskOf(loops);
      return "vector.mask " + mask + " { " + op + " } : " + maskType +
             (type.empty() ? "" : " -> " + type);
    };
    const std::string inBounds = pads ? "false, false" : "true, true";
    const auto readTile = [&](const std::string& source, unsigned row, unsigned column) {
      const std::string type = vector({sizes[row], sizes[column]});
      return define(masked(
          formatted("vector.transfer_read {0}[{1}, {2}], {3} {{in_bounds = [{4}]} : {5}, {6}",
                    source, counters_[row], counters_[column], padding, inBounds, whole(onTensors),
                    type),
          {row, column}, type));
    };
    const auto transposed = [&](const std::string& value, StringRef order, ArrayRef<int64_t> from,
                                ArrayRef<int64_t> to) {
      return define(formatted("vector.transpose {0}, [{1}] : {2} to {3}", value, order,
                              vector(from), vector(to)));
    };
    const std::string output = onTensors ? carried : "%C";
    const std::string tile = vector({m, n});
    const std::string a = readTile(oneIn(8) ? output : onTensors ? "%X" : "%A", 0, 2);
    const std::string b = readTile(onTensors ? "%Y" : "%B", 2, 1);
    std::string c = readTile(oneIn(8) ? (onTensors ? "%Z" : "%A") : output, 0, 1);
    const std::string old = c;
    switch (between(0, 2)) {
      case 0:
        c = define(masked(
            formatted("vector.contract {{indexing_maps = [affine_map<(i, j, k) -> (i, k)>, "
                      "affine_map<(i, j, k) -> "
                      "(k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = [\"parallel\", "
                      "\"parallel\", "
                      "\"reduction\"], kind = #vector.kind<{0}>} {1}, {2}, {3} : {4}, {5} into {6}",
                      kind(), a, b, c, vector({m, k}), vector({k, n}), tile),
            {0, 1, 2}, tile));
        break;
      case 1: {
        const std::string left = define(
            formatted("vector.broadcast {0} : {1} to {2}", a, vector({m, k}), vector({n, m, k})));
        const std::string right = define(
            formatted("vector.broadcast {0} : {1} to {2}", b, vector({k, n}), vector({m, k, n})));
        const std::string lhs = transposed(left, "1, 0, 2", {n, m, k}, sizes);
        const std::string terms =
            arithmetic(lhs, transposed(right, "0, 2, 1", {m, k, n}, sizes), vector(sizes));
        c = define(masked(formatted("vector.multi_reduction <{0}>, {1}, {2} [2] : {3} to {4}",
                                    kind(), terms, c, vector(sizes), tile),
                          {0, 1, 2}, tile));
        break;
      }
      default:
        const std::string columns = transposed(a, "1, 0", {m, k}, {k, m});
        for (int64_t row = 0; row < k; ++row) {
          const std::string left = define(formatted("vector.extract {0}[{1}] : {2} from {3}",
                                                    columns, row, vector(m), vector({k, m})));
          const std::string right = define(formatted("vector.extract {0}[{1}] : {2} from {3}", b,
                                                     row, vector(n), vector({k, n})));
          c = define(masked(
              formatted("vector.outerproduct {0}, {1}, {2} {{kind = #vector.kind<{3}>} : {4}, {5}",
                        left, right, c, kind(), vector(m), vector(n)),
              {0, 1}, tile));
        }
    }
    if (oneIn(3)) {
      c = arithmetic(c,
                     oneIn(2) ? old
                              : define(formatted("vector.broadcast {0} : {1} to {2}", load("%X"),
                                                 element_, tile)),
                     tile);
    }
    const std::string write =
        masked(formatted("vector.transfer_write {0}, {1}[{2}, {3}] {{in_bounds = [{4}]} : {5}, {6}",
                         c, output, counters_[0], counters_[oneIn(12) ? 2 : 1], inBounds, tile,
                         whole(onTensors)),
               {0, 1}, onTensors ? whole(true) : "");
    return onTensors ? define(write) : (line(write), "");
  };
  const std::string result =
      nest(tileLoops(sizes, extent, onTensors), onTensors ? "%Z" : "", whole(true), body);
  return finish(onTensors ? result : "%Z", "%x");
}

ProgramMaker::Vector ProgramMaker::read(ArrayRef<int64_t> shape) {
  const std::string type = shaped("vector", shape);
  if (staysInTile_) {
    return {
        define(formatted("vector.transfer_read {0}[{1}, {2}], %x : {3}, {4}",
                         pick({"%A", "%B", "%C"}), counters_[0], counters_[1], whole(false), type)),
        Indices(shape)};
  }
  const std::string row = anyIndex();
  const std::string place = formatted("[{0}, {1}]", row, anyIndex());
  if (shape.size() == 1 && oneIn(3)) {
    const std::string length = anyIndex();
    const std::string maskType = shaped("vector", shape, "i1");
    const std::string mask = define(formatted("vector.create_mask {0} : {1}", length, maskType));
    const std::string other = define("ub.poison : " + type);
    return {define(isWild_ ? formatted("vector.maskedload %A{0}, {1}, {2} : {3}, {4}, {5} into {5}",
                                       place, mask, other, whole(false), maskType, type)
                           : formatted("vector.load %A{0} : {1}, {2}", place, whole(false), type)),
            Indices(shape)};
  }
  const std::string map = shape.size() == 1 ? pick({"d1", "d0"}) : pick({"d0, d1", "d1, d0"});
  const std::string padding = oneIn(2) ? "%x" : define("ub.poison : " + element_);
  return {define(formatted("vector.transfer_read %X{0}, {1} {{permutation_map = affine_map<(d0, "
                           "d1) -> ({2})>} : {3}, {4}",
                           place, padding, map, whole(true), type)),
          Indices(shape)};
}

ProgramMaker::Vector ProgramMaker::anyVectorOp(const std::vector<Vector>& values) {
  const auto [name, shape] = oneIn(2) ? values.back() : values[between(0, values.size() - 1)];
  const std::string type = shaped("vector", shape);
  const auto typeOf = [&](ArrayRef<int64_t> dims) {
    return dims.empty() ? element_ : shaped("vector", dims);
  };
  const auto another = [&, &shape = shape] {
    const auto other =
        llvm::find_if(values, [&](const Vector& value) { return value.shape == shape; });
    return oneIn(2) ? other->name : oneIn(6) ? define("ub.poison : " + type) : read(shape).name;
  };
  const auto position = [&, &shape = shape] {
    return oneIn(4) && !staysInTile_ ? anyIndex() : std::to_string(between(0, shape[0] - 1));
  };
  const Indices rest(shape.begin() + 1, shape.end());
  switch (between(0, 7)) {
    case 0: {
      const std::string part = define(formatted("vector.extract {0}[{1}] : {2} from {3}", name,
                                                position(), typeOf(rest), type));
      std::string whole = another();
      for (int64_t count = between(1, 3); count > 0; --count) {
        whole = define(formatted("vector.insert {0}, {1} [{2}] : {3} into {4}", part, whole,
                                 position(), typeOf(rest), type));
      }
      return {whole, shape};
    }
    case 1: {
      Indices sizes = shape;
      sizes[0] = between(1, shape[0]);
      const std::string part =
          define(formatted("vector.extract_strided_slice {0} {{offsets = [{1}], sizes = [{2}], "
                           "strides = [1]} : {3} to {4}",
                           name, between(0, shape[0] - sizes[0]), sizes[0], type, typeOf(sizes)));
      if (oneIn(2)) return {part, sizes};
      const std::string whole = another();
      return {
          define(formatted("vector.insert_strided_slice {0}, {1} {{offsets = [{2}{3}], strides = "
                           "[1{4}]} : {5} into {6}",
                           part, whole, between(0, shape[0] - sizes[0]), rest.empty() ? "" : ", 0",
                           rest.empty() ? "" : ", 1", typeOf(sizes), type)),
          shape};
    }
    case 2: {
      Names rows;
      for (int64_t row = 0; row < shape[0]; ++row)
        rows.push_back(std::to_string(between(0, 2 * shape[0] - 1)));
      return {define(formatted("vector.shuffle {0}, {1} [{2}] : {3}, {3}", name, another(),
                               llvm::join(rows, ", "), type)),
              shape};
    }
    case 3: {
      const Indices cast = rest.empty() ? Indices{1, shape[0]} : Indices{shape[1], shape[0]};
      return {define(formatted("vector.shape_cast {0} : {1} to {2}", name, type, typeOf(cast))),
              cast};
    }
    case 4: {
      const std::string start = rest.empty() ? "%x" : read(rest).name;
      const std::string total =
          define(rest.empty() ? formatted("vector.reduction <{0}>, {1}{2} : {3} into {4}", kind(),
                                          name, oneIn(2) ? ", %x" : "", type, element_)
                              : formatted("vector.multi_reduction <{0}>, {1}, {2} [0] : {3} to {4}",
                                          kind(), name, start, type, typeOf(rest)));
      return {define(formatted("vector.broadcast {0} : {1} to {2}", total, typeOf(rest), type)),
              shape};
    }
    default:
      return {arithmetic(name, another(), type), shape};
  }
}

std::string ProgramMaker::vectorOps() {
  const Indices shape = oneIn(2) ? Indices{between(1, 9)} : Indices{between(1, 4), between(1, 5)};
  const std::string type = shaped("vector", shape);
  const auto write = [&](const Vector& vector, StringRef target, const std::string& row) {
    line(formatted("vector.transfer_write {0}, {1}[{2}, {3}] : {4}, {5}", vector.name, target, row,
                   constant(between(0, 8)), shaped("vector", vector.shape), whole(false)));
  };
  const std::string init =
      define(formatted("arith.constant dense<{0}> : {1}", isFloat_ ? "1.5" : "3", type));
  const auto form = static_cast<Form>(oneIn(4) ? 5 : between(0, 2));
  const std::string result =
      nest({{form, 0, 3}, {form, 0, 4}}, init, type, [&](const std::string& carried) {
        std::vector<Vector> values{{carried, shape}, read(shape)};
        for (int64_t count = between(2, 7); count > 0; --count)
          values.push_back(anyVectorOp(values));
        write(values.back(), "%C", anyIndex());
        return llvm::find_if(llvm::reverse(values),
                             [&](const Vector& value) { return value.shape == shape; })
            ->name;
      });
  write({result, shape}, "%B", constant(0));
  return finish("%Z", "%x");
}

std::string ProgramMaker::unrolledVectors() {
  staysInTile_ = true;
  const Indices shape{between(1, 3), between(1, 3)};
  const auto form = static_cast<Form>(oneIn(4) ? 5 : between(0, 3));
  // A step that is too short makes the tiles overlap.
  const int64_t step = std::max<int64_t>(shape[1] - (oneIn(6) ? 1 : 0), 1);
  nest(
      {{form, 0, 9, shape[0]}, {form, 0, 9, step}, {form, 0, 12}}, "", "", [&](const std::string&) {
        std::vector<Vector> values{read(shape)};
        for (int64_t count = between(1, 4); count > 0; --count)
          values.push_back(anyVectorOp(values));
        const std::string type = shaped("vector", shape);
        const std::string rowType = shaped("vector", shape[1]);
        const std::string tile = llvm::find_if(llvm::reverse(values), [&](const Vector& value) {
                                   return value.shape == shape;
                                 })->name;
        for (int64_t row = 0; row < shape[0]; ++row) {
          const std::string lanes =
              define(formatted("vector.extract {0}[{1}] : {2} from {3}", tile, row, rowType, type));
          const std::string at =
              define(formatted("arith.addi {0}, {1} : index", counters_[0], constant(row)));
          line(formatted("vector.store {0}, %C[{1}, {2}] : {3}, {4}", lanes, at, counters_[1],
                         whole(false), rowType));
        }
        return std::string();
      });
  return finish("%Z", "%x");
}

}  // namespace oplens::exec::test
