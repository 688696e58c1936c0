#include "workspace/dialects/cache.h"

#include <sys/stat.h>

#include <chrono>
#include <tuple>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "core/source/version.h"
#include "tablegen/packing.h"
#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

constexpr size_t kDigestSize = 32;

std::string digestOf(StringRef text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return formatted("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

std::optional<struct stat> statusOf(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

/// The time of the last change is among it, which no program can set back.
std::string stampOf(const struct stat& status) {
  tablegen::Packer stamp;
  stamp.number(status.st_ino).number(status.st_size).number(status.st_mtim.tv_sec);
  return stamp.number(status.st_ctim.tv_sec).number(status.st_ctim.tv_nsec).bytes;
}

/// Whether another change could still get the same time, from a clock that moves in steps.
bool hasJustChanged(const struct stat& status) {
  using namespace std::chrono;
  const auto changed = seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
  const milliseconds step(status.st_ctim.tv_nsec == 0 ? 2000 : 20);
  return abs(system_clock::now().time_since_epoch() - changed) < step;
}

const std::string& buildOfProgram() {
  static const std::string build = [] {
    const auto status = statusOf("/proc/self/exe");
    return status ? formatted("{0} {1}.{2}", status->st_size, status->st_mtim.tv_sec,
                              status->st_mtim.tv_nsec)
                  : std::string(kVersion);
  }();
  return build;
}

}  // namespace

void Stamps::add(StringRef path) {
  for (; !path.empty() && !byPath_.contains(path); path = llvm::sys::path::parent_path(path)) {
    if (const auto status = statusOf(path.str())) {
      byPath_.emplace(path, hasJustChanged(*status) ? "" : stampOf(*status));
      return;
    }
  }
}

std::string Stamps::pack() const {
  tablegen::Packer out;
  for (const auto& [path, stamp] : byPath_) out.text(path).text(stamp);
  return out.bytes;
}

bool Stamps::areCurrent(StringRef packed) {
  for (tablegen::Unpacker in{packed}; !in.rest.empty();) {
    const auto status = statusOf(in.text().str());
    if (!status || stampOf(*status) != in.text()) return false;
  }
  return true;
}

Cache Cache::ofUser() {
  llvm::SmallString<128> folder;
  const bool isFound = llvm::sys::path::cache_directory(folder) && folder.starts_with("/");
  return Cache(isFound ? (folder + "/oplens").str() : "");
}

std::string Cache::pathOf(StringRef key) const {
  // LLVM's pruning looks only at names with this prefix.
  return folder_ + "/llvmcache-" + digestOf(buildOfProgram() + digestOf(key));
}

std::optional<std::string> Cache::find(StringRef key) const {
  if (folder_.empty()) return std::nullopt;
  Result<std::string, Failure> entry = readFile(pathOf(key));
  if (!entry || entry->size() < kDigestSize) return std::nullopt;
  const size_t size = entry->size() - kDigestSize;
  if (!entry->ends_with(digestOf(StringRef(*entry).take_front(size)))) return std::nullopt;
  entry->resize(size);
  return *std::move(entry);
}

void Cache::keep(StringRef key, StringRef content) const {
  if (folder_.empty() || llvm::sys::fs::create_directories(folder_)) return;
  std::ignore = writeFile(pathOf(key), content.str() + digestOf(content));
  // Now and then, this removes what has not been used for a week.
  llvm::pruneCache(folder_, {.MaxSizePercentageOfAvailableSpace = 0, .MaxSizeFiles = 5000});
}

Cache::Made Cache::findOrMake(StringRef key, function_ref<Made(Stamps&)> make) const {
  if (std::optional<std::string> entry = find(key)) {
    tablegen::Unpacker in{*entry};
    if (Stamps::areCurrent(in.text()))
      return std::move(entry->erase(0, entry->size() - in.rest.size()));
  }
  Stamps stamps;
  Made made = make(stamps);
  if (made) keep(key, tablegen::Packer().text(stamps.pack()).bytes + *made);
  return made;
}

}  // namespace oplens::workspace
