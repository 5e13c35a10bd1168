# `test` runs a client's tests against the mock. `gate` runs an experiment on staging, and fails if it has regressed.
# No image is published: build it, push it to your registry, and set the variable MOCKPLATFORM_IMAGE to its name.
# No package is published either: set MOCKPLATFORM_PACKAGE to what pip installs, such as the URL of a wheel.
name: Evaluations
on: push

jobs:
  test:
    # The job starts once the image's health check passes.
    runs-on: ubuntu-latest
    services:
      mockplatform:
        image: ${{ vars.MOCKPLATFORM_IMAGE }}
        ports:
          - 127.0.0.1:8700:8700
    steps:
      # A service starts before the checkout, so it cannot mount your seeds. Each test makes a sandbox instead.
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: node --test examples/node/results.test.mjs
        env:
          PLATFORM_URL: http://127.0.0.1:8700

  gate:
    # Put this after the job that deploys to staging, and let the job that rolls production need it.
    needs: test
    runs-on: ubuntu-latest
    concurrency:
      # One gate runs at a time. Without `queue`, a new gate would cancel the one that is waiting.
      group: staging
      queue: max
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: pip install "$PACKAGE"
        env:
          PACKAGE: ${{ vars.MOCKPLATFORM_PACKAGE }}
      # To accept a drop, add the `--since RUN` option that the failed gate prints.
      - run: >-
          mockplatform run "$EXPERIMENT" --url "$STAGING_URL" --yes
          --baseline previous --allow-first --threshold 0.5
          --markdown "$GITHUB_STEP_SUMMARY" --junit gate/junit.xml --html gate/summary.html
        env:
          EXPERIMENT: nightly
          STAGING_URL: ${{ vars.STAGING_URL }}
          SAM_AUTH_TOKEN: ${{ secrets.STAGING_TOKEN }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate
