# Prints the class of the column v of each folder as JSON, opened as the docs say.
for (folder in commandArgs(trailingOnly = TRUE)) {
  frame <- as.data.frame(arrow::open_dataset(folder))
  cat(jsonlite::toJSON(list(reader = "R", folder = folder, type = class(frame$v)[1]), auto_unbox = TRUE), "\n")
}
