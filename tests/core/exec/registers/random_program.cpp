#include "tests/core/exec/registers/random_program.h"

#include <cmath>

#include <llvm/ADT/StringExtras.h>

#include "core/types/type.h"

namespace oplens::exec::test {
namespace {

constexpr int64_t kSide = 12;

}  // namespace

ProgramMaker::ProgramMaker(uint64_t seed)
    : random_(seed),
      element_(pick({"f32", "f32", "f32", "i32", "i32", "i8", "f16", "f64", "i64", "i5"})),
      isFloat_(element_.front() == 'f'),
      isWild_(oneIn(3)) {}

int64_t ProgramMaker::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
}

std::string ProgramMaker::fresh(StringRef prefix) {
  return formatted("{0}{1}", prefix, nameCount_++);
}

std::string ProgramMaker::define(const std::string& op) {
  std::string name = fresh();
  line(name + " = " + op);
  return name;
}

std::string ProgramMaker::constant(int64_t index) {
  return define(formatted("arith.constant {0} : index", index));
}

std::string ProgramMaker::shaped(StringRef kind, ArrayRef<int64_t> shape, StringRef element) const {
  return formatted("{0}<{1}{2}{3}>", kind, shapeText(shape), shape.empty() ? "" : "x",
                   element.empty() ? StringRef(element_) : element);
}

std::string ProgramMaker::whole(bool onTensors) const {
  return shaped(onTensors ? "tensor" : "memref", {kSide, kSide});
}

std::string ProgramMaker::finish(const std::string& tensor, const std::string& number) {
  return formatted(
      "func.func @main(%A: {0}, %B: {0}, %C: {0}, %X: {1}, %Y: {1}, %Z: {1}, %x: {2}) -> ({1}, "
      "{2}) "
      "{{\n{3}return {4}, {5} : {1}, {2}\n}\n",
      whole(false), whole(true), element_, text_, tensor, number);
}

std::vector<View> ProgramMaker::arguments() {
  const ScalarType type = *ScalarType::parse(element_);
  const auto anyValue = [&](bool isAwkward) {
    if (!isFloat_)
      return Scalar::ofInteger(isAwkward ? static_cast<int64_t>(random_()) : between(-9, 9), type);
    constexpr double kAwkward[] = {NAN, INFINITY, -INFINITY, -0.0, 0.0, 1e30, 1e-40};
    return Scalar::ofDouble(
        isAwkward ? kAwkward[between(0, 6)] : static_cast<double>(between(-999, 999)) / 77, type);
  };
  std::vector<View> views;
  for (unsigned position = 0; position < 7; ++position) {
    const View view =
        *View::allocate(budget_, type, position < 6 ? Indices{kSide, kSide} : Indices());
    const bool hasAwkward = oneIn(4);
    for (int64_t n = 0; n < view.count(); ++n) view.store(n, anyValue(hasAwkward && oneIn(8)));
    if (position < 6 && oneIn(12)) {
      view.slice({between(0, kSide - 1), 0}, {1, between(1, kSide)}, {1, 1})
          .setOrigin({Cause::Uninitialised, {position, position + 1}});
    }
    views.push_back(view);
  }
  return views;
}

