# Prints whether R reads the same table from two files.
tables <- lapply(commandArgs(trailingOnly = TRUE), arrow::read_parquet)
cat(jsonlite::toJSON(list(reader = "R", same = identical(tables[[1]], tables[[2]])), auto_unbox = TRUE), "\n")
