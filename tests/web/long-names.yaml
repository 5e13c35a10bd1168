# Names that are too long for their place, tools whose names differ only at the end, and many trials.
kind: dataset
name: quarterly-enterprise-account-reconciliation-questions-for-the-emea-region
spec:
  examples:
    - id: 01990000-0000-7000-8000-00000000f001
      prompt: Which of our enterprise accounts in the EMEA region have contacts but no open opportunity this quarter?
      expectedResponse: Three accounts.
---
kind: experiment
name: salesforce_enterprise_account_reconciliation_nightly_regression_suite_emea
spec:
  datasetId: quarterly-enterprise-account-reconciliation-questions-for-the-emea-region
  targetAgent: EnterpriseCustomerRelationshipOrchestrationAgent
  evaluatorIds: [Closed QA]
  runsPerExample: 10
---
kind: run
name: long-names
spec:
  experiment: salesforce_enterprise_account_reconciliation_nightly_regression_suite_emea
  model: eu.kestrel.kestrel-large-instruct-2026-09-15-v1-provisioned-throughput
  startedAt: 2026-08-01T09:00:00Z
  trials:
    - &trial
      example: 1
      response: Three accounts.
      steps:
        - {tool: salesforce_query_accounts, args: {region: EMEA}, result: {rows: 41}}
        - {tool: salesforce_query_contacts, result: {status: error, message: The query timed out.}}
        - peer: WWWOpportunityPipelineForecastingAndReportingAgent
          steps: [{tool: averyveryverylongtoolnamewithoutanyplacetobreakit, result: {rows: 3}}]
    - *trial
    - *trial
    - *trial
    - *trial
    - *trial
    - *trial
    - *trial
    - *trial
    - *trial
