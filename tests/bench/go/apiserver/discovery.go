package main

import "strings"

// Every kind is namespaced, and served at v1.
var kindsByGroup = map[string][]string{
	"":            {"ConfigMap", "Event", "Pod", "Secret"},
	"apps":        {"Deployment", "ReplicaSet"},
	"example.com": {"Backup", "Database", "Stall"},
}

type document = map[string]any

func plural(kind string) string {
	return strings.ToLower(kind) + "s"
}

func discovery(groups ...string) document {
	var items []document
	for _, group := range groups {
		var resources []document
		for _, kind := range kindsByGroup[group] {
			resources = append(resources, document{
				"resource": plural(kind), "singularResource": strings.ToLower(kind), "scope": "Namespaced",
				"responseKind": document{"group": group, "version": "v1", "kind": kind},
				"verbs":        []string{"create", "get", "list", "watch"},
			})
		}
		items = append(items, document{
			"metadata": document{"name": group},
			"versions": []document{{"version": "v1", "freshness": "Current", "resources": resources}},
		})
	}
	return document{"apiVersion": "apidiscovery.k8s.io/v2", "kind": "APIGroupDiscoveryList", "items": items}
}
