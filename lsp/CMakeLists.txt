oplens_library(lsp oplens_exec oplens_linter oplens_formatter oplens_workspace
               nlohmann_json::nlohmann_json)
