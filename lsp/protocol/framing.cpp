#include "lsp/protocol/framing.h"

#include <algorithm>
#include <array>
#include <new>

#include "core/source/limits.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxHeaderBytes = 4096;
constexpr size_t kChunkBytes = size_t{64} << 10;
constexpr llvm::StringLiteral kLengthField = "Content-Length:";

/// Of a very long line, only the end.
std::optional<std::string> readLine(std::FILE* in) {
  std::string line;
  for (int c = std::getc(in); c != '\n'; c = std::getc(in)) {
    if (c == EOF) return std::nullopt;
    if (line.size() == kMaxHeaderBytes) line.erase(0, kMaxHeaderBytes / 2);
    line += static_cast<char>(c);
  }
  return line;
}

/// Grows as the bytes arrive, so that a wrong length reserves nothing.
std::optional<Frame> readContent(std::FILE* in, size_t count) {
  Frame frame;
  std::array<char, kChunkBytes> chunk;
  while (count > 0) {
    const size_t wanted = std::min(count, chunk.size());
    if (std::fread(chunk.data(), 1, wanted, in) != wanted) return std::nullopt;
    count -= wanted;
    try {
      if (frame.isWhole) frame.content.append(chunk.data(), wanted);
    } catch (const std::bad_alloc&) {
      frame.isWhole = false;
      frame.content.resize(std::min(frame.content.size(), kFrameStartBytes));
      frame.content.shrink_to_fit();
    }
  }
  return frame;
}

}  // namespace

std::optional<Result<Frame>> readFrame(std::FILE* in) {
  std::optional<std::string> lengthText;
  bool hasHeader = false;
  while (true) {
    const std::optional<std::string> line = readLine(in);
    if (!line) return std::nullopt;
    const StringRef field = StringRef(*line).trim();
    if (field.empty() && hasHeader) break;
    hasHeader = !field.empty();
    // The content of a frame that had a bad header runs into the next header's first line.
    if (const size_t at = field.rfind_insensitive(kLengthField); at != StringRef::npos) {
      lengthText = field.drop_front(at + kLengthField.size()).trim();
    }
  }
  size_t length = 0;
  if (!lengthText || StringRef(*lengthText).getAsInteger(10, length)) {
    return Problem{{}, "the header has no valid Content-Length"};
  }
  if (length > kMaxFileBytes) return Problem{{}, "the message is larger than 1 GiB"};
  return readContent(in, length);
}

void writeFrame(std::FILE* out, StringRef content) {
  std::fputs(formatted("{0} {1}\r\n\r\n", kLengthField, content.size()).c_str(), out);
  std::fwrite(content.data(), 1, content.size(), out);
  std::fflush(out);
}

}  // namespace oplens::lsp
