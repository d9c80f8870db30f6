# Makes cohort.csv and cohort.expected.csv, in this folder.
library(limma)
library(survival)
set.seed(1)
n <- 72
level <- seq(2, 12, length.out = 60)
noise <- sqrt(6 / rchisq(60, 6)) * 3 / level
genes <- round(matrix(rnorm(n * 60, rep(level, each = n), rep(noise, each = n)), n), 2)
colnames(genes) <- paste0("g", 1:60)
s <- data.frame(
  arm = c("control", "drug"), kind = c("a", "b", "c"), pair = paste0("p", rep(1:36, each = 2)),
  sex = sample(c("F", "M"), n, TRUE), site = paste0("s", rep(1:9, each = 8)), age = round(rnorm(n, 60, 9))
)
s$time <- ceiling(8 * rexp(n, exp(scale(genes[, 1]) + scale(s$age) / 2)))  # with many ties
s$event <- rbinom(n, 1, 0.7)
genes[, 2:5] <- genes[, 2:5] + (s$arm == "drug")
write.csv(cbind(s, genes), "cohort.csv", row.names = FALSE, quote = FALSE)

linear <- function(formula, terms) {
  top <- topTable(eBayes(lmFit(t(genes), model.matrix(formula, s)), trend = TRUE), terms, Inf, sort.by = "none")
  cbind(effect = if (length(terms) == 1) top$logFC else NA, p_value = top$P.Value, fdr = top$adj.P.Val)
}
cox <- function(formula) {
  fits <- t(apply(genes, 2, function(gene) coef(summary(coxph(formula, cbind(s, gene))))["gene", c(1, 5)]))
  cbind(effect = fits[, 1], p_value = fits[, 2], fdr = p.adjust(fits[, 2], "BH"))
}
models <- list(
  "arm" = linear(~arm, 2), "arm pair" = linear(~ arm + pair, 2), "kind sex age" = linear(~ kind + sex + age, 2:3),
  "age site" = linear(~ age + site, 2), "time" = cox(Surv(time, event) ~ gene),
  "time sex age" = cox(Surv(time, event) ~ gene + sex + age),
  "time site age" = cox(Surv(time, event) ~ gene + strata(site) + age)
)
rows <- lapply(names(models), function(m) data.frame(model = m, gene = colnames(genes), signif(models[[m]], 8)))
write.csv(do.call(rbind, rows), "cohort.expected.csv", row.names = FALSE, quote = FALSE)
