package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/redis/go-redis/v9"
)

var (
	// lasting matches the errors of a server that has no such database, or no scripts.
	lasting       = regexp.MustCompile(`^ERR (DB index|SELECT|unknown command)`)
	severalShards = regexp.MustCompile(`cluster_size:([2-9]|\d\d)`)
)

// CheckRedisURL returns what is wrong with url's form, if anything.
func CheckRedisURL(url string) error {
	_, err := parseURL(url)
	return err
}

func parseURL(url string) (*redis.Options, error) {
	if rest, ok := strings.CutPrefix(url, "valkey"); ok {
		url = "redis" + rest
	}
	options, err := redis.ParseURL(url)
	// The error may quote the password, and an unescaped one may pass for the host.
	if err != nil || strings.Contains(url, "@") && options.Username+options.Password == "" {
		return nil, errors.New("CLIENTERRORS_REDIS_URL is not a URL such as redis://:password@host:6379/0, rediss://… or unix:///path; percent-encode the password")
	}
	return options, nil
}

// checkServer makes the first probe, and fails on what no wait will mend.
func (r *Redis) checkServer(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := r.take(ctx, probeKey)
	cluster := r.client.ClusterInfo(ctx).Val()
	switch {
	case redis.IsAuthError(err) || redis.IsPermissionError(err):
		return fmt.Errorf("Redis refuses the user or password in CLIENTERRORS_REDIS_URL: %w", err)
	case err != nil && lasting.MatchString(err.Error()):
		return fmt.Errorf("CLIENTERRORS_REDIS_URL must name a database that exists, on a server that runs scripts: %w", err)
	case severalShards.MatchString(cluster):
		return errors.New("CLIENTERRORS_REDIS_URL names a cluster of several shards, which is not supported: use a server without cluster mode, or one shard")
	}
	r.note(err)
	return nil
}
