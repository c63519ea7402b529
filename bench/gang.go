package main

import "context"

// gang is throughput on an empty cluster, where only writes and CPU stand in the way.
func gang(ctx context.Context, r *rig, t trial) (result, error) {
	return r.burst(ctx, t, r.jobsOf(t, plain))
}
