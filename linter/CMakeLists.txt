oplens_library(linter HEADERS core USES oplens_rewrite)
