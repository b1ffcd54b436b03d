# Describes this interpreter, one tab-separated fact a line.
say <- function(...) writeLines(paste("repro", ..., sep = "\t"))

cat("\n") # A start-up file may have left a line open.
say("program", file.path(R.home("bin"), "Rscript"))
say("version", R.version.string, basename(extSoftVersion()[["BLAS"]]))

packages <- utils::installed.packages(fields = c("Repository", "Packaged"), noCache = TRUE)
say("package", packages[, "Package"], packages[, "Version"], packages[, "Packaged"])
# A package that is not from a repository can change under one version.
unpublished <- packages[is.na(packages[, "Repository"]) & !packages[, "Priority"] %in% "base", , drop = FALSE]
files <- list.files(file.path(unpublished[, "LibPath"], unpublished[, "Package"]), recursive = TRUE, full.names = TRUE)
say("package", tools::md5sum(files))
builds <- list.files(file.path(R.home(), "..", "..", "conda-meta"), "[.]json$") # conda also installs the C libraries.
say("package", builds)

used <- packages[!duplicated(packages[, "Package"]) & !packages[, "Priority"] %in% "base", , drop = FALSE]
say("software", ifelse(is.na(used[, "Repository"]), "local", "renv"), paste(used[, "Package"], used[, "Version"], sep = "@"))
say("software", "conda", sub("^(.*)-([^-]*)-([^-]*)[.]json$", "\\1=\\2=\\3", builds))

# The stage gets the libraries that a start-up file (renv's, say) chose, but runs none of that file's other code.
say("variable", paste0(c("R_LIBS=", "R_LIBS_USER=", "R_LIBS_SITE="), paste(.libPaths(), collapse = .Platform$path.sep)))
say("variable", paste0(c("R_PROFILE_USER=", "R_ENVIRON_USER="), nullfile()))
