// Package scheduling chooses the clusters of bindings, and their replicas in each.
//
// Whoever creates a binding or changes its spec calls Schedule on the copy that is
// about to be written, so that scheduling costs no write of its own. Whoever writes
// a binding's status does so after every change of its generation, and calls Report
// on the copy first. Neither call writes or waits for a member. Whoever writes Works
// creates and changes none for a binding that is OverQuota.
//
// The package's own controller reschedules stored bindings when clusters, room or
// triggers change, and reports failures.
package scheduling
