// Package browser tests the dashboard in Chromium, which must be on PATH:
//
//	go test -tags browser ./test/browser
//
// With FAIRLEAD_SCREENSHOTS set to a folder, the tests save their screens
// there. docs/dashboard.png is one of them.
package browser
