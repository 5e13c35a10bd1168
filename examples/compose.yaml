# The mock on a seed of your own, and tests that wait for it:  docker compose -f examples/compose.yaml run --rm tests
services:
  mockplatform:
    build: ..
    ports:
      - 127.0.0.1:8700:8700
    volumes:
      - ./python_client/seed:/seeds:ro

  tests:
    image: node:26-slim
    depends_on:
      mockplatform:
        condition: service_healthy
    environment:
      PLATFORM_URL: http://mockplatform:8700
    volumes:
      - ./node:/tests:ro
    command: node --test /tests/results.test.mjs
