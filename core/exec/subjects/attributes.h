// `--attr`, and the attribute values that an outcome reports.
#pragma once

#include <string>
#include <vector>

#include "core/exec/run_context.h"
#include "core/op/instantiate.h"

namespace oplens::exec {

struct Machine;

/// Adds the settings of `--attr`, each of which must have one of the names.
void applyAttributes(ArrayRef<std::string> settings, ArrayRef<StringRef> names,
                     op::Arguments& arguments);
/// One number stands for all the values of an index attribute, as in `dense<2>`.
void expandSplats(const op::StructuredOp& definition, op::Arguments& arguments);
/// The attributes in force, each with its possible values.
std::vector<AttributeSetting> settingsOf(const op::StructuredOp& definition,
                                         const op::Instance& instance, Release release);
std::vector<StringRef> attributeNamesOf(const op::StructuredOp& definition);

/// Gives the request's attributes to a named op, and reports those in force. For a function, these
/// are the function attributes of the named ops in it: each goes to every op that defines it,
/// unless its name picks one op, as `cast#2` does.
void configureOps(Machine& machine, const ir::Op& root);

}  // namespace oplens::exec
