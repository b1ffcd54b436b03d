# Regresses each item's N400 amplitude after unrelated primes on its number of orthographic neighbours.
items <- as.data.frame(arrow::read_feather("inputs/items.arrow"))
trials <- as.data.frame(arrow::read_feather("inputs/trials.arrow"))

amplitudes <- aggregate(window ~ seed + network + item, trials[trials$condition == "unrelated", ], mean)
amplitudes <- merge(amplitudes, items[c("seed", "item", "neighbours")])

fit <- function(rows) {
  model <- lm(window ~ neighbours, rows)
  interval <- confint(model)["neighbours", ]
  data.frame(rows[1, c("seed", "network")],
    items = nrow(rows), slope = coef(model)[["neighbours"]], low = interval[[1]], high = interval[[2]]
  )
}
slopes <- do.call(rbind, lapply(split(amplitudes, amplitudes[c("network", "seed")], drop = TRUE), fit))
arrow::write_feather(slopes, "outputs/slopes.arrow")

networks <- split(amplitudes, amplitudes$network, drop = TRUE)
png("figures/neighbours.png", width = 960, height = 450, res = 120)
par(mfrow = c(1, length(networks)), mar = c(4, 4, 2, 1))
for (name in names(networks)) {
  rows <- networks[[name]]
  plot(window ~ neighbours, rows, main = name, ylab = "N400 amplitude", ylim = range(amplitudes$window), col = "#00000060")
  abline(lm(window ~ neighbours, rows), col = "#D55E00", lwd = 2)
}
invisible(dev.off())
