#include "core/ir/ops/rows.h"

namespace oplens::ir::rows {
namespace {

constexpr ReleaseSet kBeforeFunc = between(V13, Feb2022);

// A successor that is itself an old name must come first.
constexpr OldName kNames[] = {
    {"std.addf", only(V13), "arith.addf"},
    {"std.addi", only(V13), "arith.addi"},
    {"std.subf", only(V13), "arith.subf"},
    {"std.subi", only(V13), "arith.subi"},
    {"std.mulf", only(V13), "arith.mulf"},
    {"std.muli", only(V13), "arith.muli"},
    {"std.divf", only(V13), "arith.divf"},
    {"std.remf", only(V13), "arith.remf"},
    {"std.negf", only(V13), "arith.negf"},
    {"std.cmpf", only(V13), "arith.cmpf"},
    {"std.cmpi", only(V13), "arith.cmpi"},
    {"std.sitofp", only(V13), "arith.sitofp"},
    {"std.uitofp", only(V13), "arith.uitofp"},
    {"std.fptosi", only(V13), "arith.fptosi"},
    {"std.fptoui", only(V13), "arith.fptoui"},
    {"std.trunci", only(V13), "arith.trunci"},
    {"std.index_cast", only(V13), "arith.index_cast"},
    {"std.constant",
     only(V13),
     "arith.constant",
     {"-> result: attribute()", "#attrs #attr<value> { : !result }"}},
    {"std.and", only(V13), "arith.andi"},
    {"std.or", only(V13), "arith.ori"},
    {"std.xor", only(V13), "arith.xori"},
    {"std.divi_signed", only(V13), "arith.divsi"},
    {"std.divi_unsigned", only(V13), "arith.divui"},
    {"std.remi_signed", only(V13), "arith.remsi"},
    {"std.remi_unsigned", only(V13), "arith.remui"},
    {"std.ceildivi_signed", only(V13), "arith.ceildivsi"},
    {"std.floordivi_signed", only(V13), "arith.floordivsi"},
    {"std.shift_left", only(V13), "arith.shli"},
    {"std.shift_right_signed", only(V13), "arith.shrsi"},
    {"std.shift_right_unsigned", only(V13), "arith.shrui"},
    {"std.sexti", only(V13), "arith.extsi"},
    {"std.zexti", only(V13), "arith.extui"},
    {"std.fpext", only(V13), "arith.extf"},
    {"std.fptrunc", only(V13), "arith.truncf"},
    {"math.abs", between(V14, V15), "math.absf"},
    {"std.absf", only(V13), "math.abs"},
    {"std.ceilf", only(V13), "math.ceil"},
    {"std.floorf", only(V13), "math.floor"},
    {"std.fmaf", only(V13), "math.fma"},
    {"std.copysign", only(V13), "math.copysign"},
    {"std.rank", only(V13), "tensor.rank"},
    {"std.atomic_rmw", only(V13), "memref.atomic_rmw"},
    {"std.atomic_yield", only(V13), "memref.atomic_yield"},
    {"std.generic_atomic_rmw", only(V13), "memref.generic_atomic_rmw"},

    {"builtin.func", kBeforeFunc, "func.func"},
    {"std.select", kBeforeFunc, "arith.select"},
    {"std.splat", kBeforeFunc, "tensor.splat"},
    {"std.br", kBeforeFunc, "cf.br"},
    {"std.cond_br", kBeforeFunc, "cf.cond_br"},
    {"std.switch", kBeforeFunc, "cf.switch"},
    {"std.assert", kBeforeFunc, "cf.assert"},
    {"std.call", kBeforeFunc, "func.call"},
    {"std.call_indirect", kBeforeFunc, "func.call_indirect"},
    {"std.return", kBeforeFunc, "func.return"},

    {"arith.maxf", between(V14, V17), "arith.maximumf"},
    {"arith.minf", between(V14, V17), "arith.minimumf"},
    {"linalg.init_tensor",
     between(V13, V15),
     "tensor.empty",
     {"sizes*: index -> result", "#mixed<static_sizes sizes> #attrs : !result"}},
    {"linalg.pad_tensor", only(V13), "tensor.pad"},
    {"linalg.tensor_collapse_shape", only(V13), "tensor.collapse_shape"},
    {"linalg.tensor_expand_shape", only(V13), "tensor.expand_shape"},
    {"tensor.pack", between(V16, V20), "linalg.pack"},
    {"tensor.unpack", between(V16, V20), "linalg.unpack"},
    {"bufferization.to_memref", between(V14, V20), "bufferization.to_buffer"},
    {"memref.buffer_cast", only(V13), "bufferization.to_memref"},
    {"memref.tensor_load", only(V13), "bufferization.to_tensor"},
    {"memref.clone", only(V13), "bufferization.clone"},
    {"scf.foreach_thread", between(V15, V16), "scf.forall"},
    {"scf.foreach_thread.perform_concurrently", between(V15, V16), "scf.forall.in_parallel"},
};

}  // namespace

ArrayRef<OldName> oldNames() { return kNames; }

}  // namespace oplens::ir::rows
