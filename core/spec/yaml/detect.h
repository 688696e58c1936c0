#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/spec/schema.h"
#include "core/spec/yaml/tree.h"

namespace oplens::spec {

/// The schemas that the documents of one file can have.
class Schemas {
 public:
  Schemas(std::optional<Release> target, const std::shared_ptr<const Fork>& fork);

  /// The one whose role key and role spellings most args use. The other keys settle a tie, and
  /// then the newest wins.
  std::shared_ptr<const Schema> detect(const yaml::Node& root) const;

 private:
  std::vector<std::shared_ptr<const Schema>> newestFirst_;
};

}  // namespace oplens::spec
