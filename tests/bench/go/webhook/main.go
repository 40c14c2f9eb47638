// The webhook that a team would write instead: net/http, encoding/json and a map of owners.
// It decodes only what it needs, and trusts its map where ownerguard confirms a miss with the API server.
package main

import (
	"crypto/tls"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
)

type reference struct {
	APIVersion, Kind, Name, UID string
}

type object struct {
	APIVersion, Kind string
	Metadata         struct {
		Namespace, Name, UID string
		OwnerReferences      []reference
	}
}

type review struct {
	Request struct {
		UID               string
		Object, OldObject object
	}
}

type status struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type response struct {
	UID     string  `json:"uid"`
	Allowed bool    `json:"allowed"`
	Status  *status `json:"status,omitempty"`
}

type envelope struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Response   response `json:"response"`
}

type ownersByUID map[string]object

// refusal is nil if every reference that the write adds is sound.
func (owners ownersByUID) refusal(written, stored object) *status {
	existing := map[reference]bool{}
	for _, entry := range stored.Metadata.OwnerReferences {
		existing[entry] = true
	}
	for _, entry := range written.Metadata.OwnerReferences {
		if existing[entry] {
			continue
		}
		owner, found := owners[entry.UID]
		if !found || owner.Kind != entry.Kind || owner.Metadata.Name != entry.Name {
			return &status{http.StatusForbidden, fmt.Sprintf("missing-owner: %s %q", entry.Kind, entry.Name)}
		}
		if home := owner.Metadata.Namespace; home != "" && home != written.Metadata.Namespace {
			return &status{http.StatusForbidden, fmt.Sprintf("cross-namespace-owner: %q is in %q", entry.Name, home)}
		}
	}
	return nil
}

func (owners ownersByUID) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var in review
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &in)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	refusal := owners.refusal(in.Request.Object, in.Request.OldObject)
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(
		envelope{"admission.k8s.io/v1", "AdmissionReview", response{in.Request.UID, refusal == nil, refusal}})
}

func main() {
	listen := flag.String("listen", "", "address to serve on")
	certificates := flag.String("cert-dir", "", "folder with tls.crt and tls.key")
	objectsFile := flag.String("objects", "", "JSON array of the owners")
	flag.Parse()

	var objects []object
	content, err := os.ReadFile(*objectsFile)
	if err == nil {
		err = json.Unmarshal(content, &objects)
	}
	if err != nil {
		log.Fatal(err)
	}
	owners := ownersByUID{}
	for _, owner := range objects {
		owners[owner.Metadata.UID] = owner
	}
	// Through a Service the API server speaks HTTP/1.1. On loopback it would pick HTTP/2 if we offered it.
	noHTTP2 := map[string]func(*http.Server, *tls.Conn, http.Handler){}
	server := http.Server{Addr: *listen, Handler: owners, TLSNextProto: noHTTP2}
	log.Fatal(server.ListenAndServeTLS(*certificates+"/tls.crt", *certificates+"/tls.key"))
}
