# Blocking in the Rescorla-Wagner rule. One seed is one animal, with its own attention to each cue.

# This reads numbers without a package. For text and lists too, use jsonlite::read_json("params.json").
words <- strsplit(gsub('[{}"]', "", readLines("params.json", warn = FALSE)), "[:,]")[[1]]
params <- as.list(setNames(as.numeric(words[c(FALSE, TRUE)]), words[c(TRUE, FALSE)]))

set.seed(params$seed)
salience <- c(noise = runif(1, 0.5, 1), light = runif(1, 0.5, 1))

# One trial on which a shock follows the cues. They share one error of prediction.
learn <- function(strength, cues) {
  error <- 1 - sum(strength[cues])
  strength[cues] <- strength[cues] + params$rate * salience[cues] * error
  strength
}

rows <- NULL
light <- list()
pretraining <- c(blocking = params$pretraining, control = 0)
for (group in names(pretraining)) {
  strength <- c(noise = 0, light = 0)
  for (trial in seq_len(pretraining[[group]])) strength <- learn(strength, "noise")
  for (trial in 0:params$trials) {
    if (trial > 0) strength <- learn(strength, c("noise", "light"))
    # Rounding keeps the last bits, which differ between machines, out of the golden set.
    rows <- rbind(rows, data.frame(group, cue = names(strength), trial, strength = round(strength, 6)))
  }
  light[[group]] <- strength[["light"]]
}

write.csv(rows, "outputs/strengths.csv", row.names = FALSE)
test <- data.frame(light, ratio = light$blocking / light$control)
write.csv(round(test, 6), "outputs/test.csv", row.names = FALSE)
