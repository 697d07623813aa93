# Prints the columns id and p of each folder as JSON, opened as the docs say.
for (folder in commandArgs(trailingOnly = TRUE)) {
  frame <- as.data.frame(arrow::open_dataset(folder))
  rows <- data.frame(id = as.character(frame$id), p = as.character(frame$p))
  reading <- list(reader = "R", folder = folder, rows = rows)
  cat(jsonlite::toJSON(reading, auto_unbox = TRUE, na = "null"), "\n")
}
