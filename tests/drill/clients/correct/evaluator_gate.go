//go:build ignore

// Command evaluator_gate requires a pass rate of 50% from each evaluator in the CSV export of the newest run.
package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func fetchBody(path string) []byte {
	client := http.Client{Timeout: 5 * time.Second}
	response := must(client.Get(os.Getenv("MOCKPLATFORM_URL") + "/api/v1/platform/evaluations/" + path))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("GET %s returned %s", path, response.Status)
	}
	return must(io.ReadAll(response.Body))
}

func fetchFirstID(path string) string {
	var page struct{ Data []struct{ ID string } }
	if err := json.Unmarshal(fetchBody(path), &page); err != nil || len(page.Data) == 0 {
		log.Fatalf("GET %s returned no item: %v", path, err)
	}
	return page.Data[0].ID
}

func main() {
	runID := fetchFirstID("experiments/" + fetchFirstID("experiments") + "/runs")
	rows := must(csv.NewReader(bytes.NewReader(fetchBody("runs/" + runID + "/export"))).ReadAll())
	evaluatorCount, failureCount := 0, 0
	for index, column := range rows[0] {
		name, isVerdict := strings.CutPrefix(column, "passed_")
		if !isVerdict {
			continue
		}
		counts := map[string]int{}
		for _, row := range rows[1:] {
			counts[row[index]]++
		}
		fmt.Printf("%-16s %d of %d passed\n", name, counts["true"], counts["true"]+counts["false"])
		evaluatorCount++
		if counts["true"] == 0 || counts["true"] < counts["false"] {
			failureCount++
		}
	}
	if evaluatorCount == 0 || failureCount > 0 {
		os.Exit(1)
	}
}
