openapi: 3.1.0
info:
  title: mockplatform control API
  version: '1'
  description: >
    Controls the mock. Under a sandbox's URL, or with its token, each route acts on that sandbox alone.
    When the server has tokens, reads need the `read` or `control` scope; writes and dumps need `control`.
    A run's or an experiment's name can replace its id. Percent-encode it, as in `team%2Fnightly`. HTTP clients remove
    `.` and `..` from a path, so those two names need the id. An unknown key gets 422 with the nearest valid key.
    Faults never affect these routes, and the journal omits them.
servers: [{url: ..}]
security: [{}, {bearer: []}]
tags:
  - {name: Runs, description: Script the run that a test needs.}
  - {name: Faults, description: Make requests fail.}
  - {name: Journal, description: What the client sent.}
  - {name: Sandboxes, description: A private copy for each test.}
  - {name: Data, description: 'Seeds, dumps and ids.'}
  - {name: Settings, description: 'The clock, the settings and credentials.'}
  - {name: Server, description: The mock itself.}
paths:
  /_mock/runs:
    post:
      operationId: addRun
      tags: [Runs]
      summary: Add a run.
      description: >
        The body has the keys of a seed's run and a `name`, all optional. Without `experiment`, an experiment and a
        dataset are created from each trial's `prompt`, `expectedResponse`, `inputArtifact` and `expectedArtifact`. The
        run starts at the sandbox's time by default. Lists, pages, dumps and the gate sort runs by creation, not by
        `startedAt`, so the run added or triggered last is the newest, even if the clock is frozen or set before the
        seed's dates.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewRun'}
            example: {trials: [{score: 1}, {score: 0.49}, {blocked: true}]}
      responses:
        '201':
          description: The run.
          content: {application/json: {schema: {$ref: '#/components/schemas/AddedRun'}}}
        default: &error {$ref: '#/components/responses/Error'}
    get:
      operationId: listRunsForReports
      tags: [Data]
      summary: Every run with its names, for `view`, `compare` and `gate`.
      responses: &unstable
        '200':
          description: Its shape may change between releases.
          content: {application/json: {schema: {$ref: '#/components/schemas/AnyObject'}}}
        default: *error
  /_mock/experiments:
    post:
      operationId: addExperiment
      tags: [Runs]
      summary: Add an experiment and its dataset.
      description: Besides `examples`, the body has the keys of a seed's experiment, all optional.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewExperiment'}
            example: {examples: 4}
      responses:
        '201':
          description: The experiment.
          content: {application/json: {schema: {$ref: '#/components/schemas/AddedExperiment'}}}
        default: *error
  /_mock/experiments/{id}/next-run:
    parameters:
      - {name: id, in: path, required: true, description: An id or name., schema: {type: string}, example: refund-desk}
    post:
      operationId: scriptNextRun
      tags: [Runs]
      summary: Script the run of the experiment's next trigger.
      description: >
        Scripts queue, one for each trigger, in order. Nothing appears under `/api/` until the trigger. A script gets
        422 with the cause, and changes nothing, if it has more trials than the experiment, an unknown ending, or an
        `after` past the last trial. `timed-out` and `agent-lost` must leave at least one trial unfinished.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Script'}
            example: {ending: timed-out, after: 0}
      responses: &done {'204': {description: Done.}, default: *error}
  /_mock/runs/{id}/advance:
    parameters: &run
      - {name: id, in: path, required: true, description: An id or a name., schema: {type: string}, example: pending}
    post:
      operationId: advanceRun
      tags: [Runs]
      summary: Run more trials of an unfinished run; without `trials`, all of them.
      description: With `trials` set to 0, the run only starts.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Advance'}
            example: {trials: 1}
      responses:
        '200':
          description: How far the run is.
          content: {application/json: {schema: {$ref: '#/components/schemas/Progress'}}}
        default: *error
  /_mock/runs/{id}/summary:
    parameters: *run
    get:
      operationId: getRunSummary
      tags: [Runs]
      summary: A run's pass rates, overall and by evaluator.
      responses:
        '200':
          description: The summary.
          content: {application/json: {schema: {$ref: '#/components/schemas/Summary'}}}
        default: *error
  /_mock/runs/{id}/attempts:
    parameters: *run
    get:
      operationId: listAttemptsForReports
      tags: [Data]
      summary: A run as `view`, `compare` and `gate` see it.
      parameters: [{name: detail, in: query, description: 1 adds answers and files., schema: {type: integer}}]
      responses: *unstable
  /_mock/faults:
    post:
      operationId: addFault
      tags: [Faults]
      summary: Add a fault.
      description: >
        If several faults are due for a request, the oldest fires. To expire a token during polling, add a fault with
        status 401, or replace the `tokens` setting.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewFault'}
            example: {operation: listRunResults, status: 503}
      responses:
        '201':
          description: The fault.
          content: {application/json: {schema: {$ref: '#/components/schemas/Fault'}}}
        default: *error
    get:
      operationId: listFaults
      tags: [Faults]
      summary: The faults, oldest first.
      responses:
        '200':
          description: The faults.
          content:
            application/json:
              schema:
                type: object
                required: [faults]
                properties: {faults: {type: array, items: {$ref: '#/components/schemas/Fault'}}}
        default: *error
    delete: {operationId: clearFaults, tags: [Faults], summary: Remove all faults., responses: *done}
  /_mock/faults/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}, example: 1}]
    delete: {operationId: removeFault, tags: [Faults], summary: Remove one fault., responses: *done}
  /_mock/requests:
    get:
      operationId: listRequests
      tags: [Journal]
      summary: The requests to the API, oldest first.
      parameters:
        - {name: operation, in: query, schema: {type: string}}
        - {name: path, in: query, description: A glob on the whole path., schema: {type: string}}
        - {name: method, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {type: integer}}
        - {name: last, in: query, schema: {type: integer, minimum: 1}}
      responses:
        '200':
          description: The requests, and how many older ones the journal has dropped.
          content:
            application/json:
              schema:
                type: object
                required: [requests, dropped]
                properties:
                  requests: {type: array, items: {$ref: '#/components/schemas/LoggedRequest'}}
                  dropped: {type: integer}
        default: *error
    delete: {operationId: clearRequests, tags: [Journal], summary: Empty the journal., responses: *done}
  /_mock/violations:
    get:
      operationId: listViolations
      tags: [Journal]
      summary: The requests that break the API's contract.
      description: |
        These are errors:

        - An unknown path, a wrong method, or an id that is no UUID.
        - An API version that the `api` setting does not serve, except a GET with `pageSize=1` sent to both versions.
        - A query parameter that is repeated, out of range or unknown. The server ignores `pagesize`, for example.
        - A missing body, a wrong media type, or a schema violation. A body over 1 MiB counts only if the mock
          rejected it.
        - A full journal that dropped requests.

        These are warnings:

        - An unread `nextPage`, unless the page size was 1.
        - A paging parameter on an unpaged route, a redirected path, or a route that is not mocked.
      responses:
        '200':
          description: The violations.
          content:
            application/json:
              schema:
                type: object
                required: [violations]
                properties: {violations: {type: array, items: {$ref: '#/components/schemas/Violation'}}}
        default: *error
  /_mock/sandboxes:
    post:
      operationId: createSandbox
      tags: [Sandboxes]
      summary: Make a private copy of the starting state, or of a seed.
      description: >
        A sandbox costs almost nothing until it is written to. Send requests to its `url` or with its bearer `token`.
        The token starts with `mpsb_`, has every scope in its sandbox, and works whatever the `tokens` setting is.
        `name` is random by default. Omitted `settings` are those that the server started with, except that tokens set
        since then still apply.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewSandbox'}
            example: {seed: demo, settings: {pace: instant}}
      responses:
        '201':
          description: The sandbox.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sandbox'}}}
        default: *error
  /_mock/sandboxes/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}, example: mine}]
    delete:
      operationId: deleteSandbox
      tags: [Sandboxes]
      summary: Delete a sandbox and free its data.
      description: Its URL then gets 404 and its token 401, so a late request never reaches the shared state.
      responses: *done
  /_mock/catalog:
    get:
      operationId: getCatalog
      tags: [Data]
      summary: The ids of named runs, and of experiments, datasets and evaluators.
      description: Triggered runs are not listed.
      responses: {'200': &catalog {$ref: '#/components/responses/Catalog'}, default: *error}
  /_mock/seed:
    post:
      operationId: addSeed
      tags: [Data]
      summary: Add seed documents, all or nothing. A taken name is 409.
      description: >
        The added runs follow the existing ones, and start at the sandbox's time by default. No file is read from disk,
        so file content must be inline.
      requestBody: &documents
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Documents'}
            example:
              - {kind: dataset, name: greetings, spec: {examples: [{prompt: Say hello., expectedResponse: Hello.}]}}
          application/yaml:
            schema: {type: string}
            example: |
              kind: dataset
              name: greetings
              spec:
                examples:
                  - {prompt: Say hello., expectedResponse: Hello.}
      responses: {'201': *catalog, default: *error}
    put:
      operationId: replaceSeed
      tags: [Data]
      summary: Make seed documents the starting state and the present one.
      description: Existing sandboxes keep their data. File content must be inline.
      requestBody: *documents
      responses: {'200': *catalog, default: *error}
  /_mock/dump:
    get:
      operationId: dumpState
      tags: [Data]
      summary: The state as seed documents.
      responses:
        '200':
          description: The documents.
          content: {application/json: {schema: {$ref: '#/components/schemas/Documents'}}}
        default: *error
  /_mock/generations/{id}/finish:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    post:
      operationId: finishGeneration
      tags: [Data]
      summary: Finish a v2 generation of examples now. One that has ended is 409.
      responses:
        '200':
          description: The generation.
          content:
            application/json:
              schema:
                type: object
                required: [id, status, datasetId]
                properties: {id: {type: string}, status: {type: string}, datasetId: {type: [string, 'null']}}
        default: *error
  /_mock/reset:
    post:
      operationId: reset
      tags: [Data]
      summary: Put data, faults, journal, clock and settings back as they started.
      description: Other sandboxes are unaffected.
      responses: *done
  /_mock/clock:
    get:
      operationId: getClock
      tags: [Settings]
      summary: The mock's time.
      responses: &clock
        '200':
          description: The clock.
          content: {application/json: {schema: {$ref: '#/components/schemas/Clock'}}}
        default: *error
    post:
      operationId: setClock
      tags: [Settings]
      summary: Freeze the clock at `now` (null lets it run), or move it on.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ClockChange'}
            example: {now: '2026-10-01T09:00:00Z'}
      responses: *clock
  /_mock/settings:
    get:
      operationId: getSettings
      tags: [Settings]
      summary: The settings. Tokens are masked.
      responses: &settings
        '200':
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/Settings'}}}
        default: *error
    patch:
      operationId: changeSettings
      tags: [Settings]
      summary: Change settings until the next reset.
      description: >
        Settings mean the same as the options of `serve`. A request in progress keeps the settings under which it
        arrived. Only a reset restores the starting tokens.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Settings'}
            example: {pace: instant}
      responses: *settings
  /_mock/credentials:
    get:
      operationId: listCredentials
      tags: [Settings]
      summary: Whether each credential of a simulated tool is connected.
      description: A simulated tool blocks its trials until its credential is connected.
      responses:
        '200':
          description: The credentials.
          content:
            application/json:
              schema:
                type: object
                required: [credentials]
                properties: {credentials: {type: object, additionalProperties: {type: boolean}}}
        default: *error
  /_mock/credentials/{key}:
    parameters: [{name: key, in: path, required: true, schema: {type: string}, example: payments-oauth}]
    put: {operationId: connectCredential, tags: [Settings], summary: Connect a credential., responses: *done}
    delete: {operationId: disconnectCredential, tags: [Settings], summary: Disconnect a credential., responses: *done}
  /_mock/health:
    get:
      operationId: getMockHealth
      tags: [Server]
      summary: 200 once the seeds are loaded. It needs no token.
      responses:
        '200':
          description: The mock is ready.
          content:
            application/json:
              schema:
                type: object
                required: [status, server]
                properties: {status: {type: string, const: ok}, server: {type: string, const: mockplatform}}
        default: *error
  /_mock/openapi.yaml:
    get:
      operationId: getControlDescription
      tags: [Server]
      summary: This description.
      responses: {'200': {description: YAML., content: {application/yaml: {schema: {type: string}}}}, default: *error}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
  responses:
    Error:
      description: Rejected, and nothing has changed. 507 is one of the mock's own limits.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
    Catalog:
      description: Ids by name.
      content: {application/json: {schema: {$ref: '#/components/schemas/Catalog'}}}
  # Defaults are given in words: type generators make a key with `default` a required one.
  schemas:
    AnyObject: {type: object, additionalProperties: true}
    Error:
      type: object
      required: [message, errorId]
      properties:
        message: {type: string}
        errorId: {type: string}
        errorType: {type: string, description: With 401 and 403.}
        validationDetails: {type: object, additionalProperties: {type: array, items: {type: string}}}
    AddedRun:
      type: object
      required: [id, name, status, runGroupId, experimentId, datasetId, resultIds]
      properties:
        id: {type: string}
        name: {type: string}
        status: {$ref: '#/components/schemas/RunStatus'}
        runGroupId: {type: string}
        experimentId: {type: string}
        datasetId: {type: [string, 'null']}
        resultIds: {type: array, items: {type: string}}
    AddedExperiment:
      type: object
      required: [id, name, datasetId]
      properties:
        id: {type: string}
        name: {type: string}
        datasetId: {type: string}
    RunStatus: {type: string, enum: [pending, running, completed, completed_with_warnings, failed, cancelled]}
    Advance:
      type: object
      properties:
        trials: {type: integer, minimum: 0}
    Progress:
      type: object
      required: [id, status, progressCurrent, progressTotal]
      properties:
        id: {type: string}
        status: {$ref: '#/components/schemas/RunStatus'}
        progressCurrent: {type: integer}
        progressTotal: {type: integer}
    Verdicts:
      type: object
      required: [passRate, passed, verdicts]
      properties:
        passRate: {type: [number, 'null'], minimum: 0, maximum: 1, description: Null without verdicts.}
        passed: {type: integer}
        verdicts: {type: integer}
    Summary:
      allOf:
        - {$ref: '#/components/schemas/Verdicts'}
        - type: object
          required: [blocked, evaluators]
          properties:
            blocked: {type: integer}
            evaluators:
              type: object
              additionalProperties:
                allOf:
                  - {$ref: '#/components/schemas/Verdicts'}
                  - {type: object, required: [mean], properties: {mean: {type: [number, 'null']}}}
    NewFault:
      type: object
      description: It needs an `operation` or a `path`, and one of `status`, `body`, `headers`, `delayMs` and `drop`.
      properties:
        operation:
          type: string
          description: An operationId of the API. `getRun` matches both versions, and `getRunV2` only v2.
        path:
          type: string
          description: >
            In place of `operation`, a glob on the whole path, such as `*/runs/*/results`. `*` also matches `/`.
        method:
          type: string
          enum: [GET, HEAD, POST, PUT, PATCH, DELETE]
          description: A method that the operation never has is rejected.
        query:
          type: object
          additionalProperties: {type: [string, integer]}
          description: The parameters to match. Page 1 also matches a request that names no page.
        skip: {type: integer, minimum: 0, description: How many matching requests pass first.}
        times:
          type: [integer, 'null']
          minimum: 1
          description: How many requests fail, 1 by default or null for all. The count is exact under any load.
        status:
          type: integer
          minimum: 200
          maximum: 599
          description: The response has this status with the platform's error body.
        retryAfter: {type: integer, minimum: 0, description: The Retry-After header in seconds.}
        body: {description: Text is sent as it is and can be malformed JSON. Any other value is sent as JSON.}
        headers:
          type: object
          additionalProperties: {type: string}
          description: >
            Adds or replaces headers, such as a Content-Type of text/html for a proxy's 502. Values must be printable
            ASCII. `Content-Length` and the other framing headers are rejected.
        delayMs: {type: number, minimum: 0, maximum: 600000, description: Delays this response and no other.}
        drop:
          type: string
          enum: [reset, truncate, hang]
          description: >
            `reset` resets the connection, `truncate` closes it halfway through the body, and `hang` never responds.
            Some clients, such as Java's, retry a GET after a reset, so set `times` to 2 for them.
        after:
          type: boolean
          description: >
            If true, the request takes effect and only its response fails. By default a failed request changes nothing,
            and a failed poll does not advance its run.
    Fault:
      allOf:
        - {$ref: '#/components/schemas/NewFault'}
        - type: object
          required: [id, fired]
          properties:
            id: {type: integer}
            fired: {type: integer, description: How many requests it has failed.}
    LoggedRequest:
      type: object
      required: [method, path, query, operation, version, status, fault, tokenNumber, time, headers, body, bodyBytes]
      properties:
        method: {type: string}
        path: {type: string}
        query: {type: object, additionalProperties: {type: string}}
        operation: {type: [string, 'null']}
        version: {type: [string, 'null']}
        status: {type: [integer, 'null'], description: Null if the connection was dropped before a response.}
        fault: {type: [integer, 'null'], description: The id of the fault that it met.}
        tokenNumber:
          type: [integer, 'null']
          description: Which of the configured tokens the request carried, from 1. Null for any other token.
        time: {type: string, format: date-time}
        headers: {type: object, additionalProperties: {type: string}, description: Credentials are masked.}
        body: {description: Null unless it was JSON.}
        bodyBytes: {type: integer}
    Violation:
      type: object
      required: [severity, method, path, operation, reason]
      properties:
        severity: {type: string, enum: [error, warning]}
        method: {type: [string, 'null']}
        path: {type: [string, 'null']}
        operation: {type: [string, 'null']}
        reason: {type: string}
    NewSandbox:
      type: object
      properties:
        name: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$'}
        seed:
          description: A bundled name, YAML text, or documents.
          anyOf: [{type: string}, {$ref: '#/components/schemas/Documents'}]
        settings: {$ref: '#/components/schemas/Settings'}
        idleSeconds:
          type: number
          minimum: 0.01
          maximum: 604800
          description: >
            The sandbox is deleted after this long without a request, so a killed test leaves nothing behind. The
            default is an hour.
    Sandbox:
      type: object
      required: [name, url, token]
      properties:
        name: {type: string}
        url: {type: string}
        token: {type: string}
    Catalog:
      type: object
      required: [runs, experiments, datasets, evaluators]
      properties:
        runs:
          type: object
          additionalProperties:
            type: object
            required: [id, status, runGroupId, experimentId]
            properties:
              id: {type: string}
              status: {$ref: '#/components/schemas/RunStatus'}
              runGroupId: {type: string}
              experimentId: {type: string}
        experiments:
          type: object
          additionalProperties:
            type: object
            required: [id, datasetId, queuedRuns]
            properties:
              id: {type: string}
              datasetId: {type: [string, 'null']}
              queuedRuns: {type: integer, description: How many scripts wait for a trigger.}
        datasets: &ids
          type: object
          additionalProperties: {type: object, required: [id], properties: {id: {type: string}}}
        evaluators: *ids
        notice: {type: [string, 'null'], description: What was skipped in the seed that was sent.}
    Clock:
      type: object
      required: [now, frozen]
      properties:
        now: {type: string, format: date-time}
        frozen: {type: boolean}
    ClockChange:
      type: object
      minProperties: 1
      maxProperties: 1
      properties:
        now: {type: [string, 'null']}
        advanceSeconds: {type: number, minimum: 0}
    Settings:
      type: object
      properties:
        pace: {type: string, enum: [poll, instant, clock, manual]}
        api: {type: string, enum: [v1, v2, both]}
        pageSize: {type: [integer, 'null'], minimum: 1, maximum: 100}
        tokens: {type: array, items: {type: string, description: 'TOKEN or TOKEN:SCOPE,SCOPE'}}
        maxAttempts: {type: [integer, 'null'], minimum: 0}
        dailyAttempts: {type: [integer, 'null'], minimum: 0}
        now: {type: [string, 'null'], writeOnly: true}
    Course:
      description: How a run goes as a whole.
      type: object
      properties:
        ending:
          type: string
          enum: [cancelled, timed-out, agent-lost, failed, not-started, never]
          description: How the run ends. It completes unless this is given.
        after:
          type: integer
          minimum: 0
          description: >
            How many trials finish before the ending. By default those listed, else half. Unlisted ones are simulated.
        judgeDown:
          anyOf: [{type: boolean}, {type: array, items: {type: string}}]
          description: True, or the judges that are unreachable.
        quality:
          type: number
          minimum: 0
          maximum: 1
          description: For simulated trials. It overrides the simulation's.
    Script:
      allOf:
        - {$ref: '#/components/schemas/Course'}
        - type: object
          properties:
            trials: {type: array, items: {$ref: '#/components/schemas/Trial'}}
            like:
              type: string
              description: >
                An earlier run of the same dataset to repeat, with its ending and files. It goes with no other key but
                `model`.
            model: {type: string, description: The model whose run is scripted. By default every model's.}
    RunKeys:
      allOf:
        - {$ref: '#/components/schemas/Course'}
        - type: object
          properties:
            experiment: {type: string, description: A name or an id.}
            trials:
              type: array
              items: {$ref: '#/components/schemas/Trial'}
              description: >
                The run's only trials, unless it is unfinished or has an `ending`. If omitted, the run is simulated.
                Advancing an unfinished run simulates its remaining trials, up to any `ending`. A cancelled run
                back-fills them.
            status:
              type: string
              enum: [pending, running, cancelled, failed]
              description: Derived from the results by default. `failed` goes with an `errorMessage`.
            errorMessage:
              type: string
              description: The run's own message. Beside `ending`, it replaces that ending's.
            model: {type: string, description: As in the API.}
            startedAt:
              type: string
              description: >
                By default an experiment's runs start an hour apart, in file order, or at a running mock's current time.
            listedAt:
              type: string
              description: >
                Overrides `startedAt` for the order of creation. Ties follow file order. Dumps write it where start
                times decrease.
            runAs: {type: [string, 'null'], description: As in the API.}
            group:
              type: string
              description: >
                The API's `runName`, by default the run's name. A group's runs were triggered together, and are one
                report's variants.
            variant:
              type: string
              description: Only for reports. The run's label, by default its model, or else its name.
            baseline: {type: boolean, description: Only for reports. Whether this variant is its group's baseline.}
            skill: {type: string, description: Only for reports. The skill under test.}
            config: {$ref: '#/components/schemas/AnyObject', description: Only for reports. Free-form settings.}
            id: {type: string, format: uuid}
            groupId: {type: string, format: uuid}
            runName: {type: string}
            dataset: {type: string}
            targetAgent: {type: string}
            targetWorkflow: {type: string}
            source: {type: string}
            startedBy: {type: string}
            completedAt: {type: string}
            configSnapshot:
              $ref: '#/components/schemas/AnyObject'
              description: In v1's format. It is served verbatim.
            evaluatorSnapshot:
              type: array
              items: {$ref: '#/components/schemas/AnyObject'}
              description: In v1's format. It is served verbatim.
            recorded:
              description: >
                What a real server sent, where the mock would derive something else. It is served verbatim, even if it
                breaks the contract.
              type: object
              properties:
                status: {type: string, enum: [failed, cancelled, completed_with_warnings, completed]}
                progressCurrent: {type: integer, minimum: 0}
                progressTotal: {type: integer, minimum: 0}
                summaryScores: {type: object, additionalProperties: {type: number, minimum: 0, maximum: 1}}
                evaluatorStats:
                  type: object
                  additionalProperties: {$ref: '#/components/schemas/AnyObject'}
                  description: An empty object means none.
                configOutdated: {type: boolean}
                cost:
                  type: object
                  required: [trials]
                  properties:
                    total: {type: [number, 'null'], minimum: 0}
                    trials: {type: integer, minimum: 0}
                    pricedTrials: {type: integer, minimum: 0}
    NewRun:
      allOf: [{$ref: '#/components/schemas/RunKeys'}, {type: object, properties: {name: {type: string}}}]
    Trial:
      description: One attempt at one example. Its two files take content only in a run without an experiment.
      type: object
      properties:
        example:
          type: [integer, string]
          description: >
            Its sequence number or its id. By default the examples get `runsPerExample` trials each, in order.
        trialIndex: {type: integer, minimum: 0, maximum: 9, description: By default it counts from 0 for each example.}
        response: {type: [string, 'null'], description: 'An outcome. The target''s answer, served verbatim.'}
        blocked:
          anyOf: [{type: boolean}, {$ref: '#/components/schemas/Blocked'}]
          description: >
            An outcome. The result has the `failureKind` `auth_required` and no scores. True generates a tool and a
            credential.
        error:
          type: string
          description: >
            An outcome. An agent's result has `Agent error: TEXT` and 0 from each evaluator. A workflow's has
            `node_failed` with this text, and no scores.
        failureKind:
          type: [string, 'null']
          enum:
            - auth_required
            - node_failed
            - paused_for_input
            - timeout
            - cancelled
            - invalid_input
            - rejected
            - partial_failure
            - null
          description: An outcome. A workflow's failure or `auth_required`, with `errorMessage` or a generated message.
        nodes:
          type: object
          additionalProperties: {type: string, enum: [succeeded, failed, skipped, ran]}
          description: >
            A workflow's path, by node id, in order. The default fits the example and the outcome. Without an outcome, a
            failed node means `node_failed`, or `partial_failure` if the trial has scores.
        score:
          $ref: '#/components/schemas/ScoreValue'
          description: >
            The score of each evaluator that `scores` omits. With neither key, the answer is scored as in a triggered
            run.
        scores:
          type: object
          additionalProperties: {$ref: '#/components/schemas/ScoreValue'}
          description: >
            By evaluator. Without `score`, unlisted evaluators give no score, so an empty object is an unscored trial.
            If it has only `error` and `unusable` scores, the other evaluators score as usual.
        durationSeconds:
          type: number
          minimum: 0
          description: >
            For an answered trial the default is 2.5, unless the trial has `id`, `events` or `errorMessage`, or its run
            has `id`.
        tokens:
          description: The API's `inputTokens` includes both cache counts. `output` includes `reasoning`.
          type: object
          properties:
            input: {type: integer, minimum: 0}
            output: {type: integer, minimum: 0}
            cacheRead: {type: integer, minimum: 0}
            cacheCreation: {type: integer, minimum: 0}
            reasoning: {type: integer, minimum: 0}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}, description: The source of the task events.}
        events:
          type: array
          items: {$ref: '#/components/schemas/AnyObject'}
          description: Task events, served verbatim. An empty list means no log.
        inputArtifact:
          anyOf: [{$ref: '#/components/schemas/File'}, {type: 'null'}]
          description: >
            By default the example's. With only `filename` and `version` it is a replaced file, whose download is 404.
        expectedArtifact:
          anyOf: [{$ref: '#/components/schemas/File'}, {type: 'null'}]
          description: As `inputArtifact`.
        artifacts:
          type: array
          items: {$ref: '#/components/schemas/File'}
          description: The files that the target produced. A listed trial has no others.
        cost:
          type: number
          minimum: 0
          description: >
            The target's spend in dollars. Blocked and errored results omit it and `tokenUsage`, but the run's
            `cost.total` includes it.
        turns: {type: integer, minimum: 0, description: Only for reports.}
        agentSeconds: {type: number, minimum: 0, description: Only for reports.}
        skills:
          type: array
          items: {type: string}
          description: >
            Only for reports. An empty list means that none was loaded, and no list that this was not measured.
        judge:
          description: Only for reports.
          type: object
          properties:
            cost: {type: number, minimum: 0}
            seconds: {type: number, minimum: 0}
            tokens: {type: integer, minimum: 0}
        reused: {type: boolean, description: Only for reports. Total cost excludes a reused result.}
        id: {type: string, format: uuid}
        createdAt: {type: string}
        prompt:
          type: [string, 'null']
          description: A workflow's `inputPrompt`. In a run without an experiment, it is also the example's prompt.
        expectedResponse: {type: [string, 'null']}
        errorMessage: {type: string, description: The result's message. On its own it is an outcome.}
        backfilledBy:
          type: [string, 'null']
          enum: [cancelled, timed-out, agent-lost, failed, null]
          description: >
            The ending that back-filled this result, or null for none. If omitted, a trial without trace or scores is
            back-filled when its `errorMessage` has the prefix of a back-filled result.
        messages:
          type: array
          items: {$ref: '#/components/schemas/AnyObject'}
          description: The execution data's messages, served verbatim.
        recorded:
          description: >
            What a real server sent, where the mock would derive something else. It is served verbatim, even if it
            breaks the contract.
          type: object
          properties:
            targetAgent: {type: [string, 'null']}
            resolvedModelName: {type: [string, 'null']}
            executionDataKey: {type: [string, 'null']}
            taskEventsKey: {type: [string, 'null']}
            tokenUsage: {anyOf: [{$ref: '#/components/schemas/AnyObject'}, {type: 'null'}]}
            tokenBreakdown: {anyOf: [{$ref: '#/components/schemas/AnyObject'}, {type: 'null'}]}
            cost: {type: [string, 'null']}
            failureKind: {type: string}
    Blocked:
      type: object
      required: [tool, credential]
      properties:
        tool: {type: string}
        credential: {type: string}
        peer: {type: string, description: The peer agent that was blocked. Its name starts the message.}
    Score:
      type: object
      properties:
        score: {type: number, minimum: 0, maximum: 1}
        passed:
          type: [boolean, 'null']
          description: >
            Null means no verdict. By default a score passes from 0.5, but Output Facts and Workflow Path only at 1.
        choice: {type: string}
        reasoning: {type: string}
        id: {type: string, format: uuid}
        createdAt: {type: string}
        details:
          $ref: '#/components/schemas/AnyObject'
          description: A judge's score gets generated details unless it has an `id`, as recorded scores do.
        error:
          type: string
          description: >
            The judge was unreachable. The score is 0, with reasoning that starts `Evaluation failed:`. The run gets a
            warning, and `summaryScores` excludes the score.
        unusable:
          anyOf: [{type: string}, {type: boolean}]
          description: >
            An LLM judge's response that is not one of its choices, or not JSON. It goes with no other key. The score is
            0, with reasoning that starts `Evaluation failed:`. The run gets no warning, and `summaryScores` includes
            the score.
    ScoreValue:
      description: 'A number, a choice''s label, or a whole score.'
      anyOf: [{type: number, minimum: 0, maximum: 1}, {type: string}, {$ref: '#/components/schemas/Score'}]
    Call:
      description: A tool call or a delegation to a peer.
      type: object
      properties:
        tool: {type: string}
        args: {$ref: '#/components/schemas/AnyObject'}
        result: {description: 'For a peer, `status: error` in it means failure.'}
        peer: {type: string}
        task: {type: string}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
    Step:
      description: One LLM turn, with one call or with several in `parallel`.
      allOf:
        - {$ref: '#/components/schemas/Call'}
        - type: object
          properties:
            parallel: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Call'}}
            text: {type: string, description: The model's text in that turn. Only with `parallel`.}
    File:
      description: >
        Its bytes come from `path`, `content` or `base64`. In a seed on disk, a file can also be just its path.
      type: object
      properties:
        filename: {type: string}
        mimeType: {type: string}
        version: {type: integer, minimum: 0, description: 0 by default.}
        size: {type: integer, minimum: 0, description: For a file whose bytes are missing.}
        contentHash: {type: string, description: For a file whose bytes are missing.}
        path:
          type: string
          description: Only in a seed on disk. Relative to the document, within the seed's directory.
        content: {type: string}
        base64: {type: string}
    ExperimentKeys:
      type: object
      properties:
        id: {type: string, format: uuid}
        createdAt: {type: string}
        updatedAt: {type: string}
        createdBy: {type: string}
        updatedBy: {type: string}
        isDefault: {type: boolean}
        datasetId: {type: [string, 'null'], description: A name or an id. Recordings and dumps can have null.}
        targetAgent: {type: string}
        targetWorkflow: {type: string}
        evaluatorIds: {type: array, items: {type: string}, description: Names or ids.}
        primaryEvaluatorId: {type: string}
        models:
          type: array
          items: {$ref: '#/components/schemas/AnyObject'}
          description: >
            As in the API, such as `[{modelConfigId: m1}]`.
        runsPerExample: {type: integer, minimum: 1, maximum: 10, description: 'Trials per example, 1 by default.'}
        maxWorkers: {type: integer, minimum: 1, maximum: 20, description: 4 by default.}
        triggerCount: {type: integer, minimum: 0, description: 'How often it was triggered, which seeds the next simulated run.'}
        runAs: {type: string, description: 'An account, which v2 then accepts in requests.'}
        weights:
          type: object
          additionalProperties: {type: number, minimum: 0}
          description: Each evaluator's weight in reports, 1 by default.
        recorded:
          type: object
          properties:
            primaryEvaluatorId: {type: string, description: It need not be in `evaluatorIds`.}
          description: 'What a real server sent, where the mock would derive something else.'
    NewExperiment:
      allOf:
        - {$ref: '#/components/schemas/ExperimentKeys'}
        - type: object
          properties:
            name: {type: string}
            description: {type: string}
            examples:
              description: 'Their number, 3 unless given, or a list in which a text is a prompt.'
              anyOf:
                - {type: integer, minimum: 0, maximum: 5000}
                - {type: array, items: {anyOf: [{type: string}, {$ref: '#/components/schemas/Example'}]}}
    Documents:
      type: array
      items: {$ref: '#/components/schemas/Document'}
    Document:
      oneOf:
        - {$ref: '#/components/schemas/AgentDocument'}
        - {$ref: '#/components/schemas/DatasetDocument'}
        - {$ref: '#/components/schemas/EvaluatorDocument'}
        - {$ref: '#/components/schemas/ExperimentDocument'}
        - {$ref: '#/components/schemas/ModelDocument'}
        - {$ref: '#/components/schemas/RunDocument'}
        - {$ref: '#/components/schemas/SimulationDocument'}
        - {$ref: '#/components/schemas/WatchlistDocument'}
        - {$ref: '#/components/schemas/WorkflowDocument'}
    DocumentHead:
      type: object
      required: [name]
      properties:
        format: {type: integer, minimum: 1}
        name: {type: string}
        description: {type: string}
    Example:
      description: >
        It needs `prompt`, `inputData` or both. If `inputData`, `expectedPath` or `expectedFacts` is invalid, they are
        skipped with a notice, and then so is the example if it has no prompt.
      type: object
      properties:
        id: {type: string, format: uuid, description: By default derived from the sequence number.}
        createdAt: {type: string}
        updatedAt: {type: string}
        sequenceNumber: {type: integer, minimum: 1, description: By default the next number.}
        prompt: {type: string}
        expectedResponse: {type: string}
        inputArtifact: {$ref: '#/components/schemas/File'}
        expectedArtifact: {$ref: '#/components/schemas/File'}
        inputData:
          description: >
            A workflow's input, as a mapping or JSON text. In a `.json` document, only text preserves the formatting of
            numbers.
        expectedPath: {anyOf: [{$ref: '#/components/schemas/ExpectedPath'}, {type: string}]}
        expectedFacts: {anyOf: [{$ref: '#/components/schemas/ExpectedFacts'}, {type: string}]}
    ExpectedPath:
      type: object
      properties:
        nodes: {type: object, additionalProperties: {type: string}}
        tools: {type: object, additionalProperties: {type: string}}
    ExpectedFacts:
      type: object
      properties:
        required: {type: array, items: {type: string}}
        forbidden: {type: array, items: {type: string}}
    DatasetSpec:
      type: object
      properties:
        id: {type: string, format: uuid}
        createdAt: {type: string}
        updatedAt: {type: string}
        createdBy: {type: string}
        updatedBy: {type: string}
        isDefault: {type: boolean}
        examples_file:
          type: string
          description: >
            Only in a seed on disk. A CSV file, or a `.json`, `.jsonl` or `.ndjson` file. A CSV's delimiter is `,`, `;`,
            `|` or tab. A title above the header, a Markdown fence, empty rows and other columns are allowed. Cells are
            trimmed, except inside quotes. Cells of `input_data`, `expected_path` and `expected_facts` are JSON or
            empty. A JSON file holds an array of objects, or one object per line, optionally fenced. Its keys follow the
            rules for columns.
        encoding: {type: string, description: "The text encoding of `examples_file`, such as cp1250."}
        examples: {type: array, items: {$ref: '#/components/schemas/Example'}}
    DatasetDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: dataset}
            spec: {$ref: '#/components/schemas/DatasetSpec'}
    Question:
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [boolean, choice, score]}
        instructions: {type: string}
        criteria:
          type: array
          items:
            type: object
            required: [key]
            properties:
              key: {type: string}
              description: {type: string}
    EvaluatorSpec:
      description: >
        The keys mean the same as in the API. A document that names a built-in evaluator can set only `id` and `model`,
        besides what recordings write. A custom judge named Workflow Path or Output Facts replaces that heuristic.
      type: object
      properties:
        id: {type: string, format: uuid}
        createdAt: {type: string}
        updatedAt: {type: string}
        createdBy: {type: string}
        updatedBy: {type: string}
        isDefault: {type: boolean}
        type: {type: string, enum: [llm_judge, heuristic, decision], description: By default `llm_judge`.}
        model: {type: string}
        promptTemplate: {type: string, description: 'Must contain `{{Response}}`.'}
        choiceScores: {type: object, additionalProperties: {type: number}}
        question: {$ref: '#/components/schemas/Question'}
        scoring: {type: string, enum: [chosen, expected]}
        reads: {type: array, items: {type: string, enum: [prompt, response, expected_response, transcript, artifacts]}}
        minConfidence: {type: number, minimum: 0, maximum: 1}
        escalateToEvaluatorId: {type: string, description: A name or an id.}
        recorded:
          description: What a real server sent for a built-in evaluator. It replaces the mock's texts.
          type: object
          properties:
            description: {type: string}
            promptTemplate: {type: string}
            choiceScores: {type: object, additionalProperties: {type: number}}
    EvaluatorDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: evaluator}
            spec: {$ref: '#/components/schemas/EvaluatorSpec'}
    ExperimentSpec:
      allOf:
        - {$ref: '#/components/schemas/ExperimentKeys'}
        - type: object
          required: [datasetId, evaluatorIds]
          properties:
            datasetId: {type: [string, 'null']}
            evaluatorIds: {type: array, items: {type: string}}
    ExperimentDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind, spec]
          properties:
            kind: {type: string, const: experiment}
            spec: {$ref: '#/components/schemas/ExperimentSpec'}
    RunSpec:
      allOf:
        - {$ref: '#/components/schemas/RunKeys'}
        - type: object
          required: [experiment]
          properties:
            experiment: {type: string}
    RunDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind, spec]
          properties:
            kind: {type: string, const: run}
            spec: {$ref: '#/components/schemas/RunSpec'}
    Behaviour:
      type: object
      properties:
        quality:
          type: number
          minimum: 0
          maximum: 1
          description: The probability of the expected answer, rather than a wrong or partial one. 0.85 by default.
        errorRate:
          type: number
          minimum: 0
          maximum: 1
          description: The share of trials with an agent error, 0 by default.
        noVerdictRate: {type: number, minimum: 0, maximum: 1, description: The share of trials with no verdict.}
        durationSeconds: {$ref: '#/components/schemas/Distribution'}
        cost: {$ref: '#/components/schemas/Distribution'}
        turns: {$ref: '#/components/schemas/Distribution'}
        tokens: {$ref: '#/components/schemas/Distribution'}
        tools: {type: array, items: {$ref: '#/components/schemas/Tool'}}
    Distribution:
      description: Each trial's value is drawn from it.
      type: object
      required: [mean]
      properties:
        mean: {type: number, minimum: 0}
        sd: {type: number, minimum: 0}
    Tool:
      type: object
      required: [name]
      properties:
        name: {type: string}
        when: {type: string, description: A prompt that contains this text calls the tool.}
        credential: {type: string}
        peer: {type: string}
        connected:
          type: boolean
          description: While the credential is disconnected, a trial that calls the tool is blocked.
        args: {$ref: '#/components/schemas/AnyObject'}
        result: {}
    SimulationSpec:
      allOf:
        - {$ref: '#/components/schemas/Behaviour'}
        - type: object
          properties:
            id: {type: string, format: uuid}
            models:
              type: object
              additionalProperties: {$ref: '#/components/schemas/Behaviour'}
              description: Overrides of the other keys, by model name.
    SimulationDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: simulation}
            spec: {$ref: '#/components/schemas/SimulationSpec'}
    WatchlistSpec:
      description: The watchlist of the user that the document's `name` gives.
      type: object
      properties:
        agentNames: {type: array, items: {type: string}}
    WatchlistDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: watchlist}
            spec: {$ref: '#/components/schemas/WatchlistSpec'}
    Node:
      description: >
        An agent node is not a `peer_` tool call. In a simulated trial, each one with output adds the artifact
        `wf_NODE_output_XXXXXXXX.json`.
      type: object
      required: [id]
      additionalProperties: true
      properties:
        id: {type: string}
        type: {type: string}
        agent_name: {type: string}
        tool_name: {type: string}
        depends_on: {type: array, items: {type: string}}
    WorkflowSpec:
      description: >
        The mock stores all of `appConfig`, and reads the keys that are described here. An experiment's undefined
        workflow gets a placeholder, with the nodes in the examples' paths, or else one node, `main`.
      type: object
      required: [appConfig]
      additionalProperties: true
      properties:
        appConfig:
          type: object
          required: [nodes]
          additionalProperties: true
          properties:
            nodes: {type: array, items: {$ref: '#/components/schemas/Node'}}
            input_schema: {$ref: '#/components/schemas/AnyObject'}
            output_schema:
              description: >
                A simulated workflow's output fits it, where a `pattern` needs `examples` or a `default`. A trial's own
                `response` is served verbatim.
    WorkflowDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind, spec]
          properties:
            kind: {type: string, const: workflow}
            spec: {$ref: '#/components/schemas/WorkflowSpec'}
    AgentSpec:
      description: Only these keys and the document's `description` are stored, so no credential is.
      type: object
      additionalProperties: true
      properties:
        systemPrompt: {type: string}
    AgentDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: agent}
            spec: {$ref: '#/components/schemas/AgentSpec'}
    ModelSpec:
      description: >
        The document's `name` is the model's alias. Only these keys and the document's `description` are stored, so no
        credential is. In v2, a built-in judge's `model` can change only to `general` or a seeded model.
      type: object
      additionalProperties: true
      properties:
        id: {type: string, format: uuid}
        provider: {type: string}
        modelName: {type: string, description: Scores and token breakdowns show it.}
        modelType: {type: string}
    ModelDocument:
      allOf:
        - {$ref: '#/components/schemas/DocumentHead'}
        - type: object
          required: [kind]
          properties:
            kind: {type: string, const: model}
            spec: {$ref: '#/components/schemas/ModelSpec'}
