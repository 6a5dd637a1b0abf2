package ratelimit

import (
	"context"
	_ "embed"
	"runtime"
	"time"

	"github.com/redis/go-redis/v9"
)

// maxCallKeys keeps one call from holding up Redis's other users.
const maxCallKeys = 256

var (
	//go:embed take.lua
	takeSource string
	//go:embed refund.lua
	refundSource string

	takeScript, refundScript = redis.NewScript(takeSource), redis.NewScript(refundSource)
)

// call is one round trip, which takes a token for each report that came during
// the one before.
type call struct {
	keys []string
	done chan struct{}
	// answers are those of take.lua, or nil if Redis gave none.
	answers []int64
}

// share asks for key's token in the next call, and returns the script's answer.
//
// The first report of a call makes it, within its own patience. The others came
// later, and calls end in order, so no report needs a timer of its own.
func (r *Redis) share(key string) (fullIn time.Duration, answered bool) {
	r.mu.Lock()
	c, previous := r.open, r.lastDone
	if c == nil || len(c.keys) == maxCallKeys {
		c = &call{done: make(chan struct{})}
		r.open, r.lastDone = c, c.done
	}
	place := len(c.keys)
	c.keys = append(c.keys, key)
	r.mu.Unlock()

	if place == 0 {
		r.send(c, previous)
	}
	<-c.done
	if c.answers == nil {
		return 0, false
	}
	return time.Duration(c.answers[place]) * time.Microsecond, true
}

func (r *Redis) send(c *call, previous <-chan struct{}) {
	defer close(c.done)
	// No caller's context: one that hangs up says nothing about Redis.
	ctx, cancel := context.WithTimeout(context.Background(), r.patience)
	defer cancel()
	if previous != nil {
		<-previous
	}
	runtime.Gosched() // lets requests that are ready to run join this call
	r.mu.Lock()
	if r.open == c {
		r.open = nil
	}
	r.mu.Unlock()
	if r.away.Load() {
		return
	}
	answers, err := r.take(ctx, c.keys...)
	if err != nil {
		r.note(err)
		return
	}
	c.answers = answers
}

func (r *Redis) take(ctx context.Context, keys ...string) ([]int64, error) {
	return takeScript.Run(ctx, r.client, keys, r.perToken.Microseconds()).Int64Slice()
}
