#include "core/exec/request.h"

#include <array>
#include <cmath>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::exec {
namespace {

/// `512M`, `8G`, `8GiB`.
std::optional<uint64_t> parseBytes(StringRef text) {
  uint64_t count = 0;
  if (text.consumeInteger(10, count) || count == 0) return std::nullopt;
  if (!text.consume_back("iB")) text.consume_back("B");
  if (text.empty()) return count;
  const size_t unit = StringRef("KMGT").find_insensitive(text);
  if (text.size() > 1 || unit == StringRef::npos) return std::nullopt;
  const size_t shift = 10 * (unit + 1);
  if (count > (uint64_t{INT64_MAX} >> shift)) return std::nullopt;
  return count << shift;
}

}  // namespace

ArrayRef<StringRef> requestFlags() {
  static constexpr std::array<StringRef, 10> kFlags{"entry",  "op",        "input", "attr",
                                                    "expect", "tolerance", "trace", "engine",
                                                    "vscale", "max-memory"};
  return kFlags;
}

std::optional<std::string> Request::set(StringRef flag, StringRef value) {
  const auto refusal = [&](StringRef wanted) {
    return formatted("--{0} takes {1}, not '{2}'", flag, wanted, printable(value));
  };
  if (flag == "entry") {
    entry = value;
  } else if (flag == "op") {
    builtin = value;
  } else if (flag == "input") {
    inputs.push_back(value.str());
  } else if (flag == "attr") {
    attributes.push_back(value.str());
  } else if (flag == "expect") {
    expected.push_back(value.str());
  } else if (flag == "trace") {
    trace = value;
  } else if (flag == "tolerance") {
    if (!llvm::to_float(value, tolerance) || !std::isfinite(tolerance) || tolerance < 0) {
      return refusal("a number such as 1e-5");
    }
  } else if (flag == "engine") {
    if (value != "exact" && value != "fast") return refusal("'exact' or 'fast'");
    engine = value == "exact" ? Engine::Exact : Engine::Fast;
  } else if (flag == "vscale") {
    if (value.getAsInteger(10, vscale) || vscale < 1 || vscale > kMaxVscale) {
      return refusal(formatted("a number from 1 to {0}", kMaxVscale));
    }
    isVscaleGiven = true;
  } else if (flag == "max-memory") {
    const std::optional<uint64_t> bytes = parseBytes(value);
    if (!bytes) return refusal("a size such as 512M or 8G");
    memoryLimit = *bytes;
  } else {
    return unknownName("option", flag, requestFlags());
  }
  if (!entry.empty() && !builtin.empty()) return "--entry and --op do not go together";
  return std::nullopt;
}

}  // namespace oplens::exec
