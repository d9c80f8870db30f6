# glmnet's lasso on given folds. Arguments: values (samples x genes, doubles by row), outcome table, output.
suppressMessages(library(glmnet))
files <- commandArgs(TRUE)
outcome <- read.csv(files[2])
x <- matrix(readBin(files[1], "double", file.size(files[1]) / 8), nrow(outcome), byrow = TRUE)
survival <- "time" %in% names(outcome)
y <- if (survival) survival::Surv(pmax(outcome$time, 1e-6), outcome$event) else cbind(1 - outcome$class, outcome$class)
# Cox fits with hundreds of genes take minutes and are never chosen, so their path stops halfway.
path <- if (survival) list(family = "cox", nlambda = 50, lambda.min.ratio = 0.1) else list(family = "binomial")
set.seed(0)
found <- data.frame(score = numeric(nrow(x)), genes = 0)
for (fold in unique(outcome$fold)) {
  held <- outcome$fold == fold
  fit <- suppressWarnings(do.call(cv.glmnet, c(list(x[!held, ], y[!held, ], nfolds = 5), path)))
  found$score[held] <- predict(fit, x[held, ], s = "lambda.min")
  found$genes[held] <- fit$nzero[fit$index["min", ]]
}
write.csv(found, files[3], row.names = FALSE)
