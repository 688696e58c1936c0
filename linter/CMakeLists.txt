oplens_library(linter core oplens_rewrite)
