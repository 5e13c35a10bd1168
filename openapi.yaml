# The examples in this file name things in the `demo` seed.
openapi: 3.1.0
info:
  title: SAM Evaluations
  summary: The evaluations API of Solace Agent Mesh, as mockplatform serves it.
  version: 0.3.0
  description: |
    Two versions of one API over the same data. This is not the vendor's file: it is written from the vendor's
    documentation and public source. v2 was compared with recordings of a server built from that source, at API
    version 2026-12-10. v1, authentication and scopes were not.

    | Mark | Meaning |
    |---|---|
    | `x-provenance` | `observed` in those recordings, `documented` by the vendor, read in its `source`, or `assumed`. The nearest mark applies. |
    | `x-scope` | The token needs the scope `evaluation:_:<word>`. |
    | `x-draft` | A v2 route that rejects API keys. |
    | `x-extensible-enum` | The values that are known. A newer server may send others. |

    Responses may gain fields. Request bodies reject unknown keys. A name or a description must also fit its length
    limit in UTF-8 bytes. The server tolerates more than the request schemas allow, such as padded values.

    A JSON body is validated in three stages. An error reports only the first stage that fails.

    | Stage | Checks | Reports |
    |---|---|---|
    | Decoding (400) | Types and unknown keys | The first error in document order. A wrong type has its path (`models.0.model`). An unknown key has its top-level field and its name (`question.x`). |
    | Declared constraints (422) | Required fields, ranges, UUIDs and lengths. A POST measures a length before trimming. | All errors together |
    | Service rules (422) | Blank values, templates, questions, and whether the ids in the body exist | One error at a time for a new LLM judge or an example, and otherwise several together |

    An unknown id in the path is 404 between the last two stages. For examples and evaluators it precedes every 422.
    401 precedes routing, and 403 precedes the check of ids.

    Decoding follows Go. Keys match in any case, the last duplicate key wins, and text after the body is ignored. The
    body `null` means `{}`, and invalid UTF-8 becomes U+FFFD. In a PATCH, null clears an optional field and is 422 for
    any other. A query pair with a `;` or an invalid percent escape is ignored.

    Every response has `X-Request-ID`. An unknown path (404) and a wrong method (405) are answered in plain text. The
    mock answers 501 to a write outside evaluations, and to a read that it does not serve.

    A path with doubled slashes is redirected with 307 to the path without them. A GET of an example's file without a
    file name is redirected with 307 to the path with a trailing slash.

    Responses also follow these consistency rules, which `mockplatform check` reports by name. A rule that compares two
    responses applies only to finished runs.

    | Rule | Requirement |
    |---|---|
    | paging arithmetic | `count`, `pageSize` and `pageNumber` determine `totalPages`, `nextPage` and the row count. |
    | paging gives each row once | Two half pages equal one whole page, and the next is empty. |
    | one row for each trial | An example's trial numbers strictly increase. |
    | status follows the rows | The results determine the status, as `RunStatus` describes. |
    | a run that ends early has no summary | No `summaryScores` or `evaluatorStats` after a cancellation, a timeout or a lost agent. |
    | blocked trials are unscored | An `auth_required` result has a message, no answer and no scores. |
    | a workflow's failures follow their kind | `partial_failure` has no message. Other kinds have one, and no scores. |
    | token breakdowns add up | `tokenUsage` is their sum, or null if blocked. An incomplete breakdown has no `cost`. |
    | exports equal the results | Both have the same rows. The CSV has the same cells and the documented header. |
    | file versions | A file has its recorded size and version. Other versions and replaced files are 404. |
    | bad requests are refused | An unknown run is 404 and `pageSize=101` is 422, in the platform's error shape. |
servers:
  - url: .
security:
  - bearer: []
  - {}
tags:
  - {name: v1 results, description: What a run produced. The five documented operations are here.}
  - {name: v1 runs, description: Runs and their groups. One trigger makes one group with a run for each model.}
  - {name: v1 experiments, description: 'A dataset, an agent or a workflow, and evaluators, to be run together.'}
  - {name: v1 datasets, description: 'Datasets, their examples and the files of those.'}
  - {name: v1 evaluators, description: 'Built-in heuristics, LLM judges and decision evaluators.'}
  - {name: v1 platform, description: What scripts probe before they start.}
  - {name: v1 configuration, description: 'What `sam config` reads besides evaluations. `mockplatform check` does not request these.'}
  - {name: v2 results}
  - {name: v2 runs}
  - {name: v2 experiments}
  - {name: v2 datasets}
  - {name: v2 evaluators}
  - {name: v2 platform}
  - {name: v2 configuration}

