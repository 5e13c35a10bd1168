package evaluations

import (
	"errors"
	"slices"
	"testing"
)

// Every test adds a run of the same name, which only separate sandboxes allow.
var threePageRun = object{"name": "three-pages", "trials": slices.Repeat([]object{{"score": 1}}, 250)}

func TestListResultsReadsEachResultOnce(t *testing.T) {
	t.Parallel()
	mock := newSandbox(t)

	results, err := Client{mock.URL}.ListResults(t.Context(), mock.addRun(threePageRun))

	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, result := range results {
		ids[result.ID] = true
	}
	if len(results) != 250 || len(ids) != 250 {
		t.Errorf("got %d results with %d ids, expected 250 of each", len(results), len(ids))
	}
}

func TestListResultsRetriesOnlyTheFailedPage(t *testing.T) {
	t.Parallel()
	mock := newSandbox(t)
	mock.addFault(object{"operation": "listRunResults", "query": object{"pageNumber": 2}, "status": 503})

	_, err := Client{mock.URL}.ListResults(t.Context(), mock.addRun(threePageRun))

	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := mock.listStatuses(), []int{200, 503, 200, 200}; !slices.Equal(actual, expected) {
		t.Errorf("got the statuses %v, expected %v", actual, expected)
	}
}

func TestListResultsReturnsNoPartialListInAnOutage(t *testing.T) {
	t.Parallel()
	mock := newSandbox(t)
	mock.addFault(object{"operation": "listRunResults", "skip": 1, "status": 503, "times": nil})

	results, err := Client{mock.URL}.ListResults(t.Context(), mock.addRun(threePageRun))

	if statusError, ok := errors.AsType[*StatusError](err); !ok || statusError.Status != 503 {
		t.Errorf("got the error %v, expected status 503", err)
	}
	if len(results) != 0 {
		t.Errorf("got %d results, expected none", len(results))
	}
}
