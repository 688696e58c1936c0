oplens_library(linter oplens_rewrite)
