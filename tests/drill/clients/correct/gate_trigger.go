//go:build ignore

// Command gate_trigger triggers an experiment (v1) and requires a pass rate of 0.8 per evaluator.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

type run struct{ ID, Status string }
type score struct {
	EvaluatorID string
	Passed      *bool
}

var client = http.Client{Timeout: 2 * time.Second}

func mustRequest[T any](method, path string) (data T, nextPage int) {
	request, err := http.NewRequest(method, os.Getenv("MOCKPLATFORM_URL")+"/api/v1/platform/evaluations/"+path, nil)
	if err != nil {
		log.Fatal(err)
	}
	response, err := client.Do(request)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode/100 != 2 {
		log.Fatalf("%s %s: status=%d body=%q error=%v", method, path, response.StatusCode, body, err)
	}
	var envelope struct {
		Data *T
		Meta struct{ Pagination struct{ NextPage int } }
	}
	if err := json.Unmarshal(body, &envelope); err != nil || envelope.Data == nil {
		log.Fatalf("%s %s: expected a JSON body with data: error=%v", method, path, err)
	}
	return *envelope.Data, envelope.Meta.Pagination.NextPage
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gate_trigger EXPERIMENT_ID")
	}
	runs, _ := mustRequest[[]run]("POST", "experiments/"+os.Args[1]+"/trigger")
	deadline, passed := time.Now().Add(10*time.Minute), len(runs) > 0
	for _, current := range runs {
		for current.Status == "pending" || current.Status == "running" {
			if time.Now().After(deadline) {
				log.Fatalf("run %s exceeded the 10 minute timeout", current.ID)
			}
			time.Sleep(25 * time.Millisecond)
			current, _ = mustRequest[run]("GET", "runs/"+current.ID)
		}
		if current.Status != "completed" && current.Status != "completed_with_warnings" {
			log.Fatalf("run %s ended with status %s", current.ID, current.Status)
		}
		passCounts, verdictCounts := map[string]int{}, map[string]int{}
		for page := 1; page != 0; {
			var results []struct{ Scores []score }
			results, page = mustRequest[[]struct{ Scores []score }]("GET", fmt.Sprintf("runs/%s/results?pageSize=100&pageNumber=%d", current.ID, page))
			for _, result := range results {
				for _, s := range result.Scores {
					if s.Passed != nil {
						verdictCounts[s.EvaluatorID]++
						if *s.Passed {
							passCounts[s.EvaluatorID]++
						}
					}
				}
			}
		}
		passed = passed && len(verdictCounts) > 0
		for id, count := range verdictCounts {
			log.Printf("run=%s evaluator=%s passed=%d/%d", current.ID, id, passCounts[id], count)
			passed = passed && passCounts[id]*100 >= count*80
		}
	}
	if !passed {
		log.Fatal("FAIL: a run has no verdicts, or an evaluator's pass rate is below 0.8")
	}
}
