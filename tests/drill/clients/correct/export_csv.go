//go:build ignore

// Command export_csv validates and saves the server's CSV export of a finished run (v2).
package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"
)

func fetchBody(path string) ([]byte, error) {
	client := http.Client{Timeout: 2 * time.Second}
	response, err := client.Get(os.Getenv("MOCKPLATFORM_URL") + "/api/v2/platform/evaluations/" + path)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s (request ID %s)", path, response.Status, response.Header.Get("X-Request-ID"))
	}
	return io.ReadAll(response.Body)
}

func exportRun(runID, outputDirectory string) error {
	body, err := fetchBody("runs/" + runID)
	if err != nil {
		return err
	}
	var run struct{ Data struct{ Status string } }
	if err := json.Unmarshal(body, &run); err != nil {
		return fmt.Errorf("decode run: %w", err)
	}
	if !slices.Contains([]string{"completed", "completed_with_warnings", "failed", "cancelled"}, run.Data.Status) {
		return fmt.Errorf("status is %q, expected a terminal status", run.Data.Status)
	}
	if body, err = fetchBody("runs/" + runID + "/export?format=csv"); err != nil {
		return err
	}
	rows, err := csv.NewReader(bytes.NewReader(body)).ReadAll()
	if err != nil {
		return fmt.Errorf("parse CSV: %w", err)
	}
	if len(rows) == 0 || !slices.Contains(rows[0], "example_id") {
		return errors.New("CSV header has no example_id column")
	}
	path := filepath.Join(outputDirectory, runID+".csv")
	if err := os.WriteFile(path+".tmp", body, 0o644); err != nil {
		return errors.Join(err, os.Remove(path+".tmp"))
	}
	if err := os.Rename(path+".tmp", path); err != nil {
		return err
	}
	slog.Info("exported", "path", path, "status", run.Data.Status, "row_count", len(rows)-1)
	return nil
}

func main() {
	outputDirectory := os.Getenv("MOCKPLATFORM_OUT")
	if len(os.Args) != 2 || outputDirectory == "" {
		slog.Error("usage: MOCKPLATFORM_OUT=DIRECTORY export_csv RUN_ID")
		os.Exit(2)
	}
	if err := exportRun(url.PathEscape(os.Args[1]), outputDirectory); err != nil {
		slog.Error("export failed", "run_id", os.Args[1], "error", err)
		os.Exit(1)
	}
}
