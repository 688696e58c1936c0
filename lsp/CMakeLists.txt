oplens_library(lsp COLD ALL USES oplens_exec oplens_linter oplens_formatter oplens_workspace
               nlohmann_json::nlohmann_json)
