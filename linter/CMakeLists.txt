oplens_library(linter oplens_rewrite nlohmann_json::nlohmann_json)
