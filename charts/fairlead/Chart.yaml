apiVersion: v2
name: fairlead
description: Gang scheduling, queues, rollouts and fleets for Kubernetes
type: application
version: 0.0.0-dev
appVersion: dev
kubeVersion: ">=1.34.0-0"
