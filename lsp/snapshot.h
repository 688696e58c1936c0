#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lsp/features/analysis.h"
#include "lsp/lazy.h"
#include "lsp/protocol/positions.h"
#include "workspace/workspace.h"

namespace oplens::lsp {

/// One version of a document and what is known of it, which is worked out when first asked for.
/// It never changes, so any thread may read it: an edit, or a new configuration, makes another.
class Snapshot : public std::enable_shared_from_this<Snapshot> {
 public:
  struct Source {
    std::string uri;
    std::string languageId;  ///< The client's; empty for a file read from the disk.
    std::optional<int64_t> version;
    std::string text;
  };

  Snapshot(std::shared_ptr<const Source> source, workspace::Workspace& workspace, ColumnUnit unit);
  /// Of a file that is not open. `path` is absolute.
  Snapshot(StringRef path, std::string text, workspace::Workspace& workspace, ColumnUnit unit);

  const std::shared_ptr<const Source>& source() const { return source_; }
  const std::string& uri() const { return source_->uri; }
  std::optional<int64_t> version() const { return source_->version; }
  const std::string& text() const { return source_->text; }
  /// Empty if it is no file of this machine.
  const std::string& path() const { return path_; }

  const Positions& positions() const;
  /// False for YAML and Python that define no ops, and for any text in another language.
  bool isInput() const { return configured().isInput; }
  /// The defaults if there is a `failure`.
  const FileSettings& settings() const { return configured().settings; }
  /// What is wrong with its configuration, or with the document itself if that is a configuration
  /// or cannot be read.
  const std::optional<workspace::Failure>& failure() const { return configured().failure; }
  const Analysis& analysis() const;
  const std::vector<Diagnostic>& findings() const;
  /// Drops the findings that the baseline holds. `text` is this document's, perhaps with fixes.
  void dropKnown(StringRef text, std::vector<Diagnostic>& findings) const;

 private:
  struct Configured {
    bool isInput = false;
    FileSettings settings;
    std::optional<workspace::Failure> failure;
    std::vector<workspace::BaselineEntry> known;
  };

  const Configured& configured() const;
  Configured configure() const;
  bool holdsOps(Language language) const;

  std::shared_ptr<const Source> source_;
  std::string path_;
  workspace::Workspace& workspace_;
  ColumnUnit unit_;
  Lazy<Positions> positions_;
  Lazy<Configured> configured_;
  Lazy<std::unique_ptr<Analysis>> analysis_;
  Lazy<std::vector<Diagnostic>> findings_;
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

}  // namespace oplens::lsp
