package evaluations

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"testing"
)

type object = map[string]any

// sandbox is one test's private copy of the mock's data. Copy this file into your own tests.
type sandbox struct {
	t   *testing.T
	URL string
}

// newSandbox creates a sandbox on the server at MOCKPLATFORM_URL, and deletes it when the test ends.
func newSandbox(t *testing.T) sandbox {
	t.Helper()
	server := sandbox{t, os.Getenv("MOCKPLATFORM_URL")}
	if server.URL == "" {
		t.Fatal("MOCKPLATFORM_URL is not set. Run: mockplatform exec -- go test -count=1 ./...")
	}
	var created struct{ Name, URL string }
	server.callControl("POST", "sandboxes", object{}, &created)
	t.Cleanup(func() { server.callControl("DELETE", "sandboxes/"+created.Name, nil, nil) })
	return sandbox{t, created.URL}
}

// addRun adds a run with the keys of a seed's run, and returns its id.
func (s sandbox) addRun(spec object) string {
	s.t.Helper()
	var run struct{ ID string }
	s.callControl("POST", "runs", spec, &run)
	return run.ID
}

func (s sandbox) addFault(spec object) {
	s.t.Helper()
	s.callControl("POST", "faults", spec, nil)
}

// listStatuses returns the status of each API request that the sandbox has received, oldest first.
func (s sandbox) listStatuses() []int {
	s.t.Helper()
	var journal struct{ Requests []struct{ Status int } }
	s.callControl("GET", "requests", nil, &journal)
	var statuses []int
	for _, request := range journal.Requests {
		statuses = append(statuses, request.Status)
	}
	return statuses
}

// callControl sends body to a control route, and decodes the response into target. Either may be nil.
func (s sandbox) callControl(method, route string, body object, target any) {
	s.t.Helper()
	var payload bytes.Buffer
	if body != nil {
		s.requireNoError(json.NewEncoder(&payload).Encode(body))
	}
	request, err := http.NewRequest(method, s.URL+"/_mock/"+route, &payload)
	s.requireNoError(err)
	response, err := http.DefaultClient.Do(request)
	s.requireNoError(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	s.requireNoError(err)
	if response.StatusCode >= 300 {
		s.t.Fatalf("%s /_mock/%s: %s: %s", method, route, response.Status, content)
	}
	if target != nil {
		s.requireNoError(json.Unmarshal(content, target))
	}
}

func (s sandbox) requireNoError(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
