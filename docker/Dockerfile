# Build from the top of the repository: docker build --file docker/Dockerfile .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY ontology ontology
COPY cypher cypher
COPY daemons daemons
RUN python -m venv /opt/daemons \
    && /opt/daemons/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 1000 --create-home daemons \
    && install -d -o daemons -g daemons /var/lib/daemons
COPY --from=build /opt/daemons /opt/daemons
# The cache is on the volume too, so that a new container does not fetch the model again.
ENV PATH=/opt/daemons/bin:$PATH \
    DAEMONS_HOME=/var/lib/daemons \
    XDG_CACHE_HOME=/var/lib/daemons/cache \
    PYTHONUNBUFFERED=1
USER 1000
WORKDIR /var/lib/daemons
VOLUME /var/lib/daemons
ENTRYPOINT ["daemons"]
CMD ["serve"]
