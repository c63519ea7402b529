package conversion

import (
	"fairlead.dev/fairlead/api/kueue.x-k8s.io/v1beta2"
	"fairlead.dev/fairlead/internal/queueing/topology"
)

type domain = topology.Domain

type listed struct {
	Domains []domain `json:"domains"`
}

type packed struct {
	Slices []v1beta2.TopologyAssignmentSlice `json:"slices"`
}

func pack(in listed) packed { return packed{topology.Pack(in.Domains)} }

func unpack(in packed) listed { return listed{topology.Unpack(in.Slices)} }
