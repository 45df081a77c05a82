# The debug service. docs/debugging.md says how to run it.
FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=target=/source pip install --no-cache-dir -c /source/constraints.txt /source

RUN useradd --create-home nib
USER nib

EXPOSE 8766
ENTRYPOINT ["mcp-nib", "serve-debug", "/repos", "--host", "0.0.0.0"]
