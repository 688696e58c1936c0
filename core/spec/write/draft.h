// The one YAML writer, which lays a tree out as PyYAML's block style does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/spec/yaml/tree.h"

namespace oplens::spec {

/// A YAML node that is about to be written, with the key and the comments of its entry.
struct Draft {
  /// Whole lines of a source, which stand for the entry and its comments.
  struct Verbatim {
    std::string lines;
    size_t column = 0;  ///< Of the entry in them.
  };

  yaml::Kind kind = yaml::Kind::Null;
  std::string key;  ///< In a mapping.
  std::string anchor;
  std::string tag;
  std::string text;
  /// A number, a boolean or a null, which is written as it is. A string is quoted as it needs.
  bool isLiteral = false;
  /// Upstream's generator refuses `|2`, so a text that was written without it must stay so.
  bool mayStateIndent = true;
  std::vector<Draft> children;

  /// Comments on lines of their own. An empty one is a blank line between two paragraphs.
  std::vector<std::string> above;
  std::vector<std::string> below;
  std::string beside;
  std::optional<Verbatim> verbatim;
  /// Its entries keep their order, since an `oplens: fmt off` covers some of it.
  bool isPinned = false;
  const yaml::Node* source = nullptr;

  static Draft string(StringRef text) { return {.kind = yaml::Kind::Scalar, .text = text.str()}; }
  static Draft literal(StringRef text) {
    return {.kind = yaml::Kind::Scalar, .text = text.str(), .isLiteral = true};
  }
  static Draft sequence() { return {.kind = yaml::Kind::Sequence}; }
  static Draft mapping(StringRef tag) { return {.kind = yaml::Kind::Mapping, .tag = tag.str()}; }

  void add(StringRef entryKey, Draft value) {
    value.key = entryKey.str();
    children.push_back(std::move(value));
  }
};

/// From its `---` to its last line break, with `\n` line ends.
std::string writeDocument(const Draft& root);

}  // namespace oplens::spec
