#include "workspace/file_io.h"

#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "core/source/huge_pages.h"
#include "workspace/interrupts.h"

namespace oplens::workspace {
namespace {

namespace fs = llvm::sys::fs;

Failure cannot(StringRef verb, StringRef path, std::error_code error) {
  return {path.str(), formatted("cannot {0} the file: {1}", verb, error.message())};
}

Failure tooLarge(StringRef path, size_t maxBytes) {
  return {.path = path.str(),
          .message = formatted("the file is larger than the limit of {0} MiB", maxBytes >> 20),
          .isPastLimit = true};
}

/// Reads by chunks, since a pipe or a device has no size and may have no end.
Result<std::string, Failure> readToEnd(fs::file_t file, StringRef path, size_t maxBytes) {
  constexpr size_t kChunk = size_t{64} << 10;
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status)) return cannot("read", path, error);
  const size_t expectedSize = fs::is_regular_file(status) ? status.getSize() : 0;
  if (expectedSize > maxBytes) return tooLarge(path, maxBytes);

  std::string text;
  text.reserve(expectedSize + 1);
  preferHugePages(text.data(), expectedSize);
  text.resize(expectedSize + 1);
  size_t size = 0;
  while (size <= maxBytes) {
    if (size == text.size()) text.resize(size + kChunk);
    llvm::Expected<size_t> count = fs::readNativeFile(file, {&text[size], text.size() - size});
    if (!count) return cannot("read", path, llvm::errorToErrorCode(count.takeError()));
    if (*count == 0) {
      text.resize(size);
      return text;
    }
    size += *count;
  }
  return tooLarge(path, maxBytes);
}

std::error_code writeAll(int file, StringRef content) {
  llvm::raw_fd_ostream out(file, /*shouldClose=*/false);
  out << content;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

/// Access control lists are among them. One that this user may not set is left out.
void copyExtendedAttributes(const std::string& from, int to) {
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(listxattr(from.c_str(), names.data(), names.size()), 0));
  for (const StringRef name : llvm::split(names, '\0')) {
    if (name.empty()) continue;
    std::string value(XATTR_SIZE_MAX, '\0');
    const ssize_t size = getxattr(from.c_str(), name.str().c_str(), value.data(), value.size());
    if (size >= 0) fsetxattr(to, name.str().c_str(), value.data(), size, 0);
  }
}

/// Gives a new file the access rights of the one that it will replace.
std::error_code inheritRights(int file, StringRef path, const fs::file_status& original) {
  // Two calls, since only root may give a file away, but any member of a group may give it to that.
  constexpr auto kUnchanged = static_cast<uint32_t>(-1);
  std::ignore = fs::changeFileOwnership(file, kUnchanged, original.getGroup());
  std::ignore = fs::changeFileOwnership(file, original.getUser(), kUnchanged);
  copyExtendedAttributes(path.str(), file);
  return fs::setPermissions(file, original.permissions());
}

std::error_code fill(int file, StringRef content, StringRef target,
                     const fs::file_status& original) {
  if (const std::error_code error = writeAll(file, content)) return error;
  if (fs::exists(original)) {
    if (const std::error_code error = inheritRights(file, target, original)) return error;
  }
  // Without this, a power cut just after the rename can leave an empty file.
  return fsync(file) == 0 ? std::error_code() : std::error_code(errno, std::generic_category());
}

std::error_code replace(StringRef target, StringRef content, const fs::file_status& original) {
  const DeferredInterrupts interrupts;
  if (interrupts.isTooLate()) return std::make_error_code(std::errc::interrupted);
  // The original may be private, so its copy is too until it has the same rights.
  const unsigned mode =
      fs::exists(original) ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write;
  // The temporary name is hidden, so that a leftover from a SIGKILL is never taken for input.
  llvm::SmallString<256> model(llvm::sys::path::parent_path(target));
  llvm::sys::path::append(model, ".oplens-");
  llvm::SmallString<256> temporary;
  int file = -1;
  std::error_code error;
  // LLVM's own unique names would also replace any % in the folder's name.
  do {
    fs::createUniquePath("%%%%%%%%", temporary, /*MakeAbsolute=*/false);
    temporary.insert(temporary.begin(), model.begin(), model.end());
    error = fs::openFileForWrite(temporary, file, fs::CD_CreateNew, fs::OF_None, mode);
  } while (error == std::errc::file_exists);
  if (error) return error;

  error = fill(file, content, target, original);
  if (const std::error_code closing = fs::closeFile(file); !error) error = closing;
  if (!error) error = fs::rename(temporary, target);
  if (error) std::ignore = fs::remove(temporary);
  return error;
}

/// For a device or a pipe, which a rename would destroy.
std::error_code writeInPlace(StringRef path, StringRef content) {
  int file = -1;
  if (const std::error_code error = fs::openFileForWrite(path, file)) return error;
  const std::error_code error = writeAll(file, content);
  std::ignore = fs::closeFile(file);
  return error;
}

}  // namespace

std::string absolutePath(StringRef path) {
  llvm::SmallString<256> absolute(path);
  std::ignore = fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

std::string relativePath(StringRef folder, StringRef path) {
  return std::filesystem::path(path.str()).lexically_relative(folder.str()).string();
}

bool isWithin(StringRef path, StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with("/"));
}

Result<std::string, Failure> readFile(StringRef path, size_t maxBytes) {
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file) return cannot("read", path, llvm::errorToErrorCode(file.takeError()));
  Result<std::string, Failure> text = readToEnd(*file, path, maxBytes);
  std::ignore = fs::closeFile(*file);
  return text;
}

Result<std::string, Failure> readStandardInput(StringRef name) {
  return readToEnd(fs::getStdinHandle(), name, kMaxFileBytes);
}

std::optional<Failure> writeFile(StringRef path, StringRef content,
                                 std::optional<StringRef> expected) {
  fs::file_status original;
  std::ignore = fs::status(path, original);  // A new file has none.
  llvm::SmallString<256> target(path);
  std::error_code error;
  if (fs::is_regular_file(original)) {
    // A rename needs no right to the file itself, so ask.
    if ((original.permissions() & fs::all_write) == fs::no_perms || !fs::can_write(path)) {
      return Failure{path.str(), "the file is read-only, so it is left as it is"};
    }
    if (expected) {
      const Result<std::string, Failure> current = readFile(path);
      if (!current) return current.error();
      if (*current != *expected) {
        return Failure{path.str(), "the file changed after it was read, so it is left as it is"};
      }
    }
    error = fs::real_path(path, target);
  }
  if (!error) {
    error =
        fs::is_other(original) ? writeInPlace(path, content) : replace(target, content, original);
  }
  return error ? std::optional(cannot("write", path, error)) : std::nullopt;
}

}  // namespace oplens::workspace