std::string ProgramMaker::nest(ArrayRef<Loop> loops, const std::string& init,
                               const std::string& type, Body body) {
  if (loops.empty()) return body(init);
  const auto [form, lower, upper, step] = loops.front();
  const std::string from = constant(lower);
  const std::string to = constant(upper);
  const std::string by = constant(step);
  const std::string i = fresh("%i");
  const std::string carried = init.empty() ? "" : fresh();
  const std::string result = init.empty() ? "" : fresh();
  const auto ifCarried = [&](const std::string& text) { return init.empty() ? "" : text; };
  const auto inside = [&] {
    counters_.push_back(i);
    std::string next = nest(loops.drop_front(), carried, type, body);
    counters_.pop_back();
    return next;
  };
  const auto increment = [&] { return define(formatted("arith.addi {0}, {1} : index", i, by)); };
  const auto test = [&] { return define(formatted("arith.cmpi slt, {0}, {1} : index", i, to)); };
  const std::string types = "index" + ifCarried(", " + type);

  if (form == Form::Branches) {
    const std::string header = fresh("^bb");
    line(formatted("cf.br {0}({1}{2} : {3})", header, from, ifCarried(", " + init), types));
    line(formatted("{0}({1}: index{2}):", header, i, ifCarried(", " + carried + ": " + type)));
    line(formatted("cf.cond_br {1}, {0}_body, {0}_exit\n{0}_body:", header, test()));
    const std::string next = inside();
    line(formatted("cf.br {0}({1}{2} : {3})\n{0}_exit:", header, increment(),
                   ifCarried(", " + next), types));
    return carried;
  }
  if (form == Form::While) {
    const std::string both = fresh();
    line(formatted("{0}:{1} = scf.while ({2} = {3}{4}) : ({5}) -> ({5}) {{", both,
                   init.empty() ? 1 : 2, i, from, ifCarried(", " + carried + " = " + init), types));
    line(formatted("scf.condition({0}) {1}{2} : {3}", test(), i, ifCarried(", " + carried), types));
    line(formatted("} do {{\n^bb0({0}: index{1}):", i, ifCarried(", " + carried + ": " + type)));
    const std::string next = inside();
    line(formatted("scf.yield {0}{1} : {2}\n}", increment(), ifCarried(", " + next), types));
    return ifCarried(both + "#1");
  }
  if (init.empty() && (form == Form::Parallel || form == Form::Forall)) {
    line(formatted("scf.{0} ({1}) = ({2}) to ({3}) step ({4}) {{",
                   form == Form::Forall ? "forall" : "parallel", i, from, to, by));
    inside();
    line("}");
    return "";
  }
  const bool isAffine = form == Form::Affine;
  const std::string bounds = isAffine ? formatted("{0} to {1} step {2}", lower, upper, step)
                                      : formatted("{0} to {1} step {2}", from, to, by);
  const StringRef dialect = isAffine ? "affine" : "scf";
  line(formatted("{0}{1}.for {2} = {3} {4} {{", ifCarried(result + " = "), dialect, i, bounds,
                 ifCarried(formatted("iter_args({0} = {1}) -> ({2})", carried, init, type))));
  const std::string next = inside();
  line(ifCarried(formatted("{0}.yield {1} : {2}\n", dialect, next, type)) + "}");
  return result;
}

std::string ProgramMaker::anyIndex() {
  const std::string a = pick(counters_);
  const std::string b = pick(counters_);
  const auto map = [&](StringRef op, StringRef results) {
    return define(
        formatted("affine.{0} affine_map<(d0, d1) -> ({1})>({2}, {3})", op, results, a, b));
  };
  switch (between(0, isWild_ ? 17 : 15)) {
    case 0:
      return constant(between(0, kSide - 1));
    case 1:
      return map("apply", "11 - d0");
    case 2:
      return map("min", "d0 + d1, 11");
    case 3:
      return map("apply",
                 pick({"(d0 * 3 + d1) mod 12", "d0 floordiv 2 + d1 ceildiv 3", "(d0 - d1) mod 5"}));
    case 4:
      return define(
          formatted("arith.addi {0}, {1} overflow<nsw> : index", a, constant(between(0, 2))));
    case 5:
      return map("max", "d0 - 3, 0");
    case 6:
      return define(formatted("arith.remui {0}, {1} : index", a, constant(between(1, 5))));
    case 7: {
      const std::string value =
          define(formatted("tensor.extract %Y[{0}, {1}] : {2}", a, b, whole(true)));
      const std::string integer =
          isFloat_ ? define(formatted("arith.fptosi {0} : {1} to i32", value, element_)) : value;
      const std::string index = define(
          formatted("arith.index_cast {0} : {1} to index", integer, isFloat_ ? "i32" : element_));
      return define(formatted("arith.andi {0}, {1} : index", index, constant(isWild_ ? 13 : 7)));
    }
    case 16:
      return define(
          formatted("arith.{0} {1}, {2} : index", pick({"addi", "subi", "muli", "remui"}), a, b));
    case 17:
      return define(formatted("arith.subi {0}, {1} overflow<nuw> : index", a, constant(1)));
    default:
      return a;
  }
}

std::string ProgramMaker::load(const std::string& tensor) {
  const std::string row = anyIndex();
  const std::string column = anyIndex();
  const bool onTensor = oneIn(3);
  return define(
      formatted("{0} {1}[{2}, {3}] : {4}", onTensor ? "tensor.extract" : "memref.load",
                onTensor ? pick({"%X", "%Y", tensor}) : pick({"%A", "%A", "%B", "%B", "%C"}), row,
                column, whole(onTensor)));
}

