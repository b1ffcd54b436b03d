// Package ci holds the checks of the project as a whole. They build repro and use it as a person would.
// The scripts beside them are called by .ci/run.
package ci
