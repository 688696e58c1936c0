#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lsp/features/analysis.h"
#include "lsp/protocol/positions.h"
#include "workspace/workspace.h"

namespace oplens::lsp {

/// A text and what is known of it, which is worked out when first asked for and dropped by an edit.
class Document {
 public:
  struct Source {
    std::string uri;
    std::string languageId;  ///< The client's; empty for a file read from the disk.
    std::optional<int64_t> version;
    std::string text;
  };

  Document(Source source, workspace::Workspace& workspace, ColumnUnit unit);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Source& source() const { return source_; }
  const std::string& uri() const { return source_.uri; }
  const std::string& text() const { return source_.text; }
  /// Empty if it is no file of this machine.
  const std::string& path() const { return path_; }

  void edit(Range range, StringRef replacement);
  void setVersion(int64_t version) { source_.version = version; }
  /// For when the configuration or a spec has changed.
  void forgetAnalysis() { known_.reset(); }

  /// Notes what is about to be published; false if the client has just that already.
  bool recordPublication(const Json& params);

  const Positions& positions();
  /// False for YAML and Python that define no ops.
  bool isInput() { return known().isInput; }
  /// The defaults if there is a `failure`.
  const FileSettings& settings() { return known().settings; }
  /// What is wrong with its configuration; or with itself, if it is one.
  const std::optional<workspace::Failure>& failure() { return known().failure; }
  const Analysis& analysis();
  const std::vector<Diagnostic>& findings();

 private:
  struct Known {
    bool isInput = false;
    FileSettings settings;
    std::optional<workspace::Failure> failure;
    std::unique_ptr<Analysis> analysis;
    std::optional<std::vector<Diagnostic>> findings;
  };

  Known& known();
  Language language() const;

  Source source_;
  std::string path_;
  workspace::Workspace& workspace_;
  ColumnUnit unit_;
  std::optional<Positions> positions_;
  std::unique_ptr<Known> known_;
  Json published_;
};

}  // namespace oplens::lsp
