#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/op/structured_op.h"
#include "core/source/language.h"
#include "core/source/rule_levels.h"

namespace oplens {

namespace ir {
class DialectSet;
}
namespace spec {
struct Fork;
}

/// The ops of the file that a spec was generated from.
struct SpecSource {
  std::string path;  ///< As the configuration names it.
  std::vector<std::shared_ptr<const op::StructuredOp>> ops;
  std::vector<std::string> unreadableOps;  ///< The names of those that have errors.
};

/// What a project calls its dialect in ODS and C++. Each may be empty; see docs/generating.md.
struct OdsNames {
  std::string cppNamespace;
  std::string baseClass;   ///< The TableGen class that its ops derive from.
  std::string dialectDef;  ///< The TableGen record of the dialect.
};

/// All that configuration and flags say about one file.
struct FileSettings {
  Language language = Language::Ir;
  std::optional<Release> target;
  RuleLevels levels;
  std::optional<unsigned> maxWidth;

  /// For IR. Null if the configuration adds nothing to the built-in dialects.
  std::shared_ptr<const ir::DialectSet> dialects;

  // For op definitions; set if the file is registered.
  std::string dialect;
  OdsNames odsNames;
  std::shared_ptr<const spec::Fork> fork;
  std::map<std::string, RuleLevels, std::less<>> levelsByOp;
  std::shared_ptr<const SpecSource> source;
};

}  // namespace oplens