paths:
  /api/v1/platform/evaluations/runs/{runId}/results:
    parameters:
      - {$ref: '#/components/parameters/RunId'}
    get:
      operationId: listRunResults
      tags: [v1 results]
      summary: List a run's results
      description: One row for each example and trial, in that order, at any run status. Without a paging parameter, everything comes in one envelope (assumed).
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResultPage'}}}
          links:
            getRunResult: {operationId: getRunResult, parameters: {id: '$response.body#/data/0/id'}}
            listTaskEvents: {operationId: listTaskEvents, parameters: {runResultId: '$response.body#/data/0/id'}}
            getExecutionData: {operationId: getExecutionData, parameters: {runResultId: '$response.body#/data/0/id'}}
            getResultInputArtifact: {operationId: getResultInputArtifact, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/inputArtifact/filename'}}
            getResultExpectedArtifact: {operationId: getResultExpectedArtifact, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/expectedArtifact/filename'}}
            getResultArtifact: {operationId: getResultArtifact, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/artifacts/0/filename'}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runs/{runId}/export:
    parameters:
      - {$ref: '#/components/parameters/RunId'}
    get:
      operationId: exportRun
      tags: [v1 results]
      summary: Export a run's results
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Format'}
      responses:
        '200': {$ref: '#/components/responses/RunExport'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{runResultId}/taskEvents:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
    get:
      operationId: listTaskEvents
      tags: [v1 results]
      summary: List a trial's task events
      description: In order of arrival. A trial without a log is 404 (assumed). Without a paging parameter, everything comes in one envelope (assumed).
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskEventPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{runResultId}/inputArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/InputFilename'}
    get:
      operationId: getResultInputArtifact
      tags: [v1 results]
      summary: Download a trial's input file
      description: 404 for any version but the recorded one, and once the example's file is replaced or removed.
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{runResultId}/expectedArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getResultExpectedArtifact
      tags: [v1 results]
      summary: Download a trial's expected file
      description: 404 for any version but the recorded one, and once the example's file is replaced or removed.
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{runResultId}/artifacts/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getResultArtifact
      tags: [v1 results]
      summary: Download a file that the agent produced
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{runResultId}/executionData:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
    get:
      operationId: getExecutionData
      tags: [v1 results]
      summary: Get a trial's raw messages
      description: A trial without a log is 404.
      x-provenance: source
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExecutionDataReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runResults/{id}:
    parameters:
      - {$ref: '#/components/parameters/RunResult'}
    get:
      operationId: getRunResult
      tags: [v1 results]
      summary: Get a result
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResultReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/trigger:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    post:
      operationId: triggerExperiment
      tags: [v1 runs]
      summary: Start one run for each model
      description: '422 without a dataset, examples or evaluators, and when an example does not suit the target. An agent is not checked, so an unknown one fails its run later. An agent needs a prompt in every example.'
      x-provenance: documented
      x-scope: invoke
      requestBody: {$ref: '#/components/requestBodies/Trigger'}
      responses:
        '202':
          description: The new runs.
          x-provenance: assumed
          content: {application/json: {schema: {$ref: '#/components/schemas/RunPage'}}}
          links:
            getRun: {operationId: getRun, parameters: {id: '$response.body#/data/0/id'}}
            cancelRun: {operationId: cancelRun, parameters: {id: '$response.body#/data/0/id'}}
            deleteRun: {operationId: deleteRun, parameters: {id: '$response.body#/data/0/id'}}
            listRunResults: {operationId: listRunResults, parameters: {runId: '$response.body#/data/0/id'}}
            exportRun: {operationId: exportRun, parameters: {runId: '$response.body#/data/0/id'}}
            getRunGroup: {operationId: getRunGroup, parameters: {id: '$response.body#/data/0/runGroupId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/TooManyAttempts'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/runs:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: listExperimentRuns
      tags: [v1 runs]
      summary: List an experiment's runs, newest first
      description: Without a paging parameter, everything comes in one envelope (assumed).
      x-provenance: source
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunPage'}}}
          links:
            getRun: {operationId: getRun, parameters: {id: '$response.body#/data/0/id'}}
            cancelRun: {operationId: cancelRun, parameters: {id: '$response.body#/data/0/id'}}
            deleteRun: {operationId: deleteRun, parameters: {id: '$response.body#/data/0/id'}}
            listRunResults: {operationId: listRunResults, parameters: {runId: '$response.body#/data/0/id'}}
            exportRun: {operationId: exportRun, parameters: {runId: '$response.body#/data/0/id'}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runs/{id}:
    parameters:
      - {$ref: '#/components/parameters/Run'}
    get:
      operationId: getRun
      tags: [v1 runs]
      summary: Get a run
      x-provenance: source
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteRun
      tags: [v1 runs]
      summary: Delete a finished run and its results
      description: A pending or running run prevents the deletion of itself, its group, its experiment and its dataset.
      x-provenance: source
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runs/{id}/cancel:
    parameters:
      - {$ref: '#/components/parameters/ActiveRun'}
    post:
      operationId: cancelRun
      tags: [v1 runs]
      summary: Cancel a pending or running run
      description: Each unfinished trial gets a result, and `progressCurrent` does not change.
      x-provenance: documented
      x-scope: invoke
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runGroups:
    get:
      operationId: listRunGroups
      tags: [v1 runs]
      summary: List run groups, newest first
      description: 'The filters use the experiment''s current target.'
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Name'}
        - {$ref: '#/components/parameters/AgentFilter'}
        - {$ref: '#/components/parameters/TargetAgent'}
        - {$ref: '#/components/parameters/TargetType'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupPage'}}}
          links:
            getRunGroup: {operationId: getRunGroup, parameters: {id: '$response.body#/data/0/runGroupId'}}
            deleteRunGroup: {operationId: deleteRunGroup, parameters: {id: '$response.body#/data/0/runGroupId'}}
            listRunGroupResults: {operationId: listRunGroupResults, parameters: {runGroupId: '$response.body#/data/0/runGroupId'}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runGroups/{id}:
    parameters:
      - {$ref: '#/components/parameters/RunGroup'}
    get:
      operationId: getRunGroup
      tags: [v1 runs]
      summary: Get a run group with its runs
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupReply'}}}
          links:
            getRun: {operationId: getRun, parameters: {id: '$response.body#/data/runs/0/id'}}
            cancelRun: {operationId: cancelRun, parameters: {id: '$response.body#/data/runs/0/id'}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteRunGroup
      tags: [v1 runs]
      summary: Delete a finished run group
      description: 'Its runs and their results go with it.'
      x-provenance: assumed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runGroups/{runGroupId}/results:
    parameters:
      - {$ref: '#/components/parameters/RunGroupId'}
    get:
      operationId: listRunGroupResults
      tags: [v1 runs]
      summary: Get a group's results by model
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupResultsReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/runGroupAgents:
    get:
      operationId: listRunGroupAgents
      tags: [v1 runs]
      summary: List the agents and workflows that have runs
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/TargetType'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupAgentPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/watchlist:
    get:
      operationId: getWatchlist
      tags: [v1 runs]
      summary: Get the caller's watched agents
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    put:
      operationId: setWatchlist
      tags: [v1 runs]
      summary: Replace the caller's watched agents
      x-provenance: source
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistUpdate'}}}
      responses:
        '200':
          description: The new list.
          content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistPage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/watchlist/chartData:
    get:
      operationId: getWatchlistChartData
      tags: [v1 runs]
      summary: Get the recent scores of the caller's watched agents
      description: 'An agent''s run is charted only if its `model` is the alias or the id of the agent''s own model. In the mock that alias is `general`. The experiment needs a primary evaluator.'
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ChartPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments:
    get:
      operationId: listExperiments
      tags: [v1 experiments]
      summary: List experiments, newest first
      x-provenance: source
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/DatasetFilter'}
        - {$ref: '#/components/parameters/EvaluatorFilter'}
        - {$ref: '#/components/parameters/TargetAgent'}
        - {$ref: '#/components/parameters/ExperimentSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentPage'}}}
          links:
            getExperiment: {operationId: getExperiment, parameters: {id: '$response.body#/data/0/id'}}
            listExperimentRuns: {operationId: listExperimentRuns, parameters: {experimentId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createExperiment
      tags: [v1 experiments]
      summary: Create an experiment
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentCreate'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReply'}}}
          links:
            getExperiment: {operationId: getExperiment, parameters: {id: '$response.body#/data/id'}}
            updateExperiment: {operationId: updateExperiment, parameters: {id: '$response.body#/data/id'}}
            deleteExperiment: {operationId: deleteExperiment, parameters: {id: '$response.body#/data/id'}}
            listExperimentRuns: {operationId: listExperimentRuns, parameters: {experimentId: '$response.body#/data/id'}}
            triggerExperiment: {operationId: triggerExperiment, parameters: {experimentId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{id}:
    parameters:
      - {$ref: '#/components/parameters/Experiment'}
    get:
      operationId: getExperiment
      tags: [v1 experiments]
      summary: Get an experiment
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateExperiment
      tags: [v1 experiments]
      summary: Change an experiment
      x-provenance: assumed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExperiment
      tags: [v1 experiments]
      summary: Delete an experiment
      description: Its runs go with it. 422 while one is active.
      x-provenance: source
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/sampleExperiment:
    get:
      operationId: getSampleExperiment
      tags: [v1 experiments]
      summary: Get the sample experiment
      description: 404 once it is deleted. Of the bundled seeds only `fresh-install` has it.
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: getToolAuth
      tags: [v1 experiments]
      summary: List the sign-ins that an experiment's tools need
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ToolAuthReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth/begin:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    post:
      operationId: beginToolAuth
      tags: [v1 experiments]
      summary: Start a sign-in for the run-as account
      description: 502 if the agent rejects the request, and 503 if it is not running.
      x-provenance: assumed
      x-scope: invoke
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ToolCredential'}}}
      responses:
        '200':
          description: Where to sign in.
          content: {application/json: {schema: {$ref: '#/components/schemas/ToolAuthStartReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth/disconnect:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    post:
      operationId: disconnectToolAuth
      tags: [v1 experiments]
      summary: Remove a sign-in of the run-as account
      x-provenance: assumed
      x-scope: invoke
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ToolCredential'}}}
      responses:
        '204': {description: Disconnected.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth/candidateAgents:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: listToolAuthCandidates
      tags: [v1 experiments]
      summary: List the running agents that have an interactive credential
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentNamePage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth/agents:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    post:
      operationId: addToolAuthAgent
      tags: [v1 experiments]
      summary: Add an agent that the target may delegate to
      description: 422 unless the target's allow-list is a wildcard, and the agent is running, allowed and not the target. 409 if it was added before.
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AgentName'}}}
      responses:
        '201':
          description: Added.
          content: {application/json: {schema: {$ref: '#/components/schemas/AddedAgentReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/experiments/{experimentId}/toolAuth/agents/{agentName}:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
      - {$ref: '#/components/parameters/AgentName'}
    delete:
      operationId: removeToolAuthAgent
      tags: [v1 experiments]
      summary: Remove an agent that was added
      x-provenance: assumed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets:
    get:
      operationId: listDatasets
      tags: [v1 datasets]
      summary: List datasets, newest first
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Name'}
        - {$ref: '#/components/parameters/DatasetSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetPage'}}}
          links:
            getDataset: {operationId: getDataset, parameters: {id: '$response.body#/data/0/id'}}
            listExamples: {operationId: listExamples, parameters: {datasetId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createDataset
      tags: [v1 datasets]
      summary: Create a dataset
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DatasetCreate'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReply'}}}
          links:
            getDataset: {operationId: getDataset, parameters: {id: '$response.body#/data/id'}}
            updateDataset: {operationId: updateDataset, parameters: {id: '$response.body#/data/id'}}
            deleteDataset: {operationId: deleteDataset, parameters: {id: '$response.body#/data/id'}}
            listExamples: {operationId: listExamples, parameters: {datasetId: '$response.body#/data/id'}}
            createExample: {operationId: createExample, parameters: {datasetId: '$response.body#/data/id'}}
            importExamples: {operationId: importExamples, parameters: {datasetId: '$response.body#/data/id'}}
            exportExamples: {operationId: exportExamples, parameters: {datasetId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/generate:
    post:
      operationId: generateDataset
      tags: [v1 datasets]
      summary: Have an agent write a dataset
      description: It answers once the dataset is written (assumed).
      x-provenance: documented
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GenerationOptions'}}}
      responses:
        '201':
          description: The new dataset.
          x-provenance: assumed
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/{datasetId}/examples/generate:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    post:
      operationId: generateExamples
      tags: [v1 datasets]
      summary: Have an agent add examples
      description: 409 while examples are being generated for it. 422 if it would pass 5,000.
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GenerationOptions'}}}
      responses:
        '201':
          description: The new examples.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExamplePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/{id}:
    parameters:
      - {$ref: '#/components/parameters/Dataset'}
    get:
      operationId: getDataset
      tags: [v1 datasets]
      summary: Get a dataset
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateDataset
      tags: [v1 datasets]
      summary: Change a dataset
      x-provenance: assumed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DatasetUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteDataset
      tags: [v1 datasets]
      summary: Delete a dataset
      description: 'Its examples and their results go with it. 422 while a run on it is active. That includes a run whose experiment has since moved to another dataset. Its experiments stay, without a dataset.'
      x-provenance: documented
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/{datasetId}/examples:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    get:
      operationId: listExamples
      tags: [v1 datasets]
      summary: List a dataset's examples
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Content'}
        - {$ref: '#/components/parameters/ExampleSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExamplePage'}}}
          links:
            getExample: {operationId: getExample, parameters: {id: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createExample
      tags: [v1 datasets]
      summary: Add an example
      description: 422 when the dataset holds 5,000, or the sequence number is taken.
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExampleCreate'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReply'}}}
          links:
            getExample: {operationId: getExample, parameters: {id: '$response.body#/data/id'}}
            updateExample: {operationId: updateExample, parameters: {id: '$response.body#/data/id'}}
            deleteExample: {operationId: deleteExample, parameters: {id: '$response.body#/data/id'}}
            uploadExampleInputArtifact: {operationId: uploadExampleInputArtifact, parameters: {exampleId: '$response.body#/data/id'}}
            uploadExampleExpectedArtifact: {operationId: uploadExampleExpectedArtifact, parameters: {exampleId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/{datasetId}/examples/import:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    post:
      operationId: importExamples
      tags: [v1 datasets]
      summary: Add examples from CSV or JSON
      description: >-
        A malformed row or header is 422 with the cause, and adds nothing. In CSV, the cells of `input_data`,
        `expected_path` and `expected_facts` hold JSON, as in the export.
      x-provenance: documented
      x-scope: create
      requestBody: {$ref: '#/components/requestBodies/Import'}
      responses:
        '200':
          description: What was added.
          x-provenance: assumed
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/datasets/{datasetId}/examples/export:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    get:
      operationId: exportExamples
      tags: [v1 datasets]
      summary: Export a dataset's examples
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Format'}
      responses:
        '200': {$ref: '#/components/responses/ExampleExport'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/examples/{id}:
    parameters:
      - {$ref: '#/components/parameters/Example'}
    get:
      operationId: getExample
      tags: [v1 datasets]
      summary: Get an example
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateExample
      tags: [v1 datasets]
      summary: Change an example
      x-provenance: assumed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExampleUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExample
      tags: [v1 datasets]
      summary: Delete an example
      description: 'Its results in past runs go with it. Those runs keep their status, totals and summary.'
      x-provenance: assumed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/examples/{exampleId}/inputArtifact:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
    post:
      operationId: uploadExampleInputArtifact
      tags: [v1 datasets]
      summary: Attach or replace an example's input file
      x-provenance: documented
      x-scope: create
      requestBody: {$ref: '#/components/requestBodies/File'}
      responses:
        '200':
          description: The stored file.
          x-provenance: assumed
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleFileReply'}}}
          links:
            getExampleInputArtifact: {operationId: getExampleInputArtifact, parameters: {exampleId: '$request.path.exampleId', filename: '$response.body#/data/filename'}}
            deleteExampleInputArtifact: {operationId: deleteExampleInputArtifact, parameters: {exampleId: '$request.path.exampleId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExampleInputArtifact
      tags: [v1 datasets]
      summary: Remove an example's input file, if it has one
      x-provenance: documented
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/examples/{exampleId}/inputArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
      - {$ref: '#/components/parameters/InputFilename'}
    get:
      operationId: getExampleInputArtifact
      tags: [v1 datasets]
      summary: Download an example's input file
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/examples/{exampleId}/expectedArtifact:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
    post:
      operationId: uploadExampleExpectedArtifact
      tags: [v1 datasets]
      summary: Attach or replace an example's expected file
      description: It must be text.
      x-provenance: documented
      x-scope: create
      requestBody: {$ref: '#/components/requestBodies/File'}
      responses:
        '200':
          description: The stored file.
          x-provenance: assumed
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleFileReply'}}}
          links:
            getExampleExpectedArtifact: {operationId: getExampleExpectedArtifact, parameters: {exampleId: '$request.path.exampleId', filename: '$response.body#/data/filename'}}
            deleteExampleExpectedArtifact: {operationId: deleteExampleExpectedArtifact, parameters: {exampleId: '$request.path.exampleId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExampleExpectedArtifact
      tags: [v1 datasets]
      summary: Remove an example's expected file, if it has one
      x-provenance: documented
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/examples/{exampleId}/expectedArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getExampleExpectedArtifact
      tags: [v1 datasets]
      summary: Download an example's expected file
      x-provenance: documented
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/evaluators:
    get:
      operationId: listEvaluators
      tags: [v1 evaluators]
      summary: List evaluators, built-in ones first
      x-provenance: assumed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/EvaluatorSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorPage'}}}
          links:
            getEvaluator: {operationId: getEvaluator, parameters: {id: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createEvaluator
      tags: [v1 evaluators]
      summary: Create an evaluator
      x-provenance: assumed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorCreate'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReply'}}}
          links:
            getEvaluator: {operationId: getEvaluator, parameters: {id: '$response.body#/data/id'}}
            updateEvaluator: {operationId: updateEvaluator, parameters: {id: '$response.body#/data/id'}}
            deleteEvaluator: {operationId: deleteEvaluator, parameters: {id: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/evaluations/evaluators/{id}:
    parameters:
      - {$ref: '#/components/parameters/Evaluator'}
    get:
      operationId: getEvaluator
      tags: [v1 evaluators]
      summary: Get an evaluator
      x-provenance: assumed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReply'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateEvaluator
      tags: [v1 evaluators]
      summary: Change an evaluator
      x-provenance: assumed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteEvaluator
      tags: [v1 evaluators]
      summary: Delete an evaluator
      description: 'Experiments lose it, and old scores stay. A judge that a decision evaluator escalates to is 422. A built-in one is 422. CSV headers then give the id of the deleted evaluator.'
      x-provenance: assumed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/health:
    get:
      operationId: getHealth
      tags: [v1 platform]
      summary: See whether the service is up
      x-provenance: documented
      security: []
      responses:
        '200':
          description: It is up.
          content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/version:
    get:
      operationId: getVersion
      tags: [v1 platform]
      summary: Get the platform's release
      description: It outlives v1, and the CLI asks for it before any v2 request.
      x-provenance: source
      security: []
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/Release'}}}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/agents:
    get:
      operationId: listAgents
      tags: [v1 platform]
      summary: List agents
      x-provenance: documented
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/models:
    get:
      operationId: listModels
      tags: [v1 platform]
      summary: List model configurations
      x-provenance: source
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/ModelSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ModelPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/workflows:
    get:
      operationId: listWorkflows
      tags: [v1 platform]
      summary: List workflows
      x-provenance: assumed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowPage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/connectors:
    get:
      operationId: listConnectors
      tags: [v1 configuration]
      summary: List connectors
      description: Always empty in the mock.
      x-provenance: assumed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/skills:
    get:
      operationId: listSkills
      tags: [v1 configuration]
      summary: List skills
      description: Always empty in the mock.
      x-provenance: assumed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Origin'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v1/platform/entrypoints:
    get:
      operationId: listEntrypoints
      tags: [v1 configuration]
      summary: List entrypoints
      description: Always empty in the mock.
      x-provenance: assumed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '410': {$ref: '#/components/responses/Gone'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runs/{runId}/results:
    parameters:
      - {$ref: '#/components/parameters/RunId'}
    get:
      operationId: listRunResultsV2
      tags: [v2 results]
      summary: List a run's results
      description: One row for each example and trial, in that order, at any run status.
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResultPageV2'}}}
          links:
            getRunResult: {operationId: getRunResultV2, parameters: {id: '$response.body#/data/0/id'}}
            listTaskEvents: {operationId: listTaskEventsV2, parameters: {runResultId: '$response.body#/data/0/id'}}
            getExecutionData: {operationId: getExecutionDataV2, parameters: {runResultId: '$response.body#/data/0/id'}}
            getResultInputArtifact: {operationId: getResultInputArtifactV2, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/inputArtifact/filename'}}
            getResultExpectedArtifact: {operationId: getResultExpectedArtifactV2, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/expectedArtifact/filename'}}
            getResultArtifact: {operationId: getResultArtifactV2, parameters: {runResultId: '$response.body#/data/0/id', filename: '$response.body#/data/0/artifacts/0/filename'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runs/{runId}/export:
    parameters:
      - {$ref: '#/components/parameters/RunId'}
    get:
      operationId: exportRunV2
      tags: [v2 results]
      summary: Export a run's results
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Format'}
      responses:
        '200': {$ref: '#/components/responses/RunExportV2'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{runResultId}/taskEvents:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
    get:
      operationId: listTaskEventsV2
      tags: [v2 results]
      summary: List a trial's task events
      description: In order of arrival. A trial without a log has an empty list.
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/TaskEventsReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{runResultId}/inputArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/InputFilename'}
    get:
      operationId: getResultInputArtifactV2
      tags: [v2 results]
      summary: Download a trial's input file
      description: 404 for any version but the recorded one, and once the example's file is replaced or removed.
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{runResultId}/expectedArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getResultExpectedArtifactV2
      tags: [v2 results]
      summary: Download a trial's expected file
      description: 404 for any version but the recorded one, and once the example's file is replaced or removed.
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{runResultId}/artifacts/{filename}:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getResultArtifactV2
      tags: [v2 results]
      summary: Download a file that the agent produced
      x-provenance: source
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{runResultId}/executionData:
    parameters:
      - {$ref: '#/components/parameters/RunResultId'}
    get:
      operationId: getExecutionDataV2
      tags: [v2 results]
      summary: Get a trial's raw messages
      description: A trial without a log has no messages.
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExecutionDataReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runResults/{id}:
    parameters:
      - {$ref: '#/components/parameters/RunResult'}
    get:
      operationId: getRunResultV2
      tags: [v2 results]
      summary: Get a result
      x-provenance: observed
      x-scope: read
      x-draft: true
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResultReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/trigger:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    put:
      operationId: triggerExperimentV2
      tags: [v2 runs]
      summary: Start one run for each model
      description: '422 without a dataset, examples or evaluators, and when an example does not suit the target. An agent is not checked, so an unknown one fails its run later. 409 while a run of the experiment is active. An agent needs a prompt in every example.'
      x-provenance: observed
      x-scope: invoke
      requestBody: {$ref: '#/components/requestBodies/TriggerV2'}
      responses:
        '202':
          description: The operation, whose id is that of the run group.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/OperationReplyV2'}}}
          links:
            getOperation: {operationId: getOperationV2, parameters: {experimentId: '$response.body#/data/resourceId', id: '$response.body#/data/id'}}
            getRunGroup: {operationId: getRunGroupV2, parameters: {id: '$response.body#/data/id'}}
            listExperimentRuns: {operationId: listExperimentRunsV2, parameters: {experimentId: '$response.body#/data/resourceId'}}
            listOperations: {operationId: listOperationsV2, parameters: {experimentId: '$response.body#/data/resourceId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/TooManyAttempts'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/operations:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: listOperationsV2
      tags: [v2 runs]
      summary: List an experiment's operations
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/OperationPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/operations/{id}:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
      - {$ref: '#/components/parameters/RunGroup'}
    get:
      operationId: getOperationV2
      tags: [v2 runs]
      summary: Poll a trigger
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/OperationReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/runs:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: listExperimentRunsV2
      tags: [v2 runs]
      summary: List an experiment's runs, newest first
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunPageV2'}}}
          links:
            getRun: {operationId: getRunV2, parameters: {id: '$response.body#/data/0/id'}}
            cancelRun: {operationId: cancelRunV2, parameters: {id: '$response.body#/data/0/id'}}
            deleteRun: {operationId: deleteRunV2, parameters: {id: '$response.body#/data/0/id'}}
            listRunResults: {operationId: listRunResultsV2, parameters: {runId: '$response.body#/data/0/id'}}
            exportRun: {operationId: exportRunV2, parameters: {runId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runs/{id}:
    parameters:
      - {$ref: '#/components/parameters/Run'}
    get:
      operationId: getRunV2
      tags: [v2 runs]
      summary: Get a run
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteRunV2
      tags: [v2 runs]
      summary: Delete a finished run and its results
      description: A pending or running run prevents the deletion of itself, its group, its experiment and its dataset.
      x-provenance: observed
      x-scope: delete
      x-draft: true
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runs/{id}/cancel:
    parameters:
      - {$ref: '#/components/parameters/ActiveRun'}
    put:
      operationId: cancelRunV2
      tags: [v2 runs]
      summary: Cancel a pending or running run
      description: Each unfinished trial gets a result, and `progressCurrent` does not change.
      x-provenance: observed
      x-scope: invoke
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runGroups:
    get:
      operationId: listRunGroupsV2
      tags: [v2 runs]
      summary: List run groups, newest first
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Name'}
        - {$ref: '#/components/parameters/TargetAgent'}
        - {$ref: '#/components/parameters/TargetType'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupPageV2'}}}
          links:
            getRunGroup: {operationId: getRunGroupV2, parameters: {id: '$response.body#/data/0/id'}}
            deleteRunGroup: {operationId: deleteRunGroupV2, parameters: {id: '$response.body#/data/0/id'}}
            listRunGroupResults: {operationId: listRunGroupResultsV2, parameters: {runGroupId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runGroups/{id}:
    parameters:
      - {$ref: '#/components/parameters/RunGroup'}
    get:
      operationId: getRunGroupV2
      tags: [v2 runs]
      summary: Get a run group with its runs
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupReplyV2'}}}
          links:
            getRun: {operationId: getRunV2, parameters: {id: '$response.body#/data/runs/0/id'}}
            cancelRun: {operationId: cancelRunV2, parameters: {id: '$response.body#/data/runs/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteRunGroupV2
      tags: [v2 runs]
      summary: Delete a finished run group
      x-provenance: observed
      x-scope: delete
      x-draft: true
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runGroups/{runGroupId}/results:
    parameters:
      - {$ref: '#/components/parameters/RunGroupId'}
    get:
      operationId: listRunGroupResultsV2
      tags: [v2 runs]
      summary: List a group's token use by run
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunTokensPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/runGroupAgents:
    get:
      operationId: listRunGroupAgentsV2
      tags: [v2 runs]
      summary: List the agents and workflows that have runs
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/TargetType'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/RunGroupAgentPage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/watchlist:
    get:
      operationId: getWatchlistV2
      tags: [v2 runs]
      summary: Get the caller's watched agents
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistPage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    put:
      operationId: setWatchlistV2
      tags: [v2 runs]
      summary: Replace the caller's watched agents
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistUpdate'}}}
      responses:
        '200':
          description: The new list.
          content: {application/json: {schema: {$ref: '#/components/schemas/WatchlistPage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/watchlist/chartData:
    get:
      operationId: getWatchlistChartDataV2
      tags: [v2 runs]
      summary: Get the recent scores of the caller's watched agents
      description: 'An agent''s run is charted only if its `model` is the alias or the id of the agent''s own model. In the mock that alias is `general`. The experiment needs a primary evaluator.'
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ChartPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments:
    get:
      operationId: listExperimentsV2
      tags: [v2 experiments]
      summary: List experiments, newest first
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/DatasetFilter'}
        - {$ref: '#/components/parameters/EvaluatorFilter'}
        - {$ref: '#/components/parameters/TargetAgent'}
        - {$ref: '#/components/parameters/ExperimentSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentPageV2'}}}
          links:
            getExperiment: {operationId: getExperimentV2, parameters: {id: '$response.body#/data/0/id'}}
            listExperimentRuns: {operationId: listExperimentRunsV2, parameters: {experimentId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createExperimentV2
      tags: [v2 experiments]
      summary: Create an experiment
      x-provenance: observed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentCreateV2'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReplyV2'}}}
          links:
            getExperiment: {operationId: getExperimentV2, parameters: {id: '$response.body#/data/id'}}
            updateExperiment: {operationId: updateExperimentV2, parameters: {id: '$response.body#/data/id'}}
            deleteExperiment: {operationId: deleteExperimentV2, parameters: {id: '$response.body#/data/id'}}
            listExperimentRuns: {operationId: listExperimentRunsV2, parameters: {experimentId: '$response.body#/data/id'}}
            triggerExperiment: {operationId: triggerExperimentV2, parameters: {experimentId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{id}:
    parameters:
      - {$ref: '#/components/parameters/Experiment'}
    get:
      operationId: getExperimentV2
      tags: [v2 experiments]
      summary: Get an experiment
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateExperimentV2
      tags: [v2 experiments]
      summary: Change an experiment
      x-provenance: observed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentUpdateV2'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExperimentV2
      tags: [v2 experiments]
      summary: Delete an experiment
      description: Its runs go with it. 422 while one is active.
      x-provenance: observed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/sampleExperiment:
    get:
      operationId: getSampleExperimentV2
      tags: [v2 experiments]
      summary: Get the sample experiment
      description: 404 once it is deleted. Of the bundled seeds only `fresh-install` has it.
      x-provenance: source
      x-scope: read
      x-draft: true
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExperimentReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: getToolAuthV2
      tags: [v2 experiments]
      summary: List the sign-ins that an experiment's tools need
      x-provenance: observed
      x-scope: read
      x-draft: true
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ToolAuthReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth/begin:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    put:
      operationId: beginToolAuthV2
      tags: [v2 experiments]
      summary: Start a sign-in for the run-as account
      description: 502 if the agent rejects the request, and 503 if it is not running.
      x-provenance: source
      x-scope: invoke
      x-draft: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ToolCredential'}}}
      responses:
        '200':
          description: Where to sign in.
          content: {application/json: {schema: {$ref: '#/components/schemas/ToolAuthStartReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth/disconnect:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    put:
      operationId: disconnectToolAuthV2
      tags: [v2 experiments]
      summary: Remove a sign-in of the run-as account
      x-provenance: source
      x-scope: invoke
      x-draft: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ToolCredential'}}}
      responses:
        '204': {description: Disconnected.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth/candidateAgents:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    get:
      operationId: listToolAuthCandidatesV2
      tags: [v2 experiments]
      summary: List the running agents that have an interactive credential
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentNamePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth/agents:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
    post:
      operationId: addToolAuthAgentV2
      tags: [v2 experiments]
      summary: Add an agent that the target may delegate to
      description: 422 unless the target's allow-list is a wildcard, and the agent is running, allowed and not the target. 409 if it was added before.
      x-provenance: source
      x-scope: create
      x-draft: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AgentName'}}}
      responses:
        '201':
          description: Added.
          content: {application/json: {schema: {$ref: '#/components/schemas/AddedAgentReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/experiments/{experimentId}/toolAuth/agents/{agentName}:
    parameters:
      - {$ref: '#/components/parameters/ExperimentId'}
      - {$ref: '#/components/parameters/AgentName'}
    delete:
      operationId: removeToolAuthAgentV2
      tags: [v2 experiments]
      summary: Remove an agent that was added
      x-provenance: source
      x-scope: delete
      x-draft: true
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets:
    get:
      operationId: listDatasetsV2
      tags: [v2 datasets]
      summary: List datasets, newest first
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Name'}
        - {$ref: '#/components/parameters/DatasetSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetPageV2'}}}
          links:
            getDataset: {operationId: getDatasetV2, parameters: {id: '$response.body#/data/0/id'}}
            listExamples: {operationId: listExamplesV2, parameters: {datasetId: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createDatasetV2
      tags: [v2 datasets]
      summary: Create a dataset
      x-provenance: observed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DatasetCreate'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReplyV2'}}}
          links:
            getDataset: {operationId: getDatasetV2, parameters: {id: '$response.body#/data/id'}}
            updateDataset: {operationId: updateDatasetV2, parameters: {id: '$response.body#/data/id'}}
            deleteDataset: {operationId: deleteDatasetV2, parameters: {id: '$response.body#/data/id'}}
            listExamples: {operationId: listExamplesV2, parameters: {datasetId: '$response.body#/data/id'}}
            createExample: {operationId: createExampleV2, parameters: {datasetId: '$response.body#/data/id'}}
            importExamples: {operationId: importExamplesV2, parameters: {datasetId: '$response.body#/data/id'}}
            exportExamples: {operationId: exportExamplesV2, parameters: {datasetId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/generate:
    put:
      operationId: generateDatasetV2
      tags: [v2 datasets]
      summary: Have an agent write a dataset
      x-provenance: observed
      x-scope: create
      x-draft: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GenerationOptions'}}}
      responses:
        '202':
          description: The operation.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetOperationReplyV2'}}}
          links:
            getGeneration: {operationId: getGenerationV2, parameters: {id: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasetOperations/{id}:
    parameters:
      - {$ref: '#/components/parameters/Generation'}
    get:
      operationId: getGenerationV2
      tags: [v2 datasets]
      summary: Poll the generation of a dataset
      description: 404 once its dataset is deleted, and for an operation that adds examples.
      x-provenance: observed
      x-scope: read
      x-draft: true
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetOperationReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/examples/generate:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    put:
      operationId: generateExamplesV2
      tags: [v2 datasets]
      summary: Have an agent add examples
      description: 409 while examples are being generated for it. 422 if it would pass 5,000.
      x-provenance: observed
      x-scope: create
      x-draft: true
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/GenerationOptions'}}}
      responses:
        '202':
          description: The operation.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetOperationReplyV2'}}}
          links:
            getDatasetOperation: {operationId: getDatasetOperationV2, parameters: {datasetId: '$response.body#/data/resourceId', id: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/operations:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    get:
      operationId: listDatasetOperationsV2
      tags: [v2 datasets]
      summary: List a dataset's operations, newest first
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/OperationSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetOperationPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/operations/{id}:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
      - {$ref: '#/components/parameters/Generation'}
    get:
      operationId: getDatasetOperationV2
      tags: [v2 datasets]
      summary: Poll the generation of examples
      x-provenance: observed
      x-scope: read
      x-draft: true
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetOperationReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{id}:
    parameters:
      - {$ref: '#/components/parameters/Dataset'}
    get:
      operationId: getDatasetV2
      tags: [v2 datasets]
      summary: Get a dataset
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateDatasetV2
      tags: [v2 datasets]
      summary: Change a dataset
      x-provenance: observed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/DatasetUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteDatasetV2
      tags: [v2 datasets]
      summary: Delete a dataset
      description: 'Its examples and their results go with it. 422 while a run on it is active. That includes a run whose experiment has since moved to another dataset. Its experiments stay, without a dataset.'
      x-provenance: observed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/examples:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    get:
      operationId: listExamplesV2
      tags: [v2 datasets]
      summary: List a dataset's examples
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Content'}
        - {$ref: '#/components/parameters/ExampleSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExamplePageV2'}}}
          links:
            getExample: {operationId: getExampleV2, parameters: {id: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createExampleV2
      tags: [v2 datasets]
      summary: Add an example
      description: 422 when the dataset holds 5,000, or the sequence number is taken.
      x-provenance: observed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExampleCreateV2'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReplyV2'}}}
          links:
            getExample: {operationId: getExampleV2, parameters: {id: '$response.body#/data/id'}}
            updateExample: {operationId: updateExampleV2, parameters: {id: '$response.body#/data/id'}}
            deleteExample: {operationId: deleteExampleV2, parameters: {id: '$response.body#/data/id'}}
            uploadExampleInputArtifact: {operationId: uploadExampleInputArtifactV2, parameters: {exampleId: '$response.body#/data/id'}}
            uploadExampleExpectedArtifact: {operationId: uploadExampleExpectedArtifactV2, parameters: {exampleId: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/examples/import:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    put:
      operationId: importExamplesV2
      tags: [v2 datasets]
      summary: Add examples from CSV or JSON
      description: >-
        A malformed row or header is 422 with the cause, and adds nothing. In CSV, the cells of `input_data`,
        `expected_path` and `expected_facts` hold JSON, as in the export.
      x-provenance: observed
      x-scope: create
      x-draft: true
      requestBody: {$ref: '#/components/requestBodies/ImportV2'}
      responses:
        '200':
          description: What was added.
          content: {application/json: {schema: {$ref: '#/components/schemas/ImportReply'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/datasets/{datasetId}/examples/export:
    parameters:
      - {$ref: '#/components/parameters/DatasetId'}
    get:
      operationId: exportExamplesV2
      tags: [v2 datasets]
      summary: Export a dataset's examples
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Format'}
      responses:
        '200': {$ref: '#/components/responses/ExampleExport'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/examples/{id}:
    parameters:
      - {$ref: '#/components/parameters/Example'}
    get:
      operationId: getExampleV2
      tags: [v2 datasets]
      summary: Get an example
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateExampleV2
      tags: [v2 datasets]
      summary: Change an example
      x-provenance: observed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExampleUpdateV2'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExampleV2
      tags: [v2 datasets]
      summary: Delete an example
      description: 'Its results in past runs go with it. Those runs keep their status, totals and summary.'
      x-provenance: observed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/examples/{exampleId}/inputArtifact:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
    put:
      operationId: uploadExampleInputArtifactV2
      tags: [v2 datasets]
      summary: Attach or replace an example's input file
      x-provenance: observed
      x-scope: create
      x-draft: true
      requestBody: {$ref: '#/components/requestBodies/File'}
      responses:
        '200':
          description: The stored file.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleFileReplyV2'}}}
          links:
            getExampleInputArtifact: {operationId: getExampleInputArtifactV2, parameters: {exampleId: '$request.path.exampleId', filename: '$response.body#/data/filename'}}
            deleteExampleInputArtifact: {operationId: deleteExampleInputArtifactV2, parameters: {exampleId: '$request.path.exampleId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExampleInputArtifactV2
      tags: [v2 datasets]
      summary: Remove an example's input file, if it has one
      x-provenance: observed
      x-scope: delete
      x-draft: true
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/examples/{exampleId}/inputArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
      - {$ref: '#/components/parameters/InputFilename'}
    get:
      operationId: getExampleInputArtifactV2
      tags: [v2 datasets]
      summary: Download an example's input file
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/examples/{exampleId}/expectedArtifact:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
    put:
      operationId: uploadExampleExpectedArtifactV2
      tags: [v2 datasets]
      summary: Attach or replace an example's expected file
      description: It must be text.
      x-provenance: observed
      x-scope: create
      x-draft: true
      requestBody: {$ref: '#/components/requestBodies/File'}
      responses:
        '200':
          description: The stored file.
          content: {application/json: {schema: {$ref: '#/components/schemas/ExampleFileReplyV2'}}}
          links:
            getExampleExpectedArtifact: {operationId: getExampleExpectedArtifactV2, parameters: {exampleId: '$request.path.exampleId', filename: '$response.body#/data/filename'}}
            deleteExampleExpectedArtifact: {operationId: deleteExampleExpectedArtifactV2, parameters: {exampleId: '$request.path.exampleId'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteExampleExpectedArtifactV2
      tags: [v2 datasets]
      summary: Remove an example's expected file, if it has one
      x-provenance: observed
      x-scope: delete
      x-draft: true
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/examples/{exampleId}/expectedArtifact/{filename}:
    parameters:
      - {$ref: '#/components/parameters/ExampleId'}
      - {$ref: '#/components/parameters/ExpectedFilename'}
    get:
      operationId: getExampleExpectedArtifactV2
      tags: [v2 datasets]
      summary: Download an example's expected file
      x-provenance: observed
      x-scope: read
      x-draft: true
      parameters:
        - {$ref: '#/components/parameters/Version'}
      responses:
        '200': {$ref: '#/components/responses/Download'}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/evaluators:
    get:
      operationId: listEvaluatorsV2
      tags: [v2 evaluators]
      summary: List evaluators, built-in ones first
      x-provenance: observed
      x-scope: read
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/EvaluatorSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorPageV2'}}}
          links:
            getEvaluator: {operationId: getEvaluatorV2, parameters: {id: '$response.body#/data/0/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    post:
      operationId: createEvaluatorV2
      tags: [v2 evaluators]
      summary: Create an evaluator
      x-provenance: observed
      x-scope: create
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorCreateV2'}}}
      responses:
        '201':
          description: Created.
          headers: {Location: {$ref: '#/components/headers/Location'}}
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReplyV2'}}}
          links:
            getEvaluator: {operationId: getEvaluatorV2, parameters: {id: '$response.body#/data/id'}}
            updateEvaluator: {operationId: updateEvaluatorV2, parameters: {id: '$response.body#/data/id'}}
            deleteEvaluator: {operationId: deleteEvaluatorV2, parameters: {id: '$response.body#/data/id'}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/evaluations/evaluators/{id}:
    parameters:
      - {$ref: '#/components/parameters/Evaluator'}
    get:
      operationId: getEvaluatorV2
      tags: [v2 evaluators]
      summary: Get an evaluator
      x-provenance: observed
      x-scope: read
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    patch:
      operationId: updateEvaluatorV2
      tags: [v2 evaluators]
      summary: Change an evaluator
      x-provenance: observed
      x-scope: update
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorUpdate'}}}
      responses:
        '200':
          description: As it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/EvaluatorReplyV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}
    delete:
      operationId: deleteEvaluatorV2
      tags: [v2 evaluators]
      summary: Delete an evaluator
      description: Experiments lose it, and old scores stay. A judge that a decision evaluator escalates to is 422. A built-in one is 409.
      x-provenance: observed
      x-scope: delete
      responses:
        '204': {description: Deleted.}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/health:
    get:
      operationId: getHealthV2
      tags: [v2 platform]
      summary: See whether the service is up
      x-provenance: observed
      security: []
      responses:
        '200':
          description: It is up.
          content: {application/json: {schema: {$ref: '#/components/schemas/HealthReplyV2'}}}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/agents:
    get:
      operationId: listAgentsV2
      tags: [v2 platform]
      summary: List agents
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/AgentPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/models:
    get:
      operationId: listModelsV2
      tags: [v2 platform]
      summary: List model configurations
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/ModelSort'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ModelPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/workflows:
    get:
      operationId: listWorkflowsV2
      tags: [v2 platform]
      summary: List workflows
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/WorkflowPageV2'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/connectors:
    get:
      operationId: listConnectorsV2
      tags: [v2 configuration]
      summary: List connectors
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/toolsets:
    get:
      operationId: listToolsetsV2
      tags: [v2 configuration]
      summary: List toolsets
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Origin'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/skills:
    get:
      operationId: listSkillsV2
      tags: [v2 configuration]
      summary: List skills
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
        - {$ref: '#/components/parameters/Origin'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/entrypoints:
    get:
      operationId: listEntrypointsV2
      tags: [v2 configuration]
      summary: List entrypoints
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/linkAgents:
    get:
      operationId: listLinkAgentsV2
      tags: [v2 configuration]
      summary: List linked agents
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/budgets:
    get:
      operationId: listBudgetsV2
      tags: [v2 configuration]
      summary: List budgets
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/rbac/roles:
    get:
      operationId: listRbacRolesV2
      tags: [v2 configuration]
      summary: List roles
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/rbac/grants:
    get:
      operationId: listRbacGrantsV2
      tags: [v2 configuration]
      summary: List grants
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/rbac/claimMappings:
    get:
      operationId: listRbacClaimMappingsV2
      tags: [v2 configuration]
      summary: List claim mappings
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/rbac/serviceAccounts:
    get:
      operationId: listRbacServiceAccountsV2
      tags: [v2 configuration]
      summary: List service accounts
      description: Always empty in the mock.
      x-provenance: observed
      parameters:
        - {$ref: '#/components/parameters/PageNumber'}
        - {$ref: '#/components/parameters/PageSize'}
      responses:
        '200':
          description: One page.
          content: {application/json: {schema: {$ref: '#/components/schemas/ResourcePage'}}}
        '400': {$ref: '#/components/responses/BadRequest'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/rbac/defaultRoles:
    get:
      operationId: getRbacDefaultRolesV2
      tags: [v2 configuration]
      summary: Get the roles that every user has
      x-provenance: observed
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/DefaultRolesReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/profileProvider:
    get:
      operationId: getProfileProviderV2
      tags: [v2 configuration]
      summary: Get the source of user profiles
      x-provenance: observed
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ProfileProviderReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/webuiSettings:
    get:
      operationId: getWebuiSettingsV2
      tags: [v2 configuration]
      summary: Get the settings of the web UI
      x-provenance: observed
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/WebuiSettingsReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/serverCapabilities:
    get:
      operationId: getServerCapabilitiesV2
      tags: [v2 configuration]
      summary: Get the optional features of the server
      x-provenance: observed
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ServerCapabilitiesReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '5XX': {$ref: '#/components/responses/ServerError'}

  /api/v2/platform/toolsetBuildTarget:
    get:
      operationId: getToolsetBuildTargetV2
      tags: [v2 configuration]
      summary: Get the platform that toolsets are built for
      x-provenance: observed
      responses:
        '200':
          description: Found.
          content: {application/json: {schema: {$ref: '#/components/schemas/ToolsetBuildTargetReplyV2'}}}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '5XX': {$ref: '#/components/responses/ServerError'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A JWT or an API key. The mock asks for one only with `--token`.}

  headers:
    Location: {description: The path of what was made., required: true, schema: {type: string}}
    Attachment: {description: '`attachment` and the file name.', required: true, schema: {type: string, pattern: ^attachment}}

  parameters:
    Dataset:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-0000000000d1
    DatasetId:
      name: datasetId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-0000000000d1
    Example:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-00000000d501
    ExampleId:
      name: exampleId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-00000000d501
    Evaluator:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-0000000000c4
    Experiment:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-0000000000e6
    ExperimentId:
      name: experimentId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-0000000000e6
    Run:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-000000000004
    ActiveRun:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-000000000017
    RunId:
      name: runId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-000000000004
    RunGroup:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01a09f25-0a80-7e41-8836-7c3058db111f
    RunGroupId:
      name: runGroupId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01a09f25-0a80-7e41-8836-7c3058db111f
    RunResult:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-000000000401
    RunResultId:
      name: runResultId
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
      example: 01990000-0000-7000-8000-000000000401
    Generation:
      name: id
      in: path
      required: true
      description: From the response that started the generation.
      schema: {$ref: '#/components/schemas/Id'}
    AgentName:
      name: agentName
      in: path
      required: true
      schema: {type: string, minLength: 1}
    InputFilename:
      name: filename
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Filename'}
      example: order-1042.csv
    ExpectedFilename:
      name: filename
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Filename'}
      example: packing-note.md
    PageNumber:
      name: pageNumber
      in: query
      description: From 1. A page past the end is empty.
      schema: {type: integer, minimum: 1, maximum: 1000000}
    PageSize:
      name: pageSize
      in: query
      description: Defaults to 20. A value out of range is rejected, not clamped.
      schema: {type: integer, minimum: 1, maximum: 100}
    Version:
      name: version
      in: query
      description: Defaults to the recorded version.
      schema: {type: integer, minimum: 0}
    Format: {name: format, in: query, schema: {type: string, enum: [csv, json], default: csv}}
    Name: {name: name, in: query, description: 'Part of the name, in any case.', schema: {type: string}}
    Content:
      name: content
      in: query
      description: Part of the prompt or the expected response, in any case.
      schema: {type: string}
    TargetAgent: {name: targetAgent, in: query, description: The agent's exact name., schema: {type: string}}
    AgentFilter: {name: agent, in: query, description: The agent's exact name. `targetAgent` is an alias in the mock., schema: {type: string}}
    Origin: {name: origin, in: query, schema: {type: string}, example: custom}
    TargetType: {name: targetType, in: query, schema: {$ref: '#/components/schemas/TargetType'}}
    DatasetFilter: {name: datasetId, in: query, schema: {$ref: '#/components/schemas/Id'}}
    EvaluatorFilter: {name: evaluatorId, in: query, schema: {$ref: '#/components/schemas/Id'}}
    DatasetSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`. In v1 the names are assumed.'
      schema: {type: string, pattern: '^(name|createdTime|updatedTime|exampleCount|experimentCount)(:(asc|desc))?$'}
      example: name:asc
    ExampleSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`. In v1 the names are assumed.'
      schema: {type: string, pattern: '^(sequenceNumber|createdTime|updatedTime)(:(asc|desc))?$'}
      example: sequenceNumber:asc
    ExperimentSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`. In v1 the names are assumed.'
      schema: {type: string, pattern: '^(name|createdTime)(:(asc|desc))?$'}
      example: name:asc
    EvaluatorSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`. In v1 the names are assumed.'
      schema: {type: string, pattern: '^(name|createdTime)(:(asc|desc))?$'}
      example: name:asc
    ModelSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`. An unknown field is 422. The field names are assumed.'
      schema: {type: string, pattern: '^(alias|provider|modelName|createdTime|updatedTime)(:(asc|desc))?$'}
    OperationSort:
      name: sort
      in: query
      description: '`field`, `field:asc` or `field:desc`.'
      schema: {type: string, pattern: '^createdTime(:(asc|desc))?$'}
      example: createdTime:asc

  requestBodies:
    Trigger:
      content: {application/json: {schema: {$ref: '#/components/schemas/TriggerOptions'}}}
    TriggerV2:
      required: true
      description: At least `{}`.
      content: {application/json: {schema: {$ref: '#/components/schemas/TriggerOptions'}}}
    File:
      required: true
      description: 'At most 10,000,000 bytes. The same name and bytes again change nothing. The only parts allowed are `file` and `description`. A text file without a Content-Type has an empty `mimeType`, unless its extension gives a type other than `text/plain`.'
      content: {multipart/form-data: {schema: {$ref: '#/components/schemas/Upload'}}}
    Import:
      required: true
      description: 'The file as the body, or as a form. CSV has the columns `prompt` and `expected_response`, and may have the JSON cells `input_data`, `expected_path` and `expected_facts`. A raw body is CSV unless its content type is JSON. A CSV must be UTF-8, with commas and a header that has exactly `prompt` or `input_data`. A nearly correct header is 422. A CSV whose lines end in CR alone imports no rows.'
      x-provenance: assumed
      content:
        application/json:
          schema: {type: array, items: {$ref: '#/components/schemas/ImportedExample'}}
          example: [{prompt: 'Do you ship to Norway?', expectedResponse: 'Yes, in five working days.'}]
        text/csv:
          schema: {type: string}
          example: "prompt,expected_response\nDo you ship to Norway?,Yes\n"
        multipart/form-data: {schema: {$ref: '#/components/schemas/ImportUpload'}}
    ImportV2:
      required: true
      description: A file named `*.csv`, with the columns of an export, or `*.json`.
      content: {multipart/form-data: {schema: {$ref: '#/components/schemas/ImportUpload'}}}

  responses:
    Download:
      description: The bytes, under the media type that was stored with them.
      x-provenance: source
      headers: {Content-Disposition: {$ref: '#/components/headers/Attachment'}}
      content:
        application/octet-stream: {schema: {type: string, format: binary}}
        '*/*': {}
    # A generator that reads one media type takes the first, so each export lists its default format first.
    RunExport:
      description: Every row, whatever the run's status.
      headers: {Content-Disposition: {$ref: '#/components/headers/Attachment'}}
      content:
        text/csv: {schema: {$ref: '#/components/schemas/ResultsCsv'}}
        application/json: {schema: {type: array, x-provenance: assumed, items: {$ref: '#/components/schemas/ExportedResult'}}}
    RunExportV2:
      description: Every row, whatever the run's status.
      headers: {Content-Disposition: {$ref: '#/components/headers/Attachment'}}
      content:
        text/csv: {schema: {$ref: '#/components/schemas/ResultsCsv'}}
        application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ResultV2'}}}
    ExampleExport:
      description: Every example, without its files. CSV has `input_data`, `expected_path` and `expected_facts` only if some example has a value.
      headers: {Content-Disposition: {$ref: '#/components/headers/Attachment'}}
      content:
        text/csv:
          schema: {type: string}
          example: "sequence_number,prompt,expected_response\n1,Do you ship to Norway?,Yes\n"
        application/json: {schema: {type: array, items: {$ref: '#/components/schemas/ExportedExample'}}}
    BadRequest:
      description: 'A malformed JSON or multipart body, a wrong type, an unknown key, or two parts named `file`. In v2 also a parameter of the wrong type. Also a compressed body, a repeated or unknown part, and in v1 a body over 16 MiB.'
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Unauthorized:
      description: No token, or one that is not valid.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/AuthError'}}}
    Forbidden:
      description: The token lacks the scope, or is an API key on a draft route.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/AuthError'}}}
    NotFound:
      description: No such thing. A path that matches no route is answered in plain text.
      x-provenance: source
      content:
        application/json: {schema: {$ref: '#/components/schemas/Error'}}
        text/plain: {schema: {type: string}}
    Conflict:
      description: The name is taken, in any case. In v2 also an active run or a built-in evaluator.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Gone:
      description: This release of the platform serves only v2.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    TooLarge:
      description: JSON over 16 MiB, or a file over 10,000,000 bytes.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Unprocessable:
      description: >-
        A value or the state breaks a rule. In v1 this covers bad ids and paging values too, and a violation of a
        business rule reads `CODE: text` (both assumed).
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    TooManyAttempts:
      description: The mock's `--daily-attempts` are used up.
      x-provenance: assumed
      headers: {Retry-After: {description: Seconds until 00:00 UTC., schema: {type: integer}}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    ServerError:
      description: The service failed or is not ready. A trigger is 503 when no run could be started.
      x-provenance: source
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}

  schemas:
    # Values
    Id:
      type: string
      format: uuid
      pattern: '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'
      examples: [01a09f41-7c20-7b11-8a04-5d2e6f70c001]
    Time:
      type: string
      format: date-time
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$'
      examples: ['2026-09-14T09:30:01.449000+00:00']
    TimeV2:
      type: string
      format: date-time
      pattern: '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$'
      examples: ['2026-09-14T09:30:01.449Z']
    Count: {type: integer, minimum: 0}
    Money: {type: string, pattern: '^\d+\.\d{10}$', examples: ['0.0012500000']}
    Fraction: {type: number, minimum: 0, maximum: 1}
    Name: {type: string, minLength: 1, maxLength: 255, description: Trimmed. On creation the limit applies before trimming.}
    Filename: {type: string, minLength: 1}
    TargetType: {type: string, enum: [agent, workflow]}
    EvaluatorType: {type: string, enum: [llm_judge, heuristic, decision]}
    RunStatus:
      type: string
      enum: [pending, running, completed, completed_with_warnings, failed, cancelled]
      description: >-
        A run fails when it cannot start or send a task, or when no trial was both answered and scored. It has warnings
        when some rows have an error, an evaluator could not score, or a workflow failed in part. Low scores do not
        count, nor does a judge's unusable response.
    FailureKind:
      type: [string, 'null']
      x-provenance: documented
      x-extensible-enum: [auth_required, node_failed, paused_for_input, timeout, cancelled, invalid_input, rejected,
                          partial_failure]
      description: >-
        `auth_required` when a tool lacked a credential: the trial is unscored, which is not a zero. It is an agent's
        only kind. The others are a workflow's, and were read in the source. Of them only `partial_failure` is scored,
        and it has no `errorMessage`. Null for any other error, and without one.
      examples: [null, auth_required]

    # Paging and errors
    Meta:
      type: object
      required: [pagination]
      properties: {pagination: {$ref: '#/components/schemas/Pagination'}}
    Pagination:
      type: object
      required: [pageNumber, count, pageSize, nextPage, totalPages]
      properties:
        pageNumber: {type: integer, minimum: 1}
        count: {type: integer, minimum: 0, description: The rows on all pages together.}
        pageSize: {$ref: '#/components/schemas/Count'}
        nextPage: {type: [integer, 'null'], minimum: 2, description: Null on the last page and after it.}
        totalPages: {type: integer, minimum: 0, description: 0 for an empty list.}
      examples: [{pageNumber: 1, count: 1, pageSize: 20, nextPage: null, totalPages: 1}]
    Error:
      type: object
      required: [message, errorId]
      properties:
        message: {type: string}
        errorId: {$ref: '#/components/schemas/Id'}
        validationDetails:
          type: object
          description: >-
            Reasons by field, from the first validation stage that fails: decoding, declared constraints, service rules.
            A key may be a path, such as `models.0.model` or `evaluatorIds[0]`. Omitted when there are none.
          minProperties: 1
          additionalProperties: {type: array, items: {type: string}}
        errorType: {type: string, description: Only when the authenticator is not ready.}
      examples: [{message: What went wrong., errorId: 01a09f41-7c20-7b11-8a04-5d2e6f70c001}]
    AuthError:
      type: object
      required: [message, errorId, errorType]
      properties:
        message: {type: string}
        errorId: {$ref: '#/components/schemas/Id'}
        errorType:
          type: string
          enum: [authentication_required, invalid_token, session_expired, authorization_failure]

    # What many objects share
    Authors:
      type: object
      required: [createdBy, updatedBy]
      properties:
        createdBy: {type: string, examples: [sam@dev.local]}
        updatedBy: {type: string, examples: [sam@dev.local]}
    Times:
      type: object
      required: [createdAt, updatedAt]
      properties:
        createdAt: {$ref: '#/components/schemas/Time'}
        updatedAt: {$ref: '#/components/schemas/Time'}
    TimesV2:
      type: object
      required: [createdTime, updatedTime]
      properties:
        createdTime: {$ref: '#/components/schemas/TimeV2'}
        updatedTime: {$ref: '#/components/schemas/TimeV2'}

    # Results
    TrialFields:
      type: object
      required: [id, runId, exampleId, trialIndex, inputPrompt, expectedResponse, targetAgent, agentResponse,
                 resolvedModelName, durationSeconds, errorMessage, failureKind, targetType, tokenUsage, cost]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        runId: {$ref: '#/components/schemas/Id'}
        exampleId: {$ref: '#/components/schemas/Id'}
        trialIndex: {type: integer, minimum: 0}
        inputPrompt: {type: [string, 'null'], examples: ['Do you ship to Norway?']}
        expectedResponse: {type: [string, 'null'], examples: ['Yes, in five working days.']}
        targetAgent: {type: [string, 'null'], description: The name of the agent or of the workflow.}
        agentResponse: {type: [string, 'null'], description: Null after an error and for an empty answer.}
        resolvedModelName: {type: [string, 'null']}
        durationSeconds: {type: [number, 'null'], minimum: 0, examples: [2.41]}
        errorMessage:
          type: [string, 'null']
          description: A block in a peer agent lacks the prefix `Authentication required:`, so go by `failureKind`.
          examples: [null]
        failureKind: {$ref: '#/components/schemas/FailureKind'}
        targetType: {$ref: '#/components/schemas/TargetType'}
        tokenUsage: {anyOf: [{$ref: '#/components/schemas/TokenUsage'}, {type: 'null'}]}
        cost:
          type: [string, 'null']
          pattern: '^\d+\.\d{10}$'
          description: >-
            What the target's models cost, with its peers and without the judges. Null for a blocked or errored agent
            trial, for an incomplete breakdown, for a model without a price, and after a timeout or a cancel.
          examples: [null, '0.0012500000']
    Result:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/TrialFields'}
        - type: object
          required: [executionDataKey, taskEventsKey, tokenBreakdown, scores, artifacts, inputArtifact, expectedArtifact,
                     createdAt]
          properties:
            tokenBreakdown: {anyOf: [{$ref: '#/components/schemas/TokenBreakdown'}, {type: 'null'}]}
            executionDataKey: {type: [string, 'null']}
            taskEventsKey: {type: [string, 'null'], description: Null when the trial has no log.}
            scores: {type: array, items: {$ref: '#/components/schemas/Score'}}
            artifacts:
              type: [array, 'null']
              description: The files that the agent produced, or null.
              items: {$ref: '#/components/schemas/ResultFile'}
            inputArtifact: {anyOf: [{$ref: '#/components/schemas/ResultFile'}, {type: 'null'}]}
            expectedArtifact: {anyOf: [{$ref: '#/components/schemas/ResultFile'}, {type: 'null'}]}
            createdAt: {$ref: '#/components/schemas/Time'}
    ResultV2:
      allOf:
        - {$ref: '#/components/schemas/TrialFields'}
        - type: object
          required: [type, tokenBreakdown, scores, artifacts, inputArtifact, expectedArtifact, createdTime]
          properties:
            type: {type: string, const: runResult}
            tokenBreakdown: {anyOf: [{$ref: '#/components/schemas/TokenBreakdownV2'}, {type: 'null'}]}
            scores: {type: array, items: {$ref: '#/components/schemas/ScoreV2'}}
            artifacts: {type: array, items: {$ref: '#/components/schemas/ResultFileV2'}}
            inputArtifact: {anyOf: [{$ref: '#/components/schemas/ResultFileV2'}, {type: 'null'}]}
            expectedArtifact: {anyOf: [{$ref: '#/components/schemas/ResultFileV2'}, {type: 'null'}]}
            createdTime: {$ref: '#/components/schemas/TimeV2'}
    Verdict:
      type: object
      required: [score, choice, passed, reasoning]
      properties:
        score: {$ref: '#/components/schemas/Fraction'}
        choice: {type: [string, 'null'], description: The judge's label.}
        passed: {type: [boolean, 'null'], description: 'Null is no verdict, and counts in no pass rate.'}
        reasoning: {type: [string, 'null']}
    Score:
      description: The evaluator's name is in the run's `evaluatorSnapshot`.
      allOf:
        - {$ref: '#/components/schemas/Verdict'}
        - type: object
          required: [id, evaluatorId, createdAt]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            evaluatorId: {$ref: '#/components/schemas/Id'}
            details: {$ref: '#/components/schemas/ScoreDetails'}
            createdAt: {$ref: '#/components/schemas/Time'}
    ScoreV2:
      allOf:
        - {$ref: '#/components/schemas/Verdict'}
        - type: object
          required: [key, evaluatorId, details, createdTime]
          properties:
            key: {type: string}
            evaluatorId: {$ref: '#/components/schemas/Id'}
            details: {anyOf: [{$ref: '#/components/schemas/ScoreDetailsV2'}, {type: 'null'}]}
            createdTime: {$ref: '#/components/schemas/TimeV2'}
    ScoreDetails:
      type: object
      description: 'How a judge or a decision evaluator reached the score. Empty keys are omitted. A heuristic has no details, nor has a judge whose model was not called or did not respond. A judge that could not be reached scores 0, with a reasoning that starts `Evaluation failed: `.'
      minProperties: 1
      properties:
        decidedBy: {$ref: '#/components/schemas/DecidedBy'}
        model: {type: string, minLength: 1}
        answer:
          type: object
          properties:
            choice: {type: string, minLength: 1}
            probability: {$ref: '#/components/schemas/Fraction'}
            score: {type: number, description: 'The position among the levels, from 0. It may be fractional.'}
            confidence: {$ref: '#/components/schemas/Fraction'}
            probabilities: {type: object, description: By option., additionalProperties: {$ref: '#/components/schemas/Fraction'}}
            scoringApplied: {$ref: '#/components/schemas/Scoring'}
        escalated: {type: boolean, const: true}
        escalationReason: {$ref: '#/components/schemas/EscalationReason'}
        providerError: {$ref: '#/components/schemas/ProviderError'}
        usage: {$ref: '#/components/schemas/JudgeUsage'}
        durationMs: {$ref: '#/components/schemas/Count'}
      examples: [{decidedBy: llm_judge, usage: {llmJudge: {inputTokens: 412, outputTokens: 38}}}]
    ScoreDetailsV2:
      type: object
      description: How a judge or a decision evaluator reached the score. Every key is there, at every level.
      required: [decidedBy, model, answer, escalated, escalationReason, providerError, usage, durationMs]
      properties:
        decidedBy: {anyOf: [{$ref: '#/components/schemas/DecidedBy'}, {type: 'null'}]}
        model: {type: [string, 'null'], description: The provider's name of the decision model. Null for an LLM judge and after a provider error.}
        answer:
          type: [object, 'null']
          required: [choice, probability, score, confidence, probabilities, scoringApplied]
          properties:
            choice: {type: [string, 'null']}
            probability: {anyOf: [{$ref: '#/components/schemas/Fraction'}, {type: 'null'}]}
            score: {type: [number, 'null'], description: 'The position among the levels, from 0. It may be fractional.'}
            confidence: {anyOf: [{$ref: '#/components/schemas/Fraction'}, {type: 'null'}]}
            probabilities:
              type: array
              description: In order of option. Empty for a boolean question.
              items:
                type: object
                required: [option, probability]
                properties:
                  option: {type: string}
                  probability: {$ref: '#/components/schemas/Fraction'}
            scoringApplied: {anyOf: [{$ref: '#/components/schemas/Scoring'}, {type: 'null'}]}
        escalated: {type: boolean}
        escalationReason: {anyOf: [{$ref: '#/components/schemas/EscalationReason'}, {type: 'null'}]}
        providerError: {anyOf: [{$ref: '#/components/schemas/ProviderError'}, {type: 'null'}]}
        usage: {anyOf: [{$ref: '#/components/schemas/JudgeUsageV2'}, {type: 'null'}]}
        durationMs: {description: Null for an LLM judge., anyOf: [{$ref: '#/components/schemas/Count'}, {type: 'null'}]}
    DecidedBy: {type: string, enum: [decision, llm_judge], description: Unset when a decision failed and was not escalated.}
    EscalationReason: {type: string, x-provenance: source, x-extensible-enum: [low_confidence, no_confidence, provider_error, model_lookup]}
    ProviderError:
      type: string
      x-provenance: source
      description: The first two are never escalated.
      x-extensible-enum: [unauthorized, config, rate_limited, timeout, unreachable, invalid_response, input_too_large, refused]
    JudgeUsage:
      type: object
      properties:
        decision: {$ref: '#/components/schemas/JudgeTokens'}
        llmJudge: {$ref: '#/components/schemas/JudgeTokens'}
    JudgeUsageV2:
      type: object
      required: [decision, llmJudge]
      properties:
        decision: {anyOf: [{$ref: '#/components/schemas/JudgeTokensV2'}, {type: 'null'}]}
        llmJudge: {anyOf: [{$ref: '#/components/schemas/JudgeTokensV2'}, {type: 'null'}]}
    JudgeTokens:
      type: object
      properties:
        inputTokens: {$ref: '#/components/schemas/Count'}
        outputTokens: {$ref: '#/components/schemas/Count'}
    JudgeTokensV2:
      allOf: [{$ref: '#/components/schemas/JudgeTokens'}]
      required: [inputTokens, outputTokens]
    TokenUsage:
      type: object
      required: [inputTokens, cachedInputTokens, outputTokens, reasoningTokens, totalTokens]
      properties:
        inputTokens: {type: [integer, 'null']}
        cachedInputTokens: {type: [integer, 'null']}
        outputTokens: {type: [integer, 'null']}
        reasoningTokens: {type: [integer, 'null']}
        totalTokens: {type: [integer, 'null'], description: Input and output together.}
    NodeModels:
      type: object
      required: [nodeId, models]
      properties:
        nodeId: {type: string}
        models: {type: array, items: {type: string}}
    Incomplete:
      type: boolean
      description: >-
        The events were cut off, there was no final response, a node failed or was still running, or a map, a loop or a
        nested workflow ran.
    TokenBreakdown:
      type: object
      description: Where a workflow spent its tokens. `tokenUsage` is the sum, or null for a blocked trial. An agent has none.
      required: [incomplete, byNode, unattributed, byModel]
      properties:
        traceId: {type: string}
        incomplete: {$ref: '#/components/schemas/Incomplete'}
        byNode:
          type: array
          items:
            allOf:
              - {$ref: '#/components/schemas/NodeModels'}
              - {$ref: '#/components/schemas/TokenUsage'}
        unattributed: {$ref: '#/components/schemas/TokenUsage'}
        byModel: {type: object, additionalProperties: {$ref: '#/components/schemas/TokenUsage'}}
    TokenBreakdownV2:
      type: object
      description: Where a workflow spent its tokens. `tokenUsage` is the sum, or null for a blocked trial. An agent has none.
      required: [traceId, incomplete, byNode, unattributed, byModel]
      properties:
        traceId: {type: [string, 'null']}
        incomplete: {$ref: '#/components/schemas/Incomplete'}
        byNode:
          type: array
          items:
            allOf:
              - {$ref: '#/components/schemas/NodeModels'}
              - {type: object, required: [tokens], properties: {tokens: {$ref: '#/components/schemas/TokenUsage'}}}
        unattributed: {$ref: '#/components/schemas/TokenUsage'}
        byModel:
          type: array
          description: In order of model.
          items:
            type: object
            required: [model, tokens]
            properties:
              model: {type: [string, 'null']}
              tokens: {$ref: '#/components/schemas/TokenUsage'}
    ResultFile:
      type: object
      required: [filename, version]
      properties:
        filename: {$ref: '#/components/schemas/Filename'}
        mimeType: {type: string, minLength: 1}
        version: {$ref: '#/components/schemas/Count'}
        size: {type: integer, minimum: 1, description: Omitted for an empty file.}
    ResultFileV2:
      type: object
      required: [filename, mimeType, version, size]
      properties:
        filename: {$ref: '#/components/schemas/Filename'}
        mimeType: {type: [string, 'null'], description: Empty if the upload had no Content-Type.}
        version: {$ref: '#/components/schemas/Count'}
        size: {$ref: '#/components/schemas/Count'}
    ResultsCsv:
      type: string
      description: >-
        Nine fixed columns, then `score_<evaluator>` and then `passed_<evaluator>` for each evaluator that scored
        something. A file is `filename@version`. Text that a spreadsheet would run gains a leading `'`.
        There is no column for `failureKind`.
      examples:
        - |
          example_id,trial_index,input_prompt,expected_response,agent_response,duration_seconds,error_message,input_artifact,expected_artifact,score_Closed QA,passed_Closed QA
          01a09f41-7c20-7b11-8a04-5d2e6f70c001,0,Do you ship to Norway?,Yes,Yes,2.41,,order.txt@0,,1,true
    ExportedResult:
      type: object
      required: [id, run_id, example_id, trial_index, input_prompt, expected_response, target_agent, agent_response,
                 resolved_model_name, duration_seconds, error_message, input_artifact, expected_artifact, scores]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        run_id: {$ref: '#/components/schemas/Id'}
        example_id: {$ref: '#/components/schemas/Id'}
        trial_index: {$ref: '#/components/schemas/Count'}
        input_prompt: {type: [string, 'null']}
        expected_response: {type: [string, 'null']}
        target_agent: {type: [string, 'null']}
        agent_response: {type: [string, 'null']}
        resolved_model_name: {type: [string, 'null']}
        duration_seconds: {type: [number, 'null']}
        error_message: {type: [string, 'null']}
        input_artifact: {anyOf: [{$ref: '#/components/schemas/StoredFile'}, {type: 'null'}]}
        expected_artifact: {anyOf: [{$ref: '#/components/schemas/StoredFile'}, {type: 'null'}]}
        scores: {type: array, items: {$ref: '#/components/schemas/ExportedScore'}}
    ExportedScore:
      allOf:
        - {$ref: '#/components/schemas/Verdict'}
        - {type: object, required: [evaluator_id], properties: {evaluator_id: {$ref: '#/components/schemas/Id'}}}
    StoredFile:
      type: object
      required: [filename, version]
      properties:
        filename: {$ref: '#/components/schemas/Filename'}
        version: {$ref: '#/components/schemas/Count'}
        mime_type: {type: string}
        size_bytes: {$ref: '#/components/schemas/Count'}
        content_hash: {type: string}
        artifact_session_id: {type: string}
        judge_unreadable: {type: boolean}

    # Traces
    TaskEvent:
      type: object
      description: A message that reached the runner. Requests are not among them.
      required: [event_type, timestamp, solace_topic, direction, source_entity, target_entity, message_id, task_id,
                 payload_summary, debug_type, full_payload]
      properties:
        event_type: {type: string, const: a2a_message}
        timestamp: {type: string, format: date-time, examples: ['2026-09-14T09:30:00.042041417Z']}
        solace_topic: {type: string}
        direction: {type: string, examples: [status-update, task, error_response]}
        source_entity:
          type: string
          description: >-
            The agent. For an event that a peer forwarded it is the parent, and for an agent node's event the node's agent.
            It is `unknown` for an error, a tool node's start, and the results of nodes and workflows. An agent or a
            workflow that was created through the API is `agent_` or `workflow_` and its id with underscores.
        target_entity: {type: string, examples: [unknown]}
        message_id: {type: [string, 'null']}
        task_id: {type: [string, 'null'], description: Null for an error.}
        payload_summary:
          type: object
          required: [method, params_preview]
          properties:
            method: {type: string, examples: [N/A]}
            params_preview: {type: [string, 'null']}
        debug_type:
          type: string
          examples: [llm_invocation, llm_response, tool_invocation_start, tool_result, streaming_text, task_result, error,
                     authentication_required, agent_progress_update, artifact_creation_progress, artifact_saved,
                     workflow_execution_start, workflow_node_execution_start, workflow_node_execution_result,
                     workflow_execution_result]
        full_payload:
          type: object
          description: |
            The JSON-RPC message. An agent error has `error`, with the `code` -32603, a `message` and `data`, and no
            `result`. Any other message has an A2A `result`. A status update has a text part or one of these data parts,
            in which unset fields are null.

            | `type` | Fields |
            |---|---|
            | `llm_invocation` | `request`, `usage` |
            | `llm_response` | `data`, `usage` |
            | `tool_invocation_start` | `tool_name`, `tool_args`, `function_call_id`, `parallel_group_id` |
            | `tool_result` | `tool_name`, `result_data`, `function_call_id`, `llm_usage` |
            | `authentication_required` | `credential_key`, `auth_request_function_call_id`, `auth_uri`, `target_agent` and more |
            | `agent_progress_update` | `status_text` |
            | `artifact_creation_progress` | `filename`, `status`, `bytes_transferred`, `artifact_chunk` and more |
            | `artifact_saved` | `filename`, `version`, `mime_type`, `size_bytes`, `description`, `tags`, `function_call_id` |
            | `workflow_execution_start` | `workflow_name`, `execution_id`, `input_artifact_ref`, `workflow_input` |
            | `workflow_node_execution_start` | `node_id`, `node_type`, `agent_name`, `sub_task_id`, `parent_node_id`, `depends_on` and more |
            | `workflow_node_execution_result` | `node_id`, `status` (`success`, `error` or `skipped`), `output_artifact_ref`, `error_message`, `metadata` |
            | `workflow_map_progress` (not observed) | `node_id`, `total_items`, `completed_items`, `status` |
            | `workflow_execution_result` | `status`, `output_artifact_ref`, `error_message`, `workflow_output` |

            A delegation and a tool without a credential first give a `tool_result` whose `result_data.status` is
            `pending`. An agent node forwards its agent's events, in no fixed order: their message's
            `metadata.original_peer_event_taskId` is the node's `sub_task_id`. A workflow's final task has its output in a
            data part, and its metadata may have `termination_reason`, `failed_node_id` and `partial_failure`.
    TaskEventsV2:
      type: object
      required: [events]
      properties:
        events: {type: array, items: {$ref: '#/components/schemas/TaskEvent'}}
    ExecutionData:
      type: object
      x-provenance: source
      required: [run_id, example_id, trial_index, messages, agent_response, duration_seconds]
      properties:
        run_id: {$ref: '#/components/schemas/Id'}
        example_id: {$ref: '#/components/schemas/Id'}
        trial_index: {$ref: '#/components/schemas/Count'}
        messages:
          type: array
          items:
            type: object
            required: [topic, payload, wall_time]
            properties:
              topic: {type: string}
              payload: {type: object}
              wall_time: {type: [string, number], x-provenance: assumed}
        agent_response: {type: [string, 'null']}
        duration_seconds: {type: [number, 'null']}
    ExecutionDataV2:
      type: object
      required: [runId, exampleId, trialIndex, messages, agentResponse, durationSeconds]
      properties:
        runId: {$ref: '#/components/schemas/Id'}
        exampleId: {$ref: '#/components/schemas/Id'}
        trialIndex: {$ref: '#/components/schemas/Count'}
        messages:
          type: array
          items:
            type: object
            required: [topic, payload, capturedTime]
            properties:
              topic: {type: string}
              payload: {type: object}
              capturedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
        agentResponse: {type: [string, 'null']}
        durationSeconds: {type: number, description: 0 when nothing was captured.}

    # Runs
    Progress:
      type: object
      required: [id, experimentId, runName, status, progressCurrent, progressTotal]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        experimentId: {$ref: '#/components/schemas/Id'}
        runName: {type: string}
        status: {$ref: '#/components/schemas/RunStatus'}
        progressCurrent: {$ref: '#/components/schemas/Count'}
        progressTotal: {$ref: '#/components/schemas/Count'}
    RunFields:
      allOf:
        - {$ref: '#/components/schemas/Progress'}
        - type: object
          required: [runGroupId, errorMessage, source, runAs]
          properties:
            runGroupId: {$ref: '#/components/schemas/Id'}
            errorMessage: {type: [string, 'null'], description: An error of the run itself. Null when only its trials failed.}
            source: {type: string, examples: [manual]}
            runAs: {type: [string, 'null']}
    Run:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/RunFields'}
        - type: object
          required: [summaryScores, model, configSnapshot, evaluatorSnapshot, startedBy, startedAt, completedAt]
          properties:
            summaryScores:
              type: object
              description: >-
                Mean scores, not pass rates, by evaluator id. They leave out what an evaluator could not score. Empty
                until the run completes, and if it ends early.
              additionalProperties: {$ref: '#/components/schemas/Fraction'}
            evaluatorStats:
              type: object
              description: By evaluator id, for those whose scores have `details`. Only a run that completes normally has it.
              additionalProperties: {$ref: '#/components/schemas/EvaluatorStats'}
            model: {type: string, description: Empty when the experiment names none.}
            configSnapshot: {anyOf: [{$ref: '#/components/schemas/ConfigSnapshot'}, {type: 'null'}]}
            evaluatorSnapshot: {type: [array, 'null'], items: {$ref: '#/components/schemas/EvaluatorSnapshot'}}
            startedBy: {type: string}
            startedAt: {$ref: '#/components/schemas/Time'}
            completedAt: {anyOf: [{$ref: '#/components/schemas/Time'}, {type: 'null'}]}
    RunV2:
      allOf:
        - {$ref: '#/components/schemas/RunFields'}
        - type: object
          required: [type, summaryScores, evaluatorStats, model, configSnapshot, evaluatorSnapshot, createdBy,
                     createdTime, completedTime, cost]
          properties:
            type: {type: string, const: run}
            cost: {$ref: '#/components/schemas/CostV2'}
            summaryScores:
              type: array
              description: Mean scores, not pass rates, in order of evaluator id.
              items:
                type: object
                required: [evaluatorId, score]
                properties:
                  evaluatorId: {$ref: '#/components/schemas/Id'}
                  score: {$ref: '#/components/schemas/Fraction'}
            evaluatorStats:
              type: array
              description: In order of evaluator id, for those whose scores have `details`. Empty unless the run completes normally.
              items: {$ref: '#/components/schemas/EvaluatorStatsV2'}
            model: {type: [string, 'null']}
            configSnapshot: {anyOf: [{$ref: '#/components/schemas/ConfigSnapshotV2'}, {type: 'null'}]}
            evaluatorSnapshot: {type: array, items: {$ref: '#/components/schemas/EvaluatorSnapshotV2'}}
            createdBy: {type: string}
            createdTime: {$ref: '#/components/schemas/TimeV2'}
            completedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
    CostV2:
      type: object
      description: >-
        What the trials' models cost, without the judges. It includes blocked and errored trials, so `total` can exceed
        the sum of the results. On the platform it becomes final shortly after the run ends.
      required: [total, trials, pricedTrials]
      properties:
        total: {description: Null when no trial has a known cost., anyOf: [{$ref: '#/components/schemas/Money'}, {type: 'null'}]}
        trials: {$ref: '#/components/schemas/Count'}
        pricedTrials: {$ref: '#/components/schemas/Count'}
      examples: [{total: '0.0125000000', trials: 4, pricedTrials: 3}]
    EvaluatorStats:
      type: object
      description: Zeros are omitted.
      properties:
        scored: {type: integer, minimum: 0, description: The scores that have details and did not fail.}
        escalated: {$ref: '#/components/schemas/Count'}
        withConfidence: {$ref: '#/components/schemas/Count'}
        escalatedPercent: {type: number, minimum: 0, maximum: 100, description: Only for a decision evaluator.}
        meanConfidence: {$ref: '#/components/schemas/Fraction'}
        judgeUsage: {$ref: '#/components/schemas/JudgeUsage'}
    EvaluatorStatsV2:
      type: object
      required: [evaluatorId, scored, escalated, withConfidence, escalatedPercent, meanConfidence, judgeUsage]
      properties:
        evaluatorId: {$ref: '#/components/schemas/Id'}
        scored: {type: integer, minimum: 0, description: The scores that have details and did not fail.}
        escalated: {$ref: '#/components/schemas/Count'}
        withConfidence: {$ref: '#/components/schemas/Count'}
        escalatedPercent: {type: [number, 'null'], minimum: 0, maximum: 100, description: Only for a decision evaluator.}
        meanConfidence: {anyOf: [{$ref: '#/components/schemas/Fraction'}, {type: 'null'}]}
        judgeUsage: {anyOf: [{$ref: '#/components/schemas/JudgeUsageV2'}, {type: 'null'}]}
    ConfigSnapshot:
      type: object
      description: The experiment as it was at the trigger.
      required: [experiment, dataset, agent]
      properties:
        experiment:
          type: object
          required: [id, name, description, target_agent, target_type, runs_per_example, max_workers,
                     primary_evaluator_id, run_as, models]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            description: {type: [string, 'null']}
            target_agent: {type: string}
            target_type: {$ref: '#/components/schemas/TargetType'}
            runs_per_example: {type: integer}
            max_workers: {type: integer}
            primary_evaluator_id: {type: [string, 'null']}
            run_as: {type: [string, 'null']}
            models: {type: array, items: {type: object}}
        dataset:
          type: object
          required: [id, name, example_count, examples]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            example_count: {$ref: '#/components/schemas/Count'}
            examples: {type: array, items: {$ref: '#/components/schemas/ExampleSnapshot'}}
        agent: {anyOf: [{$ref: '#/components/schemas/AgentSnapshot'}, {type: 'null'}]}
        workflow:
          type: object
          description: Only for a workflow, whose `agent` is null.
          required: [name, instance_name]
          properties:
            name: {type: string}
            instance_name: {type: string}
            input_schema: {type: [object, 'null']}
    ConfigSnapshotV2:
      type: object
      required: [experiment, dataset, agent, workflow]
      properties:
        experiment:
          type: [object, 'null']
          required: [id, name, description, models]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            description: {type: [string, 'null']}
            models: {type: array, items: {$ref: '#/components/schemas/ModelSnapshotV2'}}
        dataset:
          type: [object, 'null']
          required: [id, name, exampleCount, examples]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            exampleCount: {$ref: '#/components/schemas/Count'}
            examples: {type: array, items: {$ref: '#/components/schemas/ExampleSnapshotV2'}}
        agent: {anyOf: [{$ref: '#/components/schemas/AgentSnapshotV2'}, {type: 'null'}]}
        workflow:
          type: [object, 'null']
          required: [name, instanceName, inputSchema]
          properties:
            name: {type: string}
            instanceName: {type: string, description: '`workflow_` and the id with underscores, for a workflow that the platform stores.'}
            inputSchema: {type: [object, 'null']}
    ModelSnapshotV2:
      type: object
      required: [modelConfigId, model, alias, resolvedModel, modelConfig]
      properties:
        modelConfigId: {type: [string, 'null']}
        model: {type: string, description: Empty when unset.}
        alias: {type: string, description: Empty when unset.}
        resolvedModel: {type: [string, 'null']}
        modelConfig: {type: [object, 'null']}
    AgentSnapshotV2:
      type: object
      description: What is unknown is null or an empty list.
      required: [name, description, agentType, systemPrompt, toolsets, tools, connectors, skills, inputModes, outputModes,
                 modelConfig, origin]
      properties:
        name: {type: string}
        description: {type: [string, 'null']}
        agentType: {type: [string, 'null']}
        systemPrompt: {type: [string, 'null']}
        toolsets: {type: array, items: {}}
        tools: {type: array, items: {}}
        connectors: {type: array, items: {}}
        skills: {type: array, items: {}}
        inputModes: {type: array, items: {type: string}}
        outputModes: {type: array, items: {type: string}}
        modelConfig: {type: [object, 'null']}
        origin: {type: [string, 'null'], examples: [discovered]}
      additionalProperties: true
    AgentSnapshot:
      type: object
      description: An agent that the platform stores adds its whole configuration.
      required: [name]
      properties: {name: {type: string}}
      additionalProperties: true
    ExampleSnapshot:
      type: object
      required: [id, sequence_number, prompt, expected_response, input_data, expected_path, expected_facts, artifact,
                 expected_artifact]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        sequence_number: {type: integer}
        prompt: {type: string}
        expected_response: {type: [string, 'null']}
        input_data: {$ref: '#/components/schemas/InputData'}
        expected_path: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: 'null'}]}
        expected_facts: {anyOf: [{$ref: '#/components/schemas/ExpectedFacts'}, {type: 'null'}]}
        artifact: {anyOf: [{$ref: '#/components/schemas/StoredFile'}, {type: 'null'}]}
        expected_artifact: {anyOf: [{$ref: '#/components/schemas/StoredFile'}, {type: 'null'}]}
    ExampleSnapshotV2:
      type: object
      required: [id, sequenceNumber, prompt, expectedResponse, inputArtifact, expectedArtifact]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        sequenceNumber: {type: integer}
        prompt: {type: string}
        expectedResponse: {type: [string, 'null']}
        inputData: {$ref: '#/components/schemas/InputData'}
        expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPathV2'}, {type: 'null'}]}
        expectedFacts: {anyOf: [{$ref: '#/components/schemas/ExpectedFactsV2'}, {type: 'null'}]}
        inputArtifact: {anyOf: [{$ref: '#/components/schemas/SnapshotFileV2'}, {type: 'null'}]}
        expectedArtifact: {anyOf: [{$ref: '#/components/schemas/SnapshotFileV2'}, {type: 'null'}]}
    SnapshotFileV2:
      allOf:
        - {$ref: '#/components/schemas/ResultFileV2'}
        - {type: object, required: [contentHash], properties: {contentHash: {type: [string, 'null']}}}
    EvaluatorSnapshot:
      type: object
      required: [id, name, description, type, heuristic_type, is_default, model, prompt_template]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        description: {type: [string, 'null']}
        type: {$ref: '#/components/schemas/EvaluatorType'}
        heuristic_type: {type: [string, 'null']}
        is_default: {type: boolean}
        model: {type: [string, 'null']}
        prompt_template: {type: [string, 'null']}
        choice_scores: {type: object}
        resolved_model_name: {type: string}
        modelConfig: {type: object}
        decision_config:
          type: object
          description: Only for a decision evaluator. The v2 snapshot has none of it.
          required: [question, scoring, reads]
          properties:
            question: {$ref: '#/components/schemas/Question'}
            scoring: {$ref: '#/components/schemas/Scoring'}
            reads: {$ref: '#/components/schemas/Reads'}
            min_confidence: {$ref: '#/components/schemas/Fraction'}
            escalate_to_evaluator_id: {$ref: '#/components/schemas/Id'}
            resolved_model: {type: [object, 'null'], examples: [{config_id: '', ref: verdict, provider: openai, model: small}]}
            escalate_to: {type: [object, 'null'], description: The judge as it was at the trigger.}
    EvaluatorSnapshotV2:
      allOf:
        - {$ref: '#/components/schemas/EvaluatorFields'}
        - type: object
          required: [evaluatorType, choiceScores, resolvedModelName, modelConfig]
          properties:
            choiceScores: {type: object, description: Empty for a heuristic.}
            evaluatorType: {$ref: '#/components/schemas/EvaluatorType'}
            resolvedModelName: {type: [string, 'null']}
            modelConfig: {type: [object, 'null']}
    TriggerOptions:
      type: object
      additionalProperties: false
      properties:
        runName: {type: [string, 'null'], description: Defaults to the experiment's name.}
      examples: [{runName: Before the upgrade}]
    OperationV2:
      type: object
      required: [id, type, resourceId, operationType, createdBy, createdTime, completedTime, status, error]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        type: {type: string, const: operation}
        resourceId: {$ref: '#/components/schemas/Id'}
        operationType: {type: string, const: run}
        createdBy: {type: string}
        createdTime: {$ref: '#/components/schemas/TimeV2'}
        completedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
        status:
          type: string
          enum: [pending, inProgress, succeeded, failed, cancelled]
          description: '`succeeded` includes runs that have warnings or timed out, so read the status of each run.'
        error:
          type: [object, 'null']
          required: [message, errorId]
          properties:
            message: {type: string, description: A fixed phrase. The cause is in the run's `errorMessage`.}
            errorId: {type: string, description: The id of the first run that failed.}

    # Run groups
    RunGroup:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/Progress'}
        - type: object
          required: [startedAt, completedAt, runs, configOutdated]
          properties:
            startedAt: {$ref: '#/components/schemas/Time'}
            completedAt: {anyOf: [{$ref: '#/components/schemas/Time'}, {type: 'null'}]}
            runs: {type: array, items: {$ref: '#/components/schemas/Run'}}
            configOutdated: {type: boolean, description: The experiment has changed since.}
    RunGroupV2:
      allOf:
        - {$ref: '#/components/schemas/Progress'}
        - type: object
          required: [type, createdTime, completedTime, runs, configOutdated, cost]
          properties:
            type: {type: string, const: runGroup}
            cost: {$ref: '#/components/schemas/CostV2'}
            createdTime: {$ref: '#/components/schemas/TimeV2'}
            completedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
            runs: {type: array, items: {$ref: '#/components/schemas/RunV2'}}
            configOutdated: {type: boolean, description: The experiment has changed since.}
    RunGroupSummaryFields:
      type: object
      required: [experimentId, experimentName, targetAgent, targetType, runName, runCount, status, durationSeconds]
      properties:
        experimentId: {$ref: '#/components/schemas/Id'}
        experimentName: {type: string}
        targetAgent: {type: string, description: The experiment's current target.}
        targetType: {$ref: '#/components/schemas/TargetType'}
        runName: {type: string}
        runCount: {$ref: '#/components/schemas/Count'}
        status: {$ref: '#/components/schemas/RunStatus'}
        durationSeconds: {type: [number, 'null']}
    RunGroupSummary:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/RunGroupSummaryFields'}
        - type: object
          required: [runGroupId, startedAt, completedAt]
          properties:
            runGroupId: {$ref: '#/components/schemas/Id'}
            startedAt: {$ref: '#/components/schemas/Time'}
            completedAt: {anyOf: [{$ref: '#/components/schemas/Time'}, {type: 'null'}]}
    RunGroupSummaryV2:
      allOf:
        - {$ref: '#/components/schemas/RunGroupSummaryFields'}
        - type: object
          required: [id, type, createdTime, completedTime, cost]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            type: {type: string, const: runGroup}
            cost: {$ref: '#/components/schemas/CostV2'}
            createdTime: {$ref: '#/components/schemas/TimeV2'}
            completedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
    RunGroupResults:
      type: object
      x-provenance: source
      required: [groupId, resultsByModel, tokenSummaryByModel]
      properties:
        groupId: {$ref: '#/components/schemas/Id'}
        resultsByModel:
          type: object
          additionalProperties: {type: array, items: {$ref: '#/components/schemas/Result'}}
        tokenSummaryByModel: {type: object, additionalProperties: {$ref: '#/components/schemas/TokenSummary'}}
    RunTokensV2:
      type: object
      required: [modelConfigId, runId, tokenSummary]
      properties:
        modelConfigId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
        runId: {$ref: '#/components/schemas/Id'}
        tokenSummary: {anyOf: [{$ref: '#/components/schemas/TokenSummary'}, {type: 'null'}]}
    TokenSummary:
      type: object
      required: [usageResultCount, meanInputTokens, meanCachedInputTokens, meanOutputTokens, meanReasoningTokens,
                 meanTotalTokens]
      properties:
        usageResultCount: {$ref: '#/components/schemas/Count'}
        meanInputTokens: {type: [number, 'null']}
        meanCachedInputTokens: {type: [number, 'null']}
        meanOutputTokens: {type: [number, 'null']}
        meanReasoningTokens: {type: [number, 'null']}
        meanTotalTokens: {type: [number, 'null']}
    RunGroupAgent:
      type: object
      required: [targetAgent, targetType]
      properties:
        targetAgent: {type: string}
        targetType: {$ref: '#/components/schemas/TargetType'}
    WatchedAgent:
      type: object
      required: [agentName, targetType, resolvedModelProvider, isBuiltIn, position]
      properties:
        agentName: {type: string}
        targetType: {$ref: '#/components/schemas/TargetType'}
        resolvedModelProvider: {type: [string, 'null'], description: Null for a workflow., examples: [general]}
        isBuiltIn: {type: boolean, description: The platform has no record of the agent.}
        position: {$ref: '#/components/schemas/Count'}
    ChartedExperiment:
      type: object
      description: Those with the most completed groups are charted, by the mean score of their primary evaluator.
      required: [experimentId, experimentName, primaryEvaluatorId, primaryEvaluatorName]
      properties:
        experimentId: {$ref: '#/components/schemas/Id'}
        experimentName: {type: string}
        primaryEvaluatorId: {$ref: '#/components/schemas/Id'}
        primaryEvaluatorName: {type: [string, 'null']}
    Chart:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/WatchedAgent'}
        - type: object
          required: [experiments]
          properties:
            experiments: {type: array, maxItems: 3, items: {$ref: '#/components/schemas/ChartSeries'}}
    ChartSeries:
      allOf:
        - {$ref: '#/components/schemas/ChartedExperiment'}
        - type: object
          required: [points]
          properties:
            points:
              type: array
              description: The last groups, oldest first.
              maxItems: 10
              items:
                type: object
                required: [runGroupId, startedAt, score]
                properties:
                  runGroupId: {$ref: '#/components/schemas/Id'}
                  startedAt: {$ref: '#/components/schemas/Time'}
                  score: {anyOf: [{$ref: '#/components/schemas/Fraction'}, {type: 'null'}]}
    ChartV2:
      allOf:
        - {$ref: '#/components/schemas/WatchedAgent'}
        - type: object
          required: [experiments]
          properties:
            experiments: {type: array, maxItems: 3, items: {$ref: '#/components/schemas/ChartSeriesV2'}}
    ChartSeriesV2:
      allOf:
        - {$ref: '#/components/schemas/ChartedExperiment'}
        - type: object
          required: [points]
          properties:
            points:
              type: array
              description: The last groups, oldest first.
              maxItems: 10
              items:
                type: object
                required: [runGroupId, startedTime, score]
                properties:
                  runGroupId: {$ref: '#/components/schemas/Id'}
                  startedTime: {$ref: '#/components/schemas/TimeV2'}
                  score: {anyOf: [{$ref: '#/components/schemas/Fraction'}, {type: 'null'}]}
    WatchlistUpdate:
      type: object
      additionalProperties: false
      properties:
        agentNames: {type: [array, 'null'], items: {$ref: '#/components/schemas/Name'}, description: At most five different names.}
      examples: [{agentNames: [SupportAgent]}]

    # Experiments
    ExperimentFields:
      allOf:
        - {$ref: '#/components/schemas/Authors'}
        - type: object
          required: [id, name, description, datasetId, datasetName, targetType, targetAgent, targetWorkflow,
                     runsPerExample, maxWorkers, evaluatorIds, primaryEvaluatorId, isDefault, runAs, latestRunStatus]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            description: {type: [string, 'null'], minLength: 1}
            datasetId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
            datasetName: {type: [string, 'null']}
            targetType: {$ref: '#/components/schemas/TargetType'}
            targetAgent: {type: [string, 'null'], description: Empty for a workflow.}
            targetWorkflow: {type: [string, 'null']}
            runsPerExample: {type: integer, minimum: 1, maximum: 10}
            maxWorkers: {type: integer, minimum: 1, maximum: 20}
            evaluatorIds: {type: array, items: {$ref: '#/components/schemas/Id'}}
            primaryEvaluatorId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
            isDefault: {type: boolean}
            runAs: {type: [string, 'null']}
            latestRunStatus: {anyOf: [{$ref: '#/components/schemas/RunStatus'}, {type: 'null'}]}
    Experiment:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/ExperimentFields'}
        - {$ref: '#/components/schemas/Times'}
        - type: object
          required: [models, datasetUpdatedTime, latestRunTime]
          properties:
            models: {type: array, items: {type: object}, description: As they were sent.}
            datasetUpdatedTime: {anyOf: [{$ref: '#/components/schemas/Time'}, {type: 'null'}]}
            latestRunTime: {anyOf: [{$ref: '#/components/schemas/Time'}, {type: 'null'}]}
    ExperimentV2:
      allOf:
        - {$ref: '#/components/schemas/ExperimentFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, models, datasetUpdatedTime, latestRunTime]
          properties:
            type: {type: string, const: experiment}
            models: {type: array, items: {$ref: '#/components/schemas/ModelChoiceV2'}}
            datasetUpdatedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
            latestRunTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
    ModelChoiceV2:
      type: object
      required: [modelConfigId, model, alias]
      properties:
        modelConfigId: {type: [string, 'null']}
        model: {type: string, description: Empty when unset.}
        alias: {type: string, description: Empty when unset.}
    ExperimentSettings:
      type: object
      properties:
        name: {$ref: '#/components/schemas/Name'}
        description: {type: [string, 'null']}
        datasetId: {$ref: '#/components/schemas/Id'}
        targetAgent: {type: [string, 'null'], maxLength: 255, description: Empty or null beside a `targetWorkflow`.}
        targetWorkflow: {type: [string, 'null'], maxLength: 255, description: 'In place of `targetAgent`, or else empty or null. It must exist, in any letter case. When the workflow is set or the dataset changes, every example must fit the workflow''s input schema and have no input file. An example without `inputData` is sent as `{"text": PROMPT}`, or as its prompt if that is a JSON object that fits.'}
        runsPerExample: {type: [integer, 'null'], minimum: 1, maximum: 10, description: 1 at first. An update rejects null.}
        maxWorkers: {type: [integer, 'null'], minimum: 1, maximum: 20, description: 4 at first.}
        evaluatorIds: {type: array, minItems: 1, maxItems: 5, uniqueItems: true, items: {$ref: '#/components/schemas/Id'}}
        primaryEvaluatorId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
        runAs: {type: [string, 'null'], maxLength: 255, description: 'Gains the prefix `system:`. In v2 the service account must exist. In the mock that is `eval`, or an account that an experiment or a run already uses.'}
    ExperimentModels:
      type: object
      properties:
        models:
          type: [array, 'null']
          maxItems: 3
          items: {type: object, description: 'Free-form. A run takes `modelConfigId`, else `model`. v1 and seeds accept any text as `modelConfigId`, and v2 returns it as stored.'}
    ExperimentModelsV2:
      type: object
      properties:
        models:
          type: [array, 'null']
          maxItems: 3
          items:
            type: object
            minProperties: 1
            additionalProperties: false
            properties:
              modelConfigId: {description: The model need not exist., anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
              model: {type: [string, 'null']}
              alias: {type: [string, 'null']}
    ExperimentCreate:
      allOf:
        - {$ref: '#/components/schemas/ExperimentSettings'}
        - {$ref: '#/components/schemas/ExperimentModels'}
      required: [name, datasetId, evaluatorIds]
      if: &hasWorkflow {required: [targetWorkflow], properties: {targetWorkflow: {type: string, minLength: 1}}}
      else: &hasAgent {required: [targetAgent], properties: {targetAgent: {type: string, minLength: 1}}}
      unevaluatedProperties: false
      examples:
        - &experiment
          name: support-weekly
          datasetId: 01990000-0000-7000-8000-0000000000d1
          targetAgent: SupportAgent
          models: [{model: kestrel-large}]
          evaluatorIds: [01990000-0000-7000-8000-0000000000c1, 01990000-0000-7000-8000-0000000000c2]
    ExperimentCreateV2:
      allOf:
        - {$ref: '#/components/schemas/ExperimentSettings'}
        - {$ref: '#/components/schemas/ExperimentModelsV2'}
      required: [name, datasetId, evaluatorIds]
      if: *hasWorkflow
      else: *hasAgent
      unevaluatedProperties: false
      examples: [*experiment]
    ExperimentUpdate:
      allOf:
        - {$ref: '#/components/schemas/ExperimentSettings'}
        - {$ref: '#/components/schemas/ExperimentModels'}
      unevaluatedProperties: false
      examples: [{runsPerExample: 3}]
    ExperimentUpdateV2:
      allOf:
        - {$ref: '#/components/schemas/ExperimentSettings'}
        - {$ref: '#/components/schemas/ExperimentModelsV2'}
      unevaluatedProperties: false
      examples: [{runsPerExample: 3}]

    # Sign-ins for tools. v1 omits empty fields.
    ToolAuthFields:
      type: object
      required: [runAs]
      properties:
        runAs: {type: string, examples: ['system:eval']}
        allowListIsWildcard: {type: boolean}
        totalAgents: {$ref: '#/components/schemas/Count'}
        totalRunningAgents: {$ref: '#/components/schemas/Count'}
        agentScanLimit: {type: integer, examples: [60]}
    ToolAuth:
      allOf:
        - {$ref: '#/components/schemas/ToolAuthFields'}
        - {type: object, required: [agents], properties: {agents: {type: array, items: {$ref: '#/components/schemas/ToolAuthAgent'}}}}
    ToolAuthV2:
      allOf:
        - {$ref: '#/components/schemas/ToolAuthFields'}
        - {type: object, required: [agents], properties: {agents: {type: array, items: {$ref: '#/components/schemas/ToolAuthAgentV2'}}}}
      required: [allowListIsWildcard, totalAgents, totalRunningAgents, agentScanLimit]
    ToolAuthAgentFields:
      type: object
      required: [agentName]
      properties:
        agentName: {type: string}
        isTarget: {type: boolean}
        addedBy: {type: [string, 'null']}
        nodeIds: {type: array, items: {type: string}, description: The workflow's nodes that call it.}
        reachable: {type: boolean}
    ToolAuthAgent:
      allOf:
        - {$ref: '#/components/schemas/ToolAuthAgentFields'}
        - {type: object, properties: {tools: {type: array, items: {$ref: '#/components/schemas/ToolStatus'}}}}
    ToolAuthAgentV2:
      allOf:
        - {$ref: '#/components/schemas/ToolAuthAgentFields'}
        - {type: object, properties: {tools: {type: array, items: {$ref: '#/components/schemas/ToolStatusV2'}}}}
      required: [isTarget, addedBy, nodeIds, reachable, tools]
    ToolStatusFields:
      type: object
      required: [credentialKey, status]
      properties:
        credentialKey: {type: string}
        displayName: {type: [string, 'null']}
        authType: {type: [string, 'null']}
        interactive: {type: boolean}
        status: {type: string, enum: [connected, not_connected]}
        lastAuthorizedBy: {type: [string, 'null'], description: 'Set when a sign-in begins, and cleared by a disconnect.'}
    ToolStatus:
      allOf:
        - {$ref: '#/components/schemas/ToolStatusFields'}
        - type: object
          properties:
            expiresAt: {$ref: '#/components/schemas/Time'}
            lastAuthorizedAt: {$ref: '#/components/schemas/Time'}
    ToolStatusV2:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/ToolStatusFields'}
        - type: object
          properties:
            expiresTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
            lastAuthorizedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
      required: [displayName, authType, interactive, expiresTime, lastAuthorizedBy, lastAuthorizedTime]
    ToolCredential:
      type: object
      additionalProperties: false
      required: [agentName, credentialKey]
      properties:
        agentName: {type: string, minLength: 1}
        credentialKey: {type: string, minLength: 1}
      examples: [{agentName: SupportAgent, credentialKey: payments-oauth}]
    ToolAuthStart:
      type: object
      required: [authUri, credentialKey]
      properties:
        authUri: {type: string, description: 'In the mock, a page with one button that connects the credential.'}
        credentialKey: {type: string}
        expiresAt: {$ref: '#/components/schemas/Time'}
    ToolAuthStartV2:
      type: object
      required: [authUri, credentialKey, expiresTime]
      properties:
        authUri: {type: string, description: 'In the mock, a page with one button that connects the credential.'}
        credentialKey: {type: string}
        expiresTime: {$ref: '#/components/schemas/TimeV2'}
    AgentName:
      type: object
      required: [agentName]
      properties:
        agentName: {type: string, minLength: 1}
      examples: [{agentName: BillingAgent}]
    AddedAgent:
      allOf:
        - {$ref: '#/components/schemas/AgentName'}
        - {type: object, properties: {addedBy: {type: string}, addedAt: {$ref: '#/components/schemas/Time'}}}
    AddedAgentV2:
      allOf:
        - {$ref: '#/components/schemas/AgentName'}
        - {type: object, properties: {addedBy: {type: string}, addedTime: {$ref: '#/components/schemas/TimeV2'}}}
      required: [addedBy, addedTime]

    # Datasets and examples
    DatasetFields:
      allOf:
        - {$ref: '#/components/schemas/Authors'}
        - type: object
          required: [id, name, description, isDefault, exampleCount, experimentCount]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            description: {type: [string, 'null']}
            isDefault: {type: boolean}
            exampleCount: {$ref: '#/components/schemas/Count'}
            experimentCount: {$ref: '#/components/schemas/Count'}
    Dataset:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/DatasetFields'}
        - {$ref: '#/components/schemas/Times'}
    DatasetV2:
      allOf:
        - {$ref: '#/components/schemas/DatasetFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, inputDataExampleCount]
          properties:
            type: {type: string, const: dataset}
            inputDataExampleCount: {$ref: '#/components/schemas/Count'}
    DatasetSettings:
      type: object
      properties:
        name: {$ref: '#/components/schemas/Name'}
        description: {type: [string, 'null'], maxLength: 1000}
    DatasetCreate:
      allOf: [{$ref: '#/components/schemas/DatasetSettings'}]
      required: [name]
      unevaluatedProperties: false
      examples: [{name: Shipping questions, description: What customers ask before they order.}]
    DatasetUpdate:
      allOf: [{$ref: '#/components/schemas/DatasetSettings'}]
      unevaluatedProperties: false
      examples: [{description: Checked in September.}]
    ExampleFields:
      type: object
      required: [id, datasetId, sequenceNumber, prompt, expectedResponse, inputData]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        datasetId: {$ref: '#/components/schemas/Id'}
        sequenceNumber: {type: integer, minimum: 1}
        prompt: {type: string, description: May be blank when the example has `inputData`.}
        expectedResponse: {type: [string, 'null'], minLength: 1}
        inputData: {$ref: '#/components/schemas/InputData'}
    Example:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/ExampleFields'}
        - {$ref: '#/components/schemas/Times'}
        - type: object
          required: [expectedPath, expectedFacts, inputArtifact, expectedArtifact]
          properties:
            expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: 'null'}]}
            expectedFacts: {anyOf: [{$ref: '#/components/schemas/ExpectedFacts'}, {type: 'null'}]}
            inputArtifact: {anyOf: [{$ref: '#/components/schemas/ExampleFile'}, {type: 'null'}]}
            expectedArtifact: {anyOf: [{$ref: '#/components/schemas/ExampleFile'}, {type: 'null'}]}
    ExampleV2:
      allOf:
        - {$ref: '#/components/schemas/ExampleFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, expectedPath, expectedFacts, inputArtifact, expectedArtifact]
          properties:
            type: {type: string, const: example}
            expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPathV2'}, {type: 'null'}]}
            expectedFacts: {anyOf: [{$ref: '#/components/schemas/ExpectedFactsV2'}, {type: 'null'}]}
            inputArtifact: {anyOf: [{$ref: '#/components/schemas/ExampleFileV2'}, {type: 'null'}]}
            expectedArtifact: {anyOf: [{$ref: '#/components/schemas/ExampleFileV2'}, {type: 'null'}]}
    ExampleFile:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/ResultFile'}
        - type: object
          properties:
            contentHash: {type: string, pattern: '^[0-9a-f]{64}$', description: SHA-256.}
    ExampleFileV2:
      allOf:
        - {$ref: '#/components/schemas/ResultFileV2'}
        - type: object
          required: [contentHash]
          properties:
            contentHash: {type: [string, 'null'], pattern: '^[0-9a-f]{64}$', description: SHA-256.}
    InputData:
      type: [object, 'null']
      description: >-
        A workflow's input, stored with sorted keys. Its numbers keep their literal text. At most 262,144 bytes when
        compact.
    NodeExpectation: {type: string, enum: [ran, not_ran, succeeded, failed, skipped]}
    ToolExpectation: {type: string, enum: [called, not_called]}
    ExpectedPath:
      type: object
      description: What Workflow Path checks, by node id and tool name. 1 to 100 entries in all. An empty map is omitted.
      properties:
        nodes: {type: object, additionalProperties: {$ref: '#/components/schemas/NodeExpectation'}}
        tools: {type: object, additionalProperties: {$ref: '#/components/schemas/ToolExpectation'}}
      examples: [{nodes: {classify: succeeded, refund: not_ran}, tools: {find_order: called}}]
    PathListsV2:
      type: object
      description: What Workflow Path checks. 1 to 100 entries in all, and no duplicate names.
      properties:
        nodes: {type: [array, 'null'], items: {$ref: '#/components/schemas/ExpectedNodeV2'}}
        tools: {type: [array, 'null'], items: {$ref: '#/components/schemas/ExpectedToolV2'}}
    ExpectedNodeV2:
      type: object
      required: [nodeId, expectation]
      properties:
        nodeId: {type: string, minLength: 1}
        expectation: {$ref: '#/components/schemas/NodeExpectation'}
    ExpectedToolV2:
      type: object
      required: [toolName, expectation]
      properties:
        toolName: {type: string, minLength: 1}
        expectation: {$ref: '#/components/schemas/ToolExpectation'}
    ExpectedPathV2:
      type: object
      description: Each list is in order of name.
      required: [nodes, tools]
      properties:
        nodes: {type: array, items: {$ref: '#/components/schemas/ExpectedNodeV2'}}
        tools: {type: array, items: {$ref: '#/components/schemas/ExpectedToolV2'}}
    Fact: {type: string, minLength: 1, maxLength: 500, description: The limit counts code points.}
    ExpectedFacts:
      type: object
      description: What Output Facts looks for. 1 to 100 facts in all, and no duplicates. v1 omits an empty list.
      properties:
        required: {type: array, items: {$ref: '#/components/schemas/Fact'}}
        forbidden: {type: array, items: {$ref: '#/components/schemas/Fact'}}
      examples: [{required: [T-77, billing], forbidden: [shipping]}]
    ExpectedFactsV2:
      allOf: [{$ref: '#/components/schemas/ExpectedFacts'}]
      required: [required, forbidden]
    FactLists:
      type: object
      description: In a request, either list may be null.
      properties:
        required: {type: [array, 'null'], items: {$ref: '#/components/schemas/Fact'}}
        forbidden: {type: [array, 'null'], items: {$ref: '#/components/schemas/Fact'}}
    ExampleContents:
      type: object
      properties:
        prompt: {type: string, description: May be blank only beside `inputData`.}
        expectedResponse: {type: [string, 'null']}
        inputData: {$ref: '#/components/schemas/InputData'}
        expectedFacts: {anyOf: [{$ref: '#/components/schemas/FactLists'}, {type: 'null'}]}
    ExampleSettings:
      allOf:
        - {$ref: '#/components/schemas/ExampleContents'}
        - {type: object, properties: {expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: 'null'}]}}}
    ExampleSettingsV2:
      allOf:
        - {$ref: '#/components/schemas/ExampleContents'}
        - {type: object, properties: {expectedPath: {anyOf: [{$ref: '#/components/schemas/PathListsV2'}, {type: 'null'}]}}}
    ExamplePosition:
      type: object
      properties:
        sequenceNumber: {type: [integer, 'null'], minimum: 1, description: Defaults to the highest plus one.}
    ExampleCreate:
      allOf:
        - {$ref: '#/components/schemas/ExampleSettings'}
        - {$ref: '#/components/schemas/ExamplePosition'}
      if: &hasInputData {required: [inputData], properties: {inputData: {type: object}}}
      else: &hasPrompt {required: [prompt], properties: {prompt: {minLength: 1}}}
      unevaluatedProperties: false
      examples: [&example {prompt: 'Do you ship to Norway?', expectedResponse: 'Yes, in five working days.'}]
    ExampleCreateV2:
      allOf:
        - {$ref: '#/components/schemas/ExampleSettingsV2'}
        - {$ref: '#/components/schemas/ExamplePosition'}
      if: *hasInputData
      else: *hasPrompt
      unevaluatedProperties: false
      examples: [*example]
    ExampleUpdate:
      allOf: [{$ref: '#/components/schemas/ExampleSettings'}]
      unevaluatedProperties: false
      examples: [{expectedResponse: 'Yes, in three working days.'}]
    ExampleUpdateV2:
      allOf: [{$ref: '#/components/schemas/ExampleSettingsV2'}]
      unevaluatedProperties: false
      examples: [{expectedResponse: 'Yes, in three working days.'}]
    ImportedExample:
      description: A row with neither a prompt nor input data is skipped.
      allOf:
        - {$ref: '#/components/schemas/ExampleSettings'}
        - type: object
          properties:
            expected_response: {type: [string, 'null']}
            input_data: {$ref: '#/components/schemas/InputData'}
            expected_path: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: 'null'}]}
            expected_facts: {anyOf: [{$ref: '#/components/schemas/ExpectedFacts'}, {type: 'null'}]}
            sequenceNumber: {type: [integer, 'null'], x-provenance: assumed, description: Ignored.}
            sequence_number: {type: [integer, 'null'], description: Ignored.}
      unevaluatedProperties: false
    ExportedExample:
      type: object
      x-provenance: source
      required: [sequenceNumber, prompt, expectedResponse]
      properties:
        sequenceNumber: {type: integer, minimum: 1}
        prompt: {type: string}
        expectedResponse: {type: [string, 'null']}
        inputData: {$ref: '#/components/schemas/InputData'}
        expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: 'null'}]}
        expectedFacts: {anyOf: [{$ref: '#/components/schemas/ExpectedFacts'}, {type: 'null'}]}
    GenerationOptions:
      description: The mock simulates generation, and the same request gives the same examples.
      type: object
      additionalProperties: false
      required: [targetAgent, numExamples]
      properties:
        targetAgent: {type: string, minLength: 1, description: It need not exist.}
        numExamples: {type: integer, minimum: 1, maximum: 5000}
        focus: {type: [string, 'null']}
      examples: [{targetAgent: SupportAgent, numExamples: 5, focus: Late deliveries}]
    DatasetOperationV2:
      type: object
      required: [id, type, resourceId, operationType, createdBy, createdTime, completedTime, status, error]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        type: {type: string, const: operation}
        resourceId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
        operationType: {type: string, enum: [generate_dataset, generate_examples]}
        createdBy: {type: string}
        createdTime: {$ref: '#/components/schemas/TimeV2'}
        completedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
        status: {type: string, enum: [inProgress, succeeded, failed], description: A failure creates nothing.}
        error:
          type: [object, 'null']
          required: [message, errorId]
          properties:
            message: {type: string}
            errorId: {type: string}
    ImportCounts:
      type: object
      x-provenance: source
      required: [created, skipped, dropped, limit]
      properties:
        created: {$ref: '#/components/schemas/Count'}
        skipped: {type: integer, minimum: 0, description: Rows with neither a prompt nor input data.}
        dropped: {type: integer, minimum: 0, description: Rows past the limit.}
        limit: {type: integer, examples: [5000]}
    ImportUpload:
      type: object
      additionalProperties: false
      required: [file]
      properties:
        file: {type: string, format: binary}
    Upload:
      type: object
      additionalProperties: false
      required: [file]
      properties:
        file: {type: string, format: binary}
        description: {type: string, description: Never returned.}

    # Evaluators
    EvaluatorFields:
      type: object
      required: [id, name, description, heuristicType, isDefault, model, promptTemplate]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        description: {type: [string, 'null']}
        heuristicType: {type: [string, 'null'], examples: [rouge, levenshtein, valid_json, json_diff, workflow_path, output_facts]}
        isDefault: {type: boolean, description: Built in. Its id differs between installations.}
        model: {type: [string, 'null']}
        promptTemplate: {type: [string, 'null']}
    Question:
      type: object
      description: What a decision evaluator's model answers.
      required: [type, instructions]
      properties:
        type: {type: string, enum: [boolean, choice, score]}
        instructions: {type: string, description: Must not be blank.}
        criteria:
          type: [array, 'null']
          description: >-
            For `boolean` none, or the keys `true` and `false`. For `choice` 2 to 26. For `score` 2 to 10, lowest first.
          maxItems: 26
          items:
            type: object
            required: [key]
            properties:
              key: {type: string, minLength: 1}
              description: {type: [string, 'null']}
      examples: [{type: boolean, instructions: 'Does the answer keep to the refund policy?'}]
    Scoring:
      type: string
      enum: [chosen, expected]
      description: The value of the chosen option, or the mean of all by their probabilities.
    Reads:
      type: array
      description: What the model is shown. It has `response`, and defaults to the first three.
      uniqueItems: true
      items: {type: string, enum: [prompt, response, expected_response, transcript, artifacts]}
    DecisionSettings:
      type: object
      description: 'Only a decision evaluator has them. Their strings are trimmed, except the keys of `choiceScores`. An empty `reads` gives the default.'
      properties:
        question: {anyOf: [{$ref: '#/components/schemas/Question'}, {type: 'null'}]}
        reads: {anyOf: [{$ref: '#/components/schemas/Reads'}, {type: 'null'}]}
        minConfidence:
          type: [number, 'null']
          exclusiveMinimum: 0
          maximum: 1
          description: Below it, the judge that `escalateToEvaluatorId` names scores instead. Above 0.5 for `boolean`.
        escalateToEvaluatorId: {anyOf: [{$ref: '#/components/schemas/Id'}, {type: 'null'}]}
    DecisionFields:
      description: For any other evaluator, v1 leaves them out and v2 has null.
      allOf:
        - {$ref: '#/components/schemas/DecisionSettings'}
        - {type: object, properties: {scoring: {anyOf: [{$ref: '#/components/schemas/Scoring'}, {type: 'null'}]}}}
    Evaluator:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/EvaluatorFields'}
        - {$ref: '#/components/schemas/DecisionFields'}
        - {$ref: '#/components/schemas/Authors'}
        - {$ref: '#/components/schemas/Times'}
        - type: object
          required: [type, choiceScores, experimentCount]
          properties:
            choiceScores: {type: [object, 'null'], examples: [{'No': 0, 'Yes': 1}]}
            type: {$ref: '#/components/schemas/EvaluatorType'}
            experimentCount: {$ref: '#/components/schemas/Count'}
    EvaluatorV2:
      allOf:
        - {$ref: '#/components/schemas/EvaluatorFields'}
        - {$ref: '#/components/schemas/DecisionFields'}
        - {$ref: '#/components/schemas/Authors'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, evaluatorType, choiceScores, experimentCount]
          properties:
            choiceScores: {type: [object, 'null'], examples: [{'No': 0, 'Yes': 1}]}
            type: {type: string, const: evaluator}
            evaluatorType: {$ref: '#/components/schemas/EvaluatorType'}
            experimentCount: {$ref: '#/components/schemas/Count'}
      required: [question, scoring, reads, minConfidence, escalateToEvaluatorId]
    ChoiceScores:
      type: object
      description: 'Scores by label. 0.5 or more passes. A decision evaluator has them only for a `choice` question, from 0 to 1 for each key.'
      minProperties: 2
      maxProperties: 26
      additionalProperties: {type: number}
    EvaluatorSettings:
      allOf:
        - {$ref: '#/components/schemas/DecisionSettings'}
        - type: object
          properties:
            name: {$ref: '#/components/schemas/Name'}
            description: {type: string, minLength: 1, maxLength: 1000}
            model: {type: [string, 'null'], minLength: 1, description: 'A built-in judge needs a configured model, or null, which resets it. In the mock that is `general` or a `model` document of the seed. A custom judge may name any model.'}
            promptTemplate:
              type: [string, 'null']
              description: >-
                Only for a judge. Must hold `{{Response}}`, and may hold `{{Prompt}}`, `{{Expected Response}}`,
                `{{Node Output: ID}}` and `{{Node Input: ID}}`.
            choiceScores: {anyOf: [{$ref: '#/components/schemas/ChoiceScores'}, {type: 'null'}]}
            scoring: {type: [string, 'null'], pattern: '^(chosen|expected)?$', description: 'Only for a decision evaluator. Empty or null is unset, which means `chosen`.'}
    EvaluatorCreate:
      allOf:
        - {$ref: '#/components/schemas/EvaluatorSettings'}
        - {type: object, properties: {type: {type: string, enum: [llm_judge, decision]}}}
      required: [name, description, model]
      if: {required: [type], properties: {type: {const: decision}}}
      then: &hasQuestion {required: [question], properties: {question: {type: object}}}
      else: &isJudge
        required: [promptTemplate, choiceScores]
        properties: {promptTemplate: {type: string, minLength: 1}, choiceScores: {type: object}}
      unevaluatedProperties: false
      examples:
        - &judge
          name: Brevity
          description: Whether the answer is short.
          model: general
          promptTemplate: 'Is this answer short? {{Response}}'
          choiceScores: {'Yes': 1, 'No': 0}
    EvaluatorCreateV2:
      allOf:
        - {$ref: '#/components/schemas/EvaluatorSettings'}
        - {type: object, properties: {evaluatorType: {type: string, enum: [llm_judge, decision]}}}
      required: [name, description, model]
      if: {required: [evaluatorType], properties: {evaluatorType: {const: decision}}}
      then: *hasQuestion
      else: *isJudge
      unevaluatedProperties: false
      examples: [*judge]
    EvaluatorUpdate:
      description: An evaluator's kind cannot be sent, even unchanged.
      allOf: [{$ref: '#/components/schemas/EvaluatorSettings'}]
      unevaluatedProperties: false
      examples: [{description: Whether the answer keeps to the shop's policies.}]

    # The rest of the platform
    Health:
      type: object
      required: [status, service]
      properties:
        status: {type: string, const: healthy}
        service: {type: string, examples: [Platform Service]}
    Release:
      type: object
      required: [products, minClientVersion, apiVersion]
      properties:
        products:
          type: array
          items:
            type: object
            required: [id, version]
            properties:
              id: {type: string, examples: [sam-gateway-go]}
              version: {type: string, examples: [v2.583.0]}
        minClientVersion: {type: string, examples: [v2.561.0]}
        apiVersion: {type: string, examples: ['2026-12-10']}
    AgentFields:
      allOf:
        - {$ref: '#/components/schemas/Authors'}
        - type: object
          required: [id, name, description, systemPrompt, toolsets, skills, skillRefs, skillIds, inputModes,
                     outputModes, deploymentStatus, syncStatus, deployed, runtimeStatus]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            instanceName: {type: [string, 'null']}
            description: {type: [string, 'null']}
            systemPrompt: {type: [string, 'null']}
            toolsets: {type: array, items: {}}
            skills: {type: array, items: {}}
            skillRefs: {type: array, items: {}}
            skillIds: {type: array, items: {type: string}}
            inputModes: {type: array, items: {type: string}}
            outputModes: {type: array, items: {type: string}}
            modelProvider: {type: [array, 'null'], items: {type: string}}
            additionalConfigurations: {type: [object, 'null']}
            deploymentStatus: {type: string, enum: [deployed, not_deployed, deploy_failed]}
            syncStatus: {type: [string, 'null']}
            deployed: {type: [object, 'null']}
            runtimeStatus:
              type: [object, string]
              description: A plain string in release 2.225.
              examples: [{status: running}]
    Agent:
      x-provenance: source
      allOf:
        - {$ref: '#/components/schemas/AgentFields'}
        - {$ref: '#/components/schemas/Times'}
        - {type: object, required: [type, connectors], properties: {type: {type: string}, connectors: {type: array, items: {}}}}
    AgentV2:
      allOf:
        - {$ref: '#/components/schemas/AgentFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, agentType, instanceName, modelProvider, additionalConfigurations, toolsetExcludedTools,
                     toolsetConfigs, skillConfigs, skillConfigFields, connectorIds, toolRegistrations, warnings,
                     isEphemeral, sourceSessionId, sourceComponentName, sourceComponentKind, expiresTime]
          properties:
            type: {type: string, const: agent}
            agentType: {type: string}
            toolsetExcludedTools: {description: Observed only as null.}
            toolsetConfigs: {type: array, items: {}}
            skillConfigs: {type: array, items: {}}
            skillConfigFields: {description: Observed only as null.}
            connectorIds: {type: array, items: {type: string}}
            toolRegistrations: {type: array, items: {}}
            warnings: {type: array, items: {}}
            isEphemeral: {type: boolean}
            sourceSessionId: {type: [string, 'null']}
            sourceComponentName: {type: [string, 'null']}
            sourceComponentKind: {type: [string, 'null']}
            expiresTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
    ModelFields:
      allOf:
        - {$ref: '#/components/schemas/Authors'}
        - type: object
          required: [id, alias, provider, modelName, apiBase, authType, authConfig, modelParams, description,
                     maxInputTokens, modelType]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            alias: {type: string, examples: [general]}
            provider: {type: [string, 'null']}
            modelName: {type: [string, 'null']}
            apiBase: {type: [string, 'null']}
            authType: {type: [string, 'null']}
            authConfig: {type: [object, 'null']}
            modelParams: {type: [object, 'null']}
            description: {type: [string, 'null']}
            maxInputTokens: {type: [integer, 'null']}
            modelType: {type: [string, 'null']}
    Model:
      allOf:
        - {$ref: '#/components/schemas/ModelFields'}
        - {$ref: '#/components/schemas/Times'}
    ModelV2:
      allOf:
        - {$ref: '#/components/schemas/ModelFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - type: object
          required: [type, pricing]
          properties:
            type: {type: string, const: model}
            pricing: {type: [object, 'null']}
    WorkflowFields:
      allOf:
        - {$ref: '#/components/schemas/Authors'}
        - type: object
          required: [id, name, description, appConfig, deploymentStatus, runtimeStatus]
          properties:
            id: {$ref: '#/components/schemas/Id'}
            name: {type: string}
            description: {type: string, description: Empty when unset.}
            appConfig: {type: object, description: The definition as it was stored.}
            deploymentStatus: {type: string, examples: [not_deployed]}
            runtimeStatus: {type: object, examples: [{status: stopped, problems: []}]}
    Workflow:
      allOf:
        - {$ref: '#/components/schemas/WorkflowFields'}
        - {$ref: '#/components/schemas/Times'}
        - {type: object, properties: {type: {type: string}}}
    WorkflowV2:
      allOf:
        - {$ref: '#/components/schemas/WorkflowFields'}
        - {$ref: '#/components/schemas/TimesV2'}
        - {type: object, required: [type], properties: {type: {type: string, const: workflow}}}
    OptionalAuditV2:
      type: object
      description: All null until the settings are first changed.
      required: [createdBy, updatedBy, createdTime, updatedTime]
      properties:
        createdBy: {type: [string, 'null']}
        updatedBy: {type: [string, 'null']}
        createdTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
        updatedTime: {anyOf: [{$ref: '#/components/schemas/TimeV2'}, {type: 'null'}]}
    DefaultRolesV2:
      type: object
      required: [roleIds, origin]
      properties:
        roleIds: {type: array, items: {type: string}}
        origin: {type: string, examples: [yaml]}
    ProfileProviderV2:
      allOf:
        - {$ref: '#/components/schemas/OptionalAuditV2'}
        - type: object
          required: [toolsetId, lookupKey]
          properties:
            toolsetId: {type: [string, 'null']}
            lookupKey: {type: string, examples: [email]}
    WebuiSettingsV2:
      allOf:
        - {$ref: '#/components/schemas/OptionalAuditV2'}
        - type: object
          description: The settings were observed only as null, so their types are assumed.
          required: [appName, welcomeMessage, collectFeedback, publishFeedback, feedbackTaskInfoLevel, disclaimerText,
                     logoUrl, smallLogoUrl, systemPurpose, responseFormat]
          properties:
            appName: {type: [string, 'null'], x-provenance: assumed}
            welcomeMessage: {type: [string, 'null'], x-provenance: assumed}
            collectFeedback: {type: [boolean, 'null'], x-provenance: assumed}
            publishFeedback: {type: [boolean, 'null'], x-provenance: assumed}
            feedbackTaskInfoLevel: {type: [string, 'null'], x-provenance: assumed}
            disclaimerText: {type: [string, 'null'], x-provenance: assumed}
            logoUrl: {type: [string, 'null'], x-provenance: assumed}
            smallLogoUrl: {type: [string, 'null'], x-provenance: assumed}
            systemPurpose: {type: [string, 'null'], x-provenance: assumed}
            responseFormat: {type: [string, 'null'], x-provenance: assumed}
    ServerCapabilitiesV2:
      type: object
      required: [manageRbac, createDecisionModels]
      properties:
        manageRbac: {type: boolean}
        createDecisionModels: {type: boolean}
    ToolsetBuildTargetV2:
      type: object
      required: [os, arch, source, pythonVersion]
      properties:
        os: {type: string}
        arch: {type: string}
        source: {type: string, examples: [fallback]}
        pythonVersion: {type: [string, 'null']}

    # Envelopes. That v1 wraps a single object is assumed.
    ResultPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Result'}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Run'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ExperimentPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Experiment'}}
        meta: {$ref: '#/components/schemas/Meta'}
    DatasetPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Dataset'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ExamplePage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Example'}}
        meta: {$ref: '#/components/schemas/Meta'}
    EvaluatorPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Evaluator'}}
        meta: {$ref: '#/components/schemas/Meta'}
    AgentPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Agent'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ModelPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Model'}}
        meta: {$ref: '#/components/schemas/Meta'}
    WorkflowPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Workflow'}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunGroupPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/RunGroupSummary'}}
        meta: {$ref: '#/components/schemas/Meta'}
    TaskEventPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, x-provenance: source, items: {$ref: '#/components/schemas/TaskEvent'}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunGroupAgentPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/RunGroupAgent'}}
        meta: {$ref: '#/components/schemas/Meta'}
    WatchlistPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/WatchedAgent'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ChartPage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Chart'}}
        meta: {$ref: '#/components/schemas/Meta'}
    AgentNamePage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/AgentName'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ToolAuthReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ToolAuth'}}
    ToolAuthStartReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ToolAuthStart'}}
    AddedAgentReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/AddedAgent'}}
    ResultReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Result'}}
    ExecutionDataReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExecutionData'}}
    RunReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Run'}}
    RunGroupReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/RunGroup'}}
    ExperimentReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Experiment'}}
    DatasetReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Dataset'}}
    ExampleReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Example'}}
    ExampleFileReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExampleFile'}}
    EvaluatorReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Evaluator'}}
    RunGroupResultsReply:
      type: object
      x-provenance: assumed
      required: [data]
      properties: {data: {$ref: '#/components/schemas/RunGroupResults'}}
    ResultPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/ResultV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/RunV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ExperimentPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/ExperimentV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    DatasetPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/DatasetV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ExamplePageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/ExampleV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    EvaluatorPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/EvaluatorV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    AgentPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/AgentV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ModelPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/ModelV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    WorkflowPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/WorkflowV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ResourcePage:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {type: object, description: Its fields are not part of this contract.}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunGroupPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/RunGroupSummaryV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    OperationPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/OperationV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    RunTokensPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/RunTokensV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ChartPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/ChartV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    DatasetOperationPageV2:
      type: object
      required: [data, meta]
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/DatasetOperationV2'}}
        meta: {$ref: '#/components/schemas/Meta'}
    ToolAuthReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ToolAuthV2'}}
    ToolAuthStartReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ToolAuthStartV2'}}
    AddedAgentReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/AddedAgentV2'}}
    DatasetOperationReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/DatasetOperationV2'}}
    ResultReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ResultV2'}}
    ExecutionDataReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExecutionDataV2'}}
    RunReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/RunV2'}}
    RunGroupReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/RunGroupV2'}}
    ExperimentReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExperimentV2'}}
    DatasetReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/DatasetV2'}}
    ExampleReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExampleV2'}}
    ExampleFileReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ExampleFileV2'}}
    EvaluatorReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/EvaluatorV2'}}
    OperationReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/OperationV2'}}
    TaskEventsReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/TaskEventsV2'}}
    ImportReply:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ImportCounts'}}
    DefaultRolesReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/DefaultRolesV2'}}
    ProfileProviderReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ProfileProviderV2'}}
    WebuiSettingsReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/WebuiSettingsV2'}}
    ServerCapabilitiesReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ServerCapabilitiesV2'}}
    ToolsetBuildTargetReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/ToolsetBuildTargetV2'}}
    HealthReplyV2:
      type: object
      required: [data]
      properties: {data: {$ref: '#/components/schemas/Health'}}
