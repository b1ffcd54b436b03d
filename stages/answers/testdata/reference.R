# Prints reference.csv from the trials of the toy study. TestRGivesTheReference runs it.
d <- read.csv(commandArgs(TRUE))
say <- function(name, ...) cat(paste(c(name, signif(unname(c(...)), 9)), collapse = ","), "\n", sep = "")
say_t <- function(name, t) say(name, mean(t$conf.int), t$conf.int, t$statistic, t$parameter)
cells <- function(d, value, unit) tapply(d[[value]], list(d[[unit]], d$condition), mean, na.rm = TRUE)
level <- function(m, pattern) rowMeans(m[, grepl(pattern, colnames(m)), drop = FALSE], na.rm = TRUE)
priming <- function(m, pattern) level(m, paste0("^far/", pattern)) - level(m, paste0("^near/", pattern))

within <- function(name, m) {
  say_t(paste(name, "relation: far - near"), t.test(level(m, "^far"), level(m, "^near"), paired = TRUE))
  say_t(paste(name, "(relation: far - near) × (lag: 0 - 1)"), t.test(priming(m, "0"), priming(m, "1"), paired = TRUE))
}
between <- function(name, m) {
  say_t(paste(name, "rarity"), t.test(m[, "far/0/rare"], m[, "far/0/common"]))
  say_t(paste(name, "rarity by priming"), t.test(priming(m, "0/rare"), priming(m, "0/common")))
}

trials <- d[d$occurrence == 1, ]
rows <- d[d$seed == 1, ]
within("seeds", cells(trials, "size", "seed"))
within("people", cells(rows, "human", "participant"))
by_target <- cells(trials[trials$seed == 1, ], "size", "target")
between("targets", by_target)
say_t("targets priming of rare", t.test(by_target[, "far/0/rare"], by_target[, "near/0/rare"], paired = TRUE))

key <- function(d) paste(d$condition, d$prime, d$target)
items <- aggregate(cbind(size, length) ~ key(trials), trials, mean)
items$human <- tapply(rows$human, key(rows), mean, na.rm = TRUE)[items[[1]]]
items$list <- tapply(rows$list, key(rows), min)[items[[1]]]
r <- cor.test(items$size, items$human)
say("r", r$estimate, r$conf.int)
base <- lm(human ~ length + list, items)
partial <- cor(resid(base), resid(lm(size ~ length + list, items)))
margin <- qnorm(0.975) / sqrt(nrow(items) - 3 - (base$rank - 1))
r2 <- summary(base)$r.squared
say("beyond", r2, summary(update(base, . ~ . + size))$r.squared - r2, partial, tanh(atanh(partial) + c(-1, 1) * margin))

m <- tapply(rows$human, list(key(rows), rows$participant), mean)
halves <- mean(combn(ncol(m), ncol(m) / 2, function(i) cor(rowMeans(m[, i], na.rm = TRUE), rowMeans(m[, -i], na.rm = TRUE))))
say("reliability", 2 * halves / (1 + halves))
