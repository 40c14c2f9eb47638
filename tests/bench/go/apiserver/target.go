package main

import "strings"

// A target is what the path of a request names. Its name is empty for a whole collection.
type target struct {
	group, namespace, resource, name string
}

// parseTarget reads /api/v1/REST or /apis/GROUP/v1/REST, where REST is [namespaces/NAMESPACE/]RESOURCE[/NAME].
func parseTarget(path string) (t target) {
	prefix, rest, _ := strings.Cut(path, "/v1/")
	if strings.HasPrefix(prefix, "/apis/") {
		t.group = strings.TrimPrefix(prefix, "/apis/")
	}
	if parts := strings.SplitN(rest, "/", 3); len(parts) == 3 && parts[0] == "namespaces" {
		t.namespace, rest = parts[1], parts[2]
	}
	t.resource, t.name, _ = strings.Cut(rest, "/")
	return t
}

// notFound names the object in its details, which is how a client tells a missing object from an unserved path.
func (t target) notFound() document {
	return document{
		"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "NotFound", "code": 404,
		"message": t.resource + ` "` + t.name + `" not found`,
		"details": document{"name": t.name, "group": t.group, "kind": t.resource},
	}
}
