// Rewrites of a pattern for the ops whose custom form changed. Each leaves the line alone unless
// the pattern shows enough of the op.
#pragma once

#include "core/rewrite/lit/gone_ops.h"

namespace oplens::rewrite {

/// Gives an op that the release has dropped its new name, and the form that goes with it. False if
/// that is not sure.
bool renameInCheck(CheckLine& line, const GoneOp& op, const GoneOps& gone);

/// For the ops that kept their name.
void upgradeCheckForms(CheckLine& line, Release release);

// These two are only for a test that was written before the op had two types. In a later one, a
// pattern may stop after the first.

void addResultOfToTensor(CheckLine& line);
/// `%v[0] : vector<4xf32>` becomes `%v[0] : f32 from vector<4xf32>`. False if the line needs the
/// type, and does not show what it is.
bool addResultOfExtract(CheckLine& line);

/// Rewrites the op at `name` as a `linalg.elementwise` of this kind. `kind` is empty if the file's
/// ops of that name became several kinds.
bool writeElementwiseCheck(CheckLine& line, Range name, StringRef kind, Release release);

}  // namespace oplens::rewrite
