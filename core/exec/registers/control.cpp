// Loops and choices. Parallel loops stay with their handlers, which look for races, unless the
// strides of a whole nest rule one out.
#include "core/exec/interpreter/handlers.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"
#include "core/exec/registers/nests/strip_nest.h"

namespace oplens::exec::registers {
namespace {

using ir::OpKind;

class CountedLoop final : public Instruction {
 public:
  CountedLoop(Compiler& compiler, const ir::Op& op, LoopBounds bounds, ArrayRef<ir::Use> inits)
      : op_(op),
        depth_(compiler.depth()),
        bounds_(bounds),
        isUnsigned_(static_cast<bool>(op.attr("unsignedCmp"))) {
    const ir::Region& region = op.regions.front();
    if (region.blocks.empty() || region.blocks.front()->arguments.empty()) throw NotCompilable();
    const ArrayRef<ir::Value> arguments = region.blocks.front()->arguments;
    const TypedRegister counter = compiler.registerOf(arguments.front());
    counter_ = counter.id;
    width_ = counter.type.width();
    enter_ = compiler.aside([&] { compiler.emitMoves(inits, arguments.drop_front()); });
    body_ = compiler.inlined(region, arguments.drop_front());
    leave_ = compiler.aside([&] { compiler.emitMoves(arguments.drop_front(), op.results); });
    if (!isUnsigned_) nest_.emplace(compiler.program, op, compiler.nextLevel());
  }

  void run(Register* r, Activation* a) override {
    const Register lower = r[bounds_.lower];
    const Register upper = r[bounds_.upper];
    const Register step = r[bounds_.step];
    // Flipping the sign bit turns the signed order into the unsigned one.
    const uint64_t flip = isUnsigned_ ? 0 : uint64_t{1} << (width_ - 1);
    if ((lower.undefined | upper.undefined | step.undefined) != 0 || (step.bits ^ flip) <= flip) {
      return a->interpret(op_, depth_);
    }
    const uint64_t from = lower.bits ^ flip;
    const uint64_t to = upper.bits ^ flip;
    const uint64_t count = from < to ? (to - from - 1) / step.bits + 1 : 0;
    const auto counterAt = [&](uint64_t done) {
      return Register{(from + done * step.bits) ^ flip};
    };

    enter_.run(r, a);
    uint64_t done = 0;
    for (uint64_t more = nest_ ? 1 : 0; more != 0 && done < count; done += more) {
      r[counter_] = counterAt(done);
      more = nest_->run(r, *a);
    }
    if (done < count) {
      RunContext::Work work(a->context, op_.name);
      const double share = 1 / static_cast<double>(count);
      for (; done < count; ++done) {
        work.reach(static_cast<double>(done) * share);
        a->context.tick();
        r[counter_] = counterAt(done);
        body_.run(r, a);
      }
    }
    leave_.run(r, a);
  }

