# Describes this interpreter, one tab-separated fact a line.
say <- function(...) cat(paste("repro", ..., sep = "\t"), sep = "\n")

say("program", file.path(R.home("bin"), "Rscript"))
say("version", R.version.string, basename(extSoftVersion()[["BLAS"]]))
packages <- installed.packages(fields = c("Packaged", "RemoteSha"), noCache = TRUE)
say("package", packages[, "Package"], packages[, "Version"], packages[, "Packaged"], packages[, "RemoteSha"])

# The stage gets the libraries that a start-up file (renv's, say) chose, but runs none of that file's other code.
say("variable", paste0("R_LIBS=", paste(.libPaths(), collapse = .Platform$path.sep)))
say("variable", paste0(c("R_PROFILE_USER=", "R_ENVIRON_USER="), nullfile()))
