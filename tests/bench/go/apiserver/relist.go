package main

import (
	"context"
	"sync"
	"time"
)

// relists makes a client list the generated owners again, and sees when it starts and ends.
type relists struct {
	expire chan struct{}
	mutex  sync.Mutex
	began  time.Time
	ended  chan span
}

// In microseconds since the epoch, as h2load logs its requests.
type span struct {
	Began int64 `json:"began"`
	Ended int64 `json:"ended"`
}

func newRelists() *relists {
	return &relists{expire: make(chan struct{}), ended: make(chan span, 1)}
}

func (r *relists) sawFirstPage() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.began = time.Now()
}

// A client watches again only once it has taken in the last page.
func (r *relists) sawWatch() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.began.IsZero() {
		return
	}
	select {
	case <-r.ended:
	default:
	}
	r.ended <- span{r.began.UnixMicro(), time.Now().UnixMicro()}
	r.began = time.Time{}
}

// force ends the watch with 410 Gone, and waits for the list that follows.
func (r *relists) force(ctx context.Context) span {
	asked := time.Now().UnixMicro()
	select {
	case r.expire <- struct{}{}:
	case <-ctx.Done():
	}
	for {
		select {
		case latest := <-r.ended:
			if latest.Began >= asked {
				return latest
			}
		case <-ctx.Done():
			return span{}
		}
	}
}