std::string ProgramMaker::arithmetic(const std::string& a, const std::string& b,
                                     const std::string& type) {
  const auto like = [&](StringRef element) {
    return type == element_
               ? element.str()
               : type.substr(0, type.size() - element_.size() - 1) + element.str() + ">";
  };
  const int64_t choice = between(0, isWild_ ? 11 : 9);
  if (choice == 0) {
    const std::string predicate =
        isFloat_ ? pick({"f olt", "f uge", "f one"}) : pick({"i slt", "i uge", "i ne", "i sge"});
    const std::string test =
        define(formatted("arith.cmp{0}, {1}, {2} : {3}", predicate, a, b, type));
    return define(formatted("arith.select {0}, {1}, {2} : {3}{4}", test, a, b,
                            type == element_ ? "" : like("i1") + ", ", type));
  }
  if (choice == 1) {
    return define(formatted("{0} {1} : {2}",
                            isFloat_ ? pick({"math.absf", "arith.negf", "math.tanh", "math.floor"})
                                     : pick({"math.absi", "math.ctpop"}),
                            a, type));
  }
  if (choice >= 10 && isFloat_) {
    const std::string narrow =
        define(formatted("arith.fptosi {0} : {1} to {2}", a, type, like("i8")));
    return define(formatted("arith.sitofp {0} : {1} to {2}", narrow, like("i8"), type));
  }
  if (choice == 10) {
    return define(formatted("arith.{0} {1}, {2} overflow<{3}> : {4}",
                            pick({"addi", "subi", "muli"}), a, b, pick({"nsw", "nuw"}), type));
  }
  const std::string op =
      choice == 11 ? pick({"divsi", "remui", "floordivsi", "ceildivsi", "shli", "shrsi"})
      : isFloat_   ? pick({"addf", "addf", "mulf", "mulf", "subf", "divf", "maximumf", "minnumf"})
                   : pick({"addi", "addi", "muli", "muli", "subi", "xori", "maxsi", "minui"});
  return define(formatted("arith.{0} {1}, {2} : {3}", op, a, b, type));
}

std::string ProgramMaker::fromIndex(const std::string& index) {
  if (!isFloat_) return define(formatted("arith.index_cast {0} : index to {1}", index, element_));
  const std::string integer = define(formatted("arith.index_cast {0} : index to i32", index));
  return define(formatted("arith.sitofp {0} : i32 to {1}", integer, element_));
}

std::string ProgramMaker::expression(Names values, const std::string& tensor) {
  for (int64_t count = between(0, 2); count > 0; --count) {
    values.push_back(oneIn(5) ? fromIndex(anyIndex()) : load(tensor));
  }
  for (int64_t count = between(1, 3); count > 0; --count) {
    const std::string other = pick(values);
    values.push_back(arithmetic(values.back(), other, element_));
  }
  if (!oneIn(12)) return values.back();
  const std::string a = pick(counters_);
  const std::string test = define(formatted("arith.cmpi ult, {0}, {1} : index", a, anyIndex()));
  const std::string chosen = define(formatted("scf.if {0} -> {1} {{", test, element_));
  line(formatted("scf.yield {0} : {1}\n} else {{", arithmetic(values.back(), "%x", element_),
                 element_));
  line(formatted("scf.yield {0} : {1}\n}", load(tensor), element_));
  return chosen;
}

