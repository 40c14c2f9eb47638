// A stand-in for the API server that can list a million owners in seconds, since it stores none of them.
//
// It serves discovery, idle watches, and metadata by GET, in paged lists and in lists by name. It grants every
// access review and drops Events. Requests for the kind Stall are never answered. The benchmark steers it through:
//
//	POST /control/relist    expires the watch of ReplicaSets, and answers with the span of the next list
//	GET  /control/requests  counts every other request so far, apart from watches
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"io"
	"log"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const goneEvent = `{"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure",` +
	`"reason":"Expired","message":"too old resource version","code":410}}` + "\n"

type server struct {
	collections map[string]collection
	relists     *relists
	requests    atomic.Int64
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

func reply(w http.ResponseWriter, code int, body any) {
	w.WriteHeader(code)
	json.NewEncoder(w).Encode(body)
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/json")
	t := parseTarget(r.URL.Path)
	switch {
	case r.URL.Path == "/control/relist":
		reply(w, http.StatusOK, s.relists.force(r.Context()))
	case r.URL.Path == "/control/requests":
		reply(w, http.StatusOK, document{"count": s.requests.Load()})
	case t.resource == "stalls":
		<-r.Context().Done()
	case r.URL.Query().Has("watch"):
		s.watch(w, r, t.resource)
	default:
		s.requests.Add(1)
		s.answer(w, r, t)
	}
}

func (s *server) answer(w http.ResponseWriter, r *http.Request, t target) {
	switch {
	case r.URL.Path == "/api":
		reply(w, http.StatusOK, discovery(""))
	case r.URL.Path == "/apis":
		reply(w, http.StatusOK, discovery("apps", "example.com"))
	case t.resource == "subjectaccessreviews":
		reply(w, http.StatusCreated, document{"status": document{"allowed": true}})
	case r.Method == http.MethodPost:
		reply(w, http.StatusCreated, document{})
	case t.name != "":
		s.get(w, t)
	default:
		s.list(w, r, t)
	}
}

func (s *server) get(w http.ResponseWriter, t target) {
	objects := s.collections[t.resource]
	if position, found := objects.find(t.namespace, t.name); found {
		objects.writeObject(w, position)
	} else {
		reply(w, http.StatusNotFound, t.notFound())
	}
}

func (s *server) list(w http.ResponseWriter, r *http.Request, t target) {
	objects, query := s.collections[t.resource], r.URL.Query()
	out := writers.Get().(*bufio.Writer)
	defer writers.Put(out)
	out.Reset(w)
	defer out.Flush()

	if _, name, byName := strings.Cut(query.Get("fieldSelector"), "metadata.name="); byName {
		if position, found := objects.find(t.namespace, name); found {
			objects.writeList(out, position, position+1, "")
		} else {
			objects.writeList(out, 0, 0, "")
		}
		return
	}
	from, _ := strconv.Atoi(query.Get("continue"))
	limit, _ := strconv.Atoi(query.Get("limit"))
	if from == 0 && t.resource == generatedResource {
		s.relists.sawFirstPage()
	}
	if to := from + limit; limit > 0 && to < objects.size() {
		objects.writeList(out, from, to, strconv.Itoa(to))
	} else {
		objects.writeList(out, from, objects.size(), "")
	}
}

func (s *server) watch(w http.ResponseWriter, r *http.Request, resource string) {
	w.(http.Flusher).Flush()
	var expire chan struct{}
	if resource == generatedResource {
		expire = s.relists.expire
		s.relists.sawWatch()
	}
	var timeout <-chan time.Time
	if seconds, err := strconv.Atoi(r.URL.Query().Get("timeoutSeconds")); err == nil {
		timeout = time.After(time.Duration(seconds) * time.Second)
	}
	select {
	case <-expire:
		io.WriteString(w, goneEvent)
	case <-timeout:
	case <-r.Context().Done():
	}
}

func main() {
	listen := flag.String("listen", "", "address to serve on")
	certificates := flag.String("cert-dir", "", "folder with tls.crt and tls.key")
	objectsFile := flag.String("objects", "", "JSON array of objects to serve")
	generated := flag.Int("generate", 0, "how many ReplicaSets to serve besides")
	flag.Parse()

	collections, err := loadCollections(*objectsFile, *generated)
	if err != nil {
		log.Fatal(err)
	}
	handler := &server{collections: collections, relists: newRelists()}
	log.Fatal(http.ListenAndServeTLS(*listen, *certificates+"/tls.crt", *certificates+"/tls.key", handler))
}
