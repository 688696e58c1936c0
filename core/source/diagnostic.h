#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/source/edit.h"

namespace oplens {

enum class Severity : uint8_t { Warning, Error };

/// A safe fix cannot change what a working program means, and drops no comment.
enum class Safety : uint8_t { Safe, Unsafe };

struct Note {
  Range range;
  std::string message;
};

/// Edits write `\n`; whoever applies a fix adapts it to the file's line ends.
struct Fix {
  Safety safety = Safety::Safe;
  std::string title;
  std::vector<Edit> edits;
};

struct Diagnostic {
  StringRef rule;  ///< Has static storage.
  Severity severity = Severity::Error;
  Range range;
  std::string message;
  std::vector<Note> notes;
  std::vector<Fix> fixes;  ///< Alternatives, the best first.

  Diagnostic& note(Range where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }
  Diagnostic& fix(Safety safety, std::string title, std::vector<Edit> edits) {
    fixes.push_back({safety, std::move(title), std::move(edits)});
    return *this;
  }
  Diagnostic& fix(Safety safety, std::string title, Edit edit) {
    return fix(safety, std::move(title), std::vector<Edit>{std::move(edit)});
  }
};

inline StringRef nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

}  // namespace oplens
