#pragma once

#include <optional>

#include "core/exec/fast/graph.h"

namespace oplens::exec::fast {

/// Nothing if the body needs a type of more than 64 bits, or a complex op beyond the plain ones.
std::optional<Graph> lower(const LoopNest& nest, const Layout& layout);

}  // namespace oplens::exec::fast
