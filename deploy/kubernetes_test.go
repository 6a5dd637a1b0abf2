package deploy_test

import (
	"net/http"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestLoadBalancersAreGivenAPathThatAnswersOnTheServingPort(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--path", captures(t, `CLIENTERRORS_PATH=(\S+)`, read(t, "kubernetes/kustomization.yaml"))[0])
	for file, pattern := range map[string]string{"deployment.yaml": `path: (\S+), port: http`, "service.yaml": `healthcheck-path: (\S+)`} {
		if answer := s.Get(s.Origin+captures(t, pattern, read(t, "kubernetes/"+file))[0], ""); answer.Status != http.StatusOK {
			t.Errorf("%s: %s", file, answer)
		}
	}
}