 private:
  const ir::Op& op_;
  unsigned depth_;
  LoopBounds bounds_;
  bool isUnsigned_;
  RegisterId counter_ = 0;
  unsigned width_ = 0;
  Code enter_;
  Code body_;
  Code leave_;
  std::optional<StripNest> nest_;
};

bool compileFor(Compiler& compiler, const ir::Op& op) {
  const ArrayRef<ir::Block*> blocks = op.regions.front().blocks;
  if (blocks.size() != 1 || blocks.front()->arguments.empty()) return false;
  const ir::Value& counter = blocks.front()->arguments.front();
  const ir::Value& lower = *op.operand("lower").value;
  const ir::Value& upper = *op.operand("upper").value;
  const ir::Value& step = *op.operand("step").value;
  if (!isInRegister(counter) || lower.type != counter.type || upper.type != counter.type ||
      step.type != counter.type) {
    return false;
  }
  compileCountedLoop(compiler, op, {lower.slot, upper.slot, step.slot}, op.operandGroup("inits"));
  return true;
}

bool compileWhile(Compiler& compiler, const ir::Op& op) {
  const ir::Region& first = op.regions[0];
  const ir::Region& second = op.regions[1];
  if (first.blocks.size() != 1 || second.blocks.size() != 1) return false;
  const ArrayRef<ir::Value> carried = first.blocks.front()->arguments;
  const ArrayRef<ir::Value> passed = second.blocks.front()->arguments;
  RegisterId condition = 0;
  Code enter = compiler.aside([&] { compiler.emitMoves(op.operands, carried); });
  Code before = compiler.inlined(first, [&](const ir::Op* last) {
    if (last == nullptr || last->kind != OpKind::ScfCondition) throw NotCompilable();
    condition = compiler.registerOf(last->operand("condition")).id;
    compiler.emitMoves(last->operandGroup("values"), passed, compiler.liveness.deadAfter(*last));
  });
  Code after = compiler.inlined(second, carried);
  Code leave = compiler.aside([&] { compiler.emitMoves(passed, op.results); });
  compiler.emitLambda([&op, condition, enter = std::move(enter), before = std::move(before),
                       after = std::move(after),
                       leave = std::move(leave)](Register* r, Activation& a) {
    for (enter.run(r, &a);; after.run(r, &a)) {
      a.context.tick();
      before.run(r, &a);
      if (!goesOn(op, a.origins.toScalar(r[condition], ScalarType::i1()))) break;
    }
    leave.run(r, &a);
  });
  return true;
}

bool compileParallel(Compiler& compiler, const ir::Op& op) {
  if (!op.results.empty()) return false;
  compiler.emitLambda([handled = compiler.handled(op),
                       nest = StripNest(compiler.program, op, compiler.nextLevel())](
                          Register* r, Activation& a) mutable {
    if (nest.run(r, a) == 0) handled->run(r, &a);
  });
  return true;
}

void emitEdge(Compiler& compiler, const ir::Block& from, const ir::Successor& edge) {
  compiler.emitMoves(edge.operands, edge.block->arguments,
                     compiler.liveness.deadAfter(*from.ops.back()));
}

}  // namespace

void compileCountedLoop(Compiler& compiler, const ir::Op& op, LoopBounds bounds,
                        ArrayRef<ir::Use> inits) {
  compiler.emit(std::make_unique<CountedLoop>(compiler, op, bounds, inits));
}

void compileChoice(Compiler& compiler, const ir::Op& op, RegisterId condition) {
  Code then = compiler.inlined(op.regions[0], op.results);
  Code otherwise = compiler.inlined(op.regions[1], op.results);
  compiler.emitLambda([&op, condition, depth = compiler.depth(), then = std::move(then),
                       otherwise = std::move(otherwise)](Register* r, Activation& a) {
    if (r[condition].undefined != 0) return a.interpret(op, depth);
    (r[condition].bits != 0 ? then : otherwise).run(r, &a);
  });
}

void compileBranchLoop(Compiler& compiler, const ir::Block& header) {
  const BranchLoops& loops = compiler.program.branchLoops;
  const ir::Op& branch = *header.ops.back();
  const ir::Use& condition = branch.operands.front();
  const RegisterId flag = compiler.registerOf(condition).id;
  Code test = compiler.nested([&] { compiler.emitOps(header); });
  Code body = compiler.nested([&] {
    emitEdge(compiler, header, branch.successors.front());
    for (const ir::Block* block : *loops.bodyOf(header)) {
      if (loops.bodyOf(*block) != nullptr) {
        compileBranchLoop(compiler, *block);
      } else {
        compiler.emitOps(*block);
      }
      emitEdge(compiler, *block, loops.edgeAfter(*block));
    }
  });
  compiler.emitLambda([&condition, flag, test = std::move(test), body = std::move(body),
                       nest = StripNest(compiler.program, header, compiler.nextLevel())](
                          Register* r, Activation& a) mutable {
    nest.run(r, a);
    for (;; body.run(r, &a)) {
      a.context.tick();
      test.run(r, &a);
      if (r[flag].undefined != 0) {
        a.spill(*condition.value);
        a.frame.definedScalar(condition);
      }
      if (r[flag].bits == 0) return;
    }
  });
}

bool compileControl(Compiler& compiler, const ir::Op& op) {
  switch (op.kind) {
    case OpKind::ScfFor:
      return compileFor(compiler, op);
    case OpKind::ScfWhile:
      return compileWhile(compiler, op);
    case OpKind::ScfIf:
      compileChoice(compiler, op, compiler.registerOf(op.operand("condition")).id);
      return true;
    case OpKind::ScfParallel:
    case OpKind::ScfForall:
    case OpKind::AffineParallel:
      return compileParallel(compiler, op);
    default:
      return false;
  }
}

}  // namespace oplens::exec::registers
