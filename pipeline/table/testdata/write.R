# Writes the same table as write.py.
arrow::write_feather(data.frame(
  seed = 1:4,
  type = factor(c("word", "acronym", "word", NA), levels = c("word", "acronym")),
  item = c("\u00e9t\u00e9", "a text of more than twelve bytes", NA, ""),
  value = c(0.5, NA, -Inf, -2),
  ok = c(TRUE, FALSE, NA, TRUE)
), "r.arrow")
