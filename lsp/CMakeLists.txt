oplens_library(lsp outer oplens_exec oplens_linter oplens_formatter oplens_workspace
               nlohmann_json::nlohmann_json)
