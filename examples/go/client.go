// Package evaluations is a small client of the evaluations API: the code under test.
package evaluations

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

const maxAttempts = 2

// Client reads from the server at BaseURL.
type Client struct {
	BaseURL string
}

// Result is one trial of a run.
type Result struct {
	ID string `json:"id"`
}

// StatusError is a response whose status is not 200.
type StatusError struct {
	Status int
	Body   string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("status %d: %s", e.Status, e.Body)
}

// ListResults returns the results of every page of a run. If a page fails, it returns none.
func (c Client) ListResults(ctx context.Context, runID string) ([]Result, error) {
	var results []Result
	for pageNumber := 1; pageNumber != 0; {
		var page struct {
			Data []Result
			Meta struct {
				Pagination struct{ NextPage int } // null on the last page, which leaves 0
			}
		}
		path := fmt.Sprintf("runs/%s/results?pageSize=100&pageNumber=%d", url.PathEscape(runID), pageNumber)
		if err := c.getJSON(ctx, path, &page); err != nil {
			return nil, fmt.Errorf("page %d of run %s: %w", pageNumber, runID, err)
		}
		results = append(results, page.Data...)
		pageNumber = page.Meta.Pagination.NextPage
	}
	return results, nil
}

// getJSON decodes the response for path into target. It retries a 503, up to maxAttempts in all.
func (c Client) getJSON(ctx context.Context, path string, target any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.BaseURL+"/api/v1/platform/evaluations/"+path, nil)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		switch {
		case err != nil:
			return err
		case response.StatusCode == http.StatusOK:
			return json.Unmarshal(body, target)
		case response.StatusCode != http.StatusServiceUnavailable || attempt == maxAttempts:
			return &StatusError{response.StatusCode, string(body)}
		}
	}
}
