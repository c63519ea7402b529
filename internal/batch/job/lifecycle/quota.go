package lifecycle

import batchv1alpha1 "fairlead.dev/fairlead/api/batch.volcano.sh/v1alpha1"

// followQuota keeps a Job within what a ClusterQueue allows. progress.Workload is
// stored before the first pod is made and removed after the last has gone, and the
// quota is not given back in between.
func (d *decision) followQuota() {
	switch {
	case d.plan.Binding || d.finished():
	case d.Withheld == "":
		if d.active() {
			d.progress.Workload = d.Workload
		}
	case d.active() && (d.Group != nil || d.total.live() > d.total.terminating):
		// Like a resumption, this spends no retry and keeps what has succeeded.
		d.stop(batchv1alpha1.JobRestarting, "QuotaWithdrawn", d.Withheld)
		for _, t := range d.tasks {
			for _, p := range t.pods {
				if !p.ended() {
					d.retire(t, p.Index)
				}
			}
		}
	case d.Group == nil && d.total.live() == 0:
		d.progress.Workload = ""
	}
}
