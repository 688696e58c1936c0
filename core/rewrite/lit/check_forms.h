// Rewrites of a pattern for the ops whose custom form changed. Each leaves the line alone unless
// the pattern shows enough of the op.
#pragma once

#include "core/rewrite/lit/gone_ops.h"

namespace oplens::rewrite {

/// Gives a gone op its new name, and the form that goes with it. False if that is not sure.
bool renameInCheck(CheckLine& line, const GoneOp& op, const GoneOps& gone);

/// For the ops that kept their name.
void upgradeCheckForms(CheckLine& line, Release release);

/// Only for a test that was written before this op had two types, since its pattern still matches.
void addResultOfToTensor(CheckLine& line);

/// `name` is that of an op that became a `linalg.elementwise` of this kind, or if `kind` is empty
/// of several kinds.
bool writeElementwiseCheck(CheckLine& line, Range name, StringRef kind, Release release);

}  // namespace oplens::rewrite
