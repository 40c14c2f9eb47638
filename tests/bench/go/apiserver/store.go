package main

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
)

const (
	generatedResource = "replicasets"
	generatedName     = "service-%07d-86cf9fd75c"
	perNamespace      = 1000
)

// A real list of metadata is mostly labels, annotations and managedFields, which a client has to skip.
const generatedMetadata = `{"name":"` + generatedName + `","namespace":"%s","uid":"%x-%x-%x-%x-%x",` +
	`"resourceVersion":"1","generation":1,"creationTimestamp":"2025-01-01T00:00:00Z",` +
	`"labels":{"app.kubernetes.io/name":"service","app.kubernetes.io/part-of":"shop","pod-template-hash":"86cf9fd75c"},` +
	`"annotations":{"deployment.kubernetes.io/desired-replicas":"3","deployment.kubernetes.io/revision":"1"},` +
	`"ownerReferences":[{"apiVersion":"apps/v1","kind":"Deployment","name":"service",` +
	`"uid":"0f0e5a52-7c1d-4b53-9d0a-3f6c1a2b4c5d","controller":true,"blockOwnerDeletion":true}],` +
	`"managedFields":[{"manager":"kube-controller-manager","operation":"Update","apiVersion":"apps/v1",` +
	`"time":"2025-01-01T00:00:00Z","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{".":{},` +
	`"f:deployment.kubernetes.io/desired-replicas":{},"f:deployment.kubernetes.io/revision":{}},"f:labels":{".":{},` +
	`"f:app.kubernetes.io/name":{},"f:app.kubernetes.io/part-of":{},"f:pod-template-hash":{}}},` +
	`"f:spec":{"f:replicas":{},"f:selector":{},"f:template":{"f:spec":{"f:containers":{}}}}}}]}`

type givenObject struct {
	Kind     string
	Metadata document
}

// A collection holds `generated` objects, which are computed from their position, and then the given ones.
type collection struct {
	generated int
	given     []document
}

func loadCollections(file string, generated int) (map[string]collection, error) {
	var objects []givenObject
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &objects)
	}
	collections := map[string]collection{generatedResource: {generated: generated}}
	for _, object := range objects {
		entry := collections[plural(object.Kind)]
		entry.given = append(entry.given, object.Metadata)
		collections[plural(object.Kind)] = entry
	}
	return collections, err
}

// The first thousand share the namespace of the recorded reviews.
func generatedNamespace(position int) string {
	if position < perNamespace {
		return "team-a"
	}
	return "team-" + strconv.Itoa(position/perNamespace)
}

func (c collection) size() int {
	return c.generated + len(c.given)
}

func (c collection) find(namespace, name string) (position int, found bool) {
	for index, metadata := range c.given {
		if metadata["namespace"] == namespace && metadata["name"] == name {
			return c.generated + index, true
		}
	}
	_, err := fmt.Sscanf(name, "service-%d-", &position)
	return position, err == nil && position < c.generated &&
		name == fmt.Sprintf(generatedName, position) && namespace == generatedNamespace(position)
}

func (c collection) writeMetadata(w io.Writer, position int) {
	if position >= c.generated {
		json.NewEncoder(w).Encode(c.given[position-c.generated])
		return
	}
	uid := md5.Sum([]byte(strconv.Itoa(position)))
	fmt.Fprintf(w, generatedMetadata, position, generatedNamespace(position),
		uid[:4], uid[4:6], uid[6:8], uid[8:10], uid[10:])
}

func (c collection) writeObject(w io.Writer, position int) {
	io.WriteString(w, `{"kind":"PartialObjectMetadata","apiVersion":"meta.k8s.io/v1","metadata":`)
	c.writeMetadata(w, position)
	io.WriteString(w, "}")
}

func (c collection) writeList(w io.Writer, from, to int, continueToken string) {
	fmt.Fprintf(w, `{"kind":"PartialObjectMetadataList","apiVersion":"meta.k8s.io/v1",`+
		`"metadata":{"resourceVersion":"1","continue":%q},"items":[`, continueToken)
	for position := from; position < to; position++ {
		if position > from {
			io.WriteString(w, ",")
		}
		c.writeObject(w, position)
	}
	io.WriteString(w, "]}")
}