std::string ProgramMaker::loops() {
  const bool areBranches = oneIn(4);
  std::vector<Loop> loops;
  for (int64_t count = oneIn(3) ? 2 : 3; count > 0; --count) {
    const auto form =
        static_cast<Form>(oneIn(2) ? 0 : between(0, isWild_ || loops.empty() ? 4 : 2));
    loops.push_back({areBranches ? Form::Branches : form, oneIn(4) ? 1 : 0,
                     oneIn(30) ? 0 : between(5, 10), oneIn(6) ? 2 : 1});
  }
  const auto place = [&] {
    const bool isPlain = !oneIn(3);
    const std::string row = isPlain ? counters_[0] : anyIndex();
    return formatted("[{0}, {1}]", row, isPlain ? counters_[1] : anyIndex());
  };
  const auto update = [&](const std::string& /*carried*/) {
    const std::string target = pick({"%C", "%C", "%C", "%B"}) + place();
    const std::string old = define(formatted("memref.load {0} : {1}", target, whole(false)));
    const std::string term = expression({"%x"}, "%X");
    line(formatted("memref.store {0}, {1} : {2}", oneIn(4) ? term : arithmetic(old, term, element_),
                   target, whole(false)));
    return std::string();
  };
  const auto accumulate = [&](const std::string& sum) {
    return arithmetic(sum, expression({oneIn(5) ? sum : "%x"}, "%X"), element_);
  };
  switch (between(0, 5)) {
    case 0:
      return finish("%Z", nest(loops, "%x", element_, accumulate));
    case 1: {
      const std::string result = nest(loops, "%Z", whole(true), [&](const std::string& tensor) {
        const std::string at = place();
        const std::string old = define(formatted("tensor.extract {0}{1} : {2}",
                                                 pick({tensor, tensor, "%Z"}), at, whole(true)));
        const std::string value = expression({old}, tensor);
        return define(
            formatted("tensor.insert {0} into {1}{2} : {3}", value, tensor, at, whole(true)));
      });
      return finish(result, "%x");
    }
    case 2:
      nest(ArrayRef(loops).take_front(2), "", "", [&](const std::string&) {
        const std::string at = place();
        const std::string sum = nest({{loops.front().form, 0, 10}, {Form::Scf, 0, 3}}, load("%X"),
                                     element_, accumulate);
        line(formatted("memref.store {0}, %C{1} : {2}", sum, at, whole(false)));
        return std::string();
      });
      break;
    case 3:
      nest(loops, "", "", [&](const std::string&) { return update("") + update(""); });
      break;
    default:
      nest(loops, "", "", update);
  }
  return finish("%Z", "%x");
}

std::vector<ProgramMaker::Loop> ProgramMaker::tileLoops(ArrayRef<int64_t> sizes, int64_t extent,
                                                        bool onTensors) {
  std::vector<Loop> loops;
  const bool areBranches = oneIn(8);
  for (const int64_t size : sizes) {
    const bool mayBeParallel = !onTensors && (loops.size() < 2 || isWild_) && oneIn(3);
    loops.push_back({areBranches     ? Form::Branches
                     : mayBeParallel ? (oneIn(2) ? Form::Parallel : Form::Forall)
                                     : Form::Scf,
                     0, isWild_ && oneIn(8) ? kSide + 1 : extent, size});
  }
  return loops;
}

std::string ProgramMaker::tileSize(unsigned loop, int64_t size, int64_t extent) {
  return define(formatted("affine.min affine_map<(d0) -> ({0} - d0, {1})>({2})", extent, size,
                          counters_[loop]));
}

