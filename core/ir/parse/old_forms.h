// Gives an op in the generic form of an older release the attributes and groups of today's.
#pragma once

#include "core/ir/parse/op_parser.h"

namespace oplens::ir {

void updateOldAttributes(OpParser& parser, Draft& draft);
/// For the ops that have several open groups and, in some release, no attribute for their sizes.
std::optional<SmallVector<int64_t, 4>> impliedSegments(Draft& draft);
/// Some ops have gained or lost a group.
void updateOldSegments(Storage& storage, Draft& draft, SmallVectorImpl<int64_t>& sizes);

}  // namespace oplens::ir
