package app

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// Probe is the command that a container's health check runs.
type Probe struct{ OpsSetting }

// Run succeeds if the local service is ready.
func (c *Probe) Run(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, localURL(c.OpsListen)+"/readyz", nil)
	if err != nil {
		return err
	}
	client := http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{}} // never through a proxy
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("nothing answers at CLIENTERRORS_OPS_LISTEN; is serve running? %w", err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusServiceUnavailable:
		return fmt.Errorf("the service is not ready (%s); its log says why", response.Status)
	}
	return fmt.Errorf("/readyz answered %s; give probe the same CLIENTERRORS_OPS_LISTEN as serve", response.Status)
}
