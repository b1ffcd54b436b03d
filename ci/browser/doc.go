// Package browser has a test that opens the report and the diff page in headless Chromium. It needs the build tag
// integration, and chromium on PATH.
package browser
