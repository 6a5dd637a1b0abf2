package health

import (
	"encoding/json"
	"net/http"
)

// ServeHTTP answers with the health document: 200 for Up and Degraded, else 503.
func (m *Monitor) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	result := m.Current()
	w.Header().Set("Content-Type", "application/json")
	if result.Status == Unknown {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(struct {
		Status Status            `json:"status"`
		Checks map[string]Result `json:"checks"`
	}{result.Status, map[string]Result{CheckName: result}})
}
