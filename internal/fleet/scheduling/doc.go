// Package scheduling chooses the clusters of bindings, and their replicas in each.
//
// Whoever creates a binding or changes its spec calls Schedule on the copy that is
// about to be written, so that scheduling costs no write of its own:
//
//	scheduler := scheduling.For(hub) // hub is the *kube.Cluster
//	scheduler.Schedule(&b.ObjectMeta, &b.Spec, &b.Status) // sets spec.clusters and annotations
//
// Whoever writes a binding's status does so after every change of its generation,
// and has the scheduler fill in its part of the copy first:
//
//	scheduler.Report(&b.ObjectMeta, &b.Spec, &b.Status) // Scheduled, lastScheduledTime, schedulerObserv*
//
// Neither call writes or waits for a member. The package's own controller reschedules
// stored bindings when clusters, room or triggers change, and reports failures.
//
// Cluster affinities are matched by package affinity (affinity.Matches(a, cluster)).
// What eviction tasks mean for Works is in package eviction: Lingering(spec) names the
// clusters whose Work stays as it is, Purging(spec) those whose Work must be gone before
// others are written, and Labels(spec, cluster) the preserved state for a copy.
package scheduling
