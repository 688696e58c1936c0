// The parts of the generated files. Each takes only ops that `generate` has accepted.
#pragma once

#include <string>
#include <vector>

#include "core/op/structured_op.h"
#include "core/spec/generate/dialect.h"

namespace oplens::spec::codegen {

using Ops = ArrayRef<const op::StructuredOp*>;

std::string odsFile(const Dialect& dialect, Ops ops);
std::string odsOfOp(const Dialect& dialect, const op::StructuredOp& op);
/// The enums that the dialect must define for these ops.
std::vector<Enum> ownEnumsOf(const Dialect& dialect, Ops ops);

std::string cppFile(const Dialect& dialect, Ops ops);
std::string cppOfOp(const Dialect& dialect, const op::StructuredOp& op);

/// `fn_add`, `fn_cast_signed` and the others of the release, as C++.
std::string upstreamFunctions(Release release);
/// The functions of a fork, and for each kind one that picks a function by its name.
std::string dialectFunctions(const Dialect& dialect);
/// The statements of `buildBody`.
std::string bodyStatements(const Dialect& dialect, const op::StructuredOp& op);
/// The functions that the op may call and that have neither a formula nor a hook.
std::vector<std::string> undefinedFunctions(const Dialect& dialect, const op::StructuredOp& op);

}  // namespace oplens::spec::codegen
