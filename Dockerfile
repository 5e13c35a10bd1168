# Any base with Python 3.15 or later as `python`, its venv module and a shell will do.
ARG BASE=python:3.15-slim

FROM ${BASE} AS build
COPY . /src
# Bytecode that is checked by time would go stale, as a copy between stages may round the times of files.
# The two excluded directories are large, and the server never imports them.
RUN python -m venv /opt/mockplatform \
 && /opt/mockplatform/bin/pip install --no-cache-dir --no-compile /src \
 && /opt/mockplatform/bin/pip uninstall --yes pip \
 && python -m compileall -q -j 0 --invalidation-mode unchecked-hash -x "faker/providers/|pygments/lexers/" /opt/mockplatform/lib

FROM ${BASE}
COPY --from=build /opt/mockplatform /opt/mockplatform
COPY docker/ /opt/docker/
ENV PATH=/opt/mockplatform/bin:$PATH \
    MOCKPLATFORM_HOST=0.0.0.0

# Slim bases ship the standard library without bytecode, and the server's user cannot write any. Importing once as root
# compiles the part of it that a start needs.
RUN mockplatform validate demo \
 && python -c "import encodings.idna, mockplatform.app, mockplatform.server.async_server" \
 && chmod -R a+rX /opt/docker

USER 10001:10001
EXPOSE 8700
HEALTHCHECK --interval=2s --timeout=5s --start-period=60s CMD ["python", "-I", "/opt/docker/healthcheck.py"]
ENTRYPOINT ["sh", "/opt/docker/entrypoint.sh"]
CMD ["serve"]
