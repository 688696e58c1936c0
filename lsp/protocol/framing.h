// The base protocol: a header that gives the length, a blank line, and the content.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "core/source/result.h"

namespace oplens::lsp {

inline constexpr size_t kFrameStartBytes = 4096;

struct Frame {
  std::string content;
  /// False if it did not fit in memory. `content` is then only its start.
  bool isWhole = true;
};

/// The next frame, or what is wrong with its header; nothing at the end of the input.
/// After a bad header, the next call finds the next good one.
std::optional<Result<Frame>> readFrame(std::FILE* in);
void writeFrame(std::FILE* out, StringRef content);

}  // namespace oplens::lsp