std::string ProgramMaker::tiles() {
  const bool onTensors = !oneIn(3);
  const bool reinterprets = !onTensors && oneIn(3);
  const Indices sizes{between(2, 5), between(2, 6), between(2, 6)};
  const int64_t extent = between(8, kSide);
  const std::string type =
      onTensors ? shaped("tensor", {kDynamic, kDynamic})
                : formatted("memref<?x?x{0}, strided<[12, 1], offset: ?>>", element_);
  const auto body = [&](const std::string& carried) {
    Names lengths;
    for (unsigned loop = 0; loop < 3; ++loop)
      lengths.push_back(tileSize(loop, sizes[loop], extent));
    const auto part = [&](unsigned row, unsigned column) {
      return formatted("[{0}, {1}] [{2}, {3}] [1, 1]", counters_[row], counters_[column],
                       lengths[row], lengths[column]);
    };
    const auto slice = [&](const std::string& source, unsigned row, unsigned column) {
      if (reinterprets) {
        const std::string offset =
            define(formatted("affine.apply affine_map<(d0, d1) -> (d0 * 12 + d1)>({0}, {1})",
                             counters_[row], counters_[column]));
        return define(
            formatted("memref.reinterpret_cast {0} to offset: [{1}], sizes: [{2}, {3}], strides: "
                      "[12, 1] : {4} to {5}",
                      source, offset, lengths[row], lengths[column], whole(false), type));
      }
      return define(formatted("{0} {1}{2} : {3} to {4}",
                              onTensors ? "tensor.extract_slice" : "memref.subview", source,
                              part(row, column), whole(onTensors), type));
    };
    const std::string output = onTensors ? carried : "%C";
    const bool isElementwise = oneIn(4);
    const std::string a = slice(oneIn(8)    ? output
                                : onTensors ? pick({"%X", "%Z"})
                                            : "%A",
                                0, isElementwise ? 1 : 2);
    std::string b =
        slice(onTensors ? "%Y" : "%B", isElementwise && !(isWild_ && oneIn(3)) ? 0 : 2, 1);
    if (onTensors && oneIn(3)) {
      const std::string scratch = slice(pick({"%X", carried}), isElementwise ? 0 : 2, 1);
      b = define(formatted("linalg.add ins({0}, {0} : {2}, {2}) outs({1} : {2}) -> {2}", b, scratch,
                           type));
    }
    std::string c = slice(onTensors && oneIn(10) ? "%Z" : output, 0, 1);
    const auto statement = [&](const std::string& text) {
      return onTensors ? define(text + " -> " + type) : (line(text), c);
    };
    if (oneIn(6))
      c = statement(formatted("linalg.fill ins(%x : {0}) outs({1} : {2})", element_, c, type));
    const std::string operands =
        formatted("ins({0}, {1} : {3}, {3}) outs({2} : {3})", a, b, c, type);
    if (!isElementwise && oneIn(2)) {
      c = statement("linalg.matmul " + operands);
    } else {
      const std::string outer = std::exchange(text_, "");
      const Names outerCounters = counters_;
      counters_ = {define("linalg.index 0 : index"), define("linalg.index 1 : index"),
                   counters_[2]};
      const std::string value = arithmetic(
          "%c", expression({"%b", arithmetic("%a", "%b", element_)}, onTensors ? carried : "%X"),
          element_);
      counters_ = outerCounters;
      const std::string region = std::exchange(text_, outer);
      const std::string maps = isElementwise ? "affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> "
                                               "(i, j)>, affine_map<(i, j) -> (i, j)>"
                                             : "affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, "
                                               "k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>";
      c = statement(formatted(
          R"(linalg.generic {{indexing_maps = [{0}], iterator_types = ["parallel", "parallel"{1}]} {2} {{)"
          "\n^bb0(%a: {3}, %b: {3}, %c: {3}):\n{4}linalg.yield {5} : {3}\n}",
          maps, isElementwise ? "" : R"(, "reduction")", operands, element_, region, value));
    }
    if (onTensors) {
      const bool isMisplaced = isWild_ && oneIn(4);
      return define(formatted("tensor.insert_slice {0} into {1}{2} : {3} into {4}", c, carried,
                              part(0, isMisplaced ? 2 : 1), type, whole(true)));
    }
    if (oneIn(2))
      line(formatted("memref.copy {0}, {1} : {2} to {2}", c, slice(pick({"%C", "%C", "%B"}), 0, 1),
                     type));
    return std::string();
  };
  const std::string init = !onTensors ? ""
                           : oneIn(6) ? define("tensor.empty() : " + whole(true))
                                      : "%Z";
  const std::string result = nest(tileLoops(sizes, extent, onTensors), init, whole(true), body);
  return finish(onTensors ? result : "%Z", "%x");
}

std::string ProgramMaker::tiledLoops() {
  const Indices sizes{between(2, 5), between(2, 5), between(2, 4)};
  const int64_t extent = between(5, 8);
  // Any order of the loops within a tile; it matters when two of them reduce.
  Indices order{0, 1, 2};
  for (int64_t last = 2; last > 0; --last) std::swap(order[last], order[between(0, last)]);
  nest(tileLoops(sizes, extent, false), "", "", [&](const std::string&) {
    const Names tiles = counters_;
    Names sums(3);
    for (const int64_t loop : order) {
      const std::string length = tileSize(loop, sizes[loop], extent);
      const std::string i = fresh("%i");
      const std::string zero = constant(0);
      line(formatted("scf.for {0} = {1} to {2} step {3} {{", i, zero, length, constant(1)));
      sums[loop] = oneIn(12) ? i : define(formatted("arith.addi {0}, {1} : index", tiles[loop], i));
    }
    counters_ = sums;
    const std::string target = formatted("%C[{0}, {1}]", sums[0], oneIn(3) ? constant(0) : sums[1]);
    const std::string old = define(formatted("memref.load {0} : {1}", target, whole(false)));
    const std::string term =
        define(formatted("memref.load %A[{0}, {1}] : {2}", sums[2], sums[1], whole(false)));
    const std::string value = arithmetic(old, oneIn(2) ? term : expression({term}, "%X"), element_);
    line(formatted("memref.store {0}, {1} : {2}\n}\n}\n}", value, target, whole(false)));
    counters_ = tiles;
    return std::string();
  });
  return finish("%Z", "%x");
}

}  // namespace oplens::exec::test
