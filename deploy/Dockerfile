# From the repository's root:
#     docker build --file deploy/Dockerfile --tag tessera:0.1.0 .

FROM python:3.13-bookworm AS build
WORKDIR /source
COPY . .
ENV PIP_CONSTRAINT=/source/constraints.txt PIP_BUILD_CONSTRAINT=/source/constraints.txt
RUN python -m venv /opt/tessera && /opt/tessera/bin/pip install --no-cache-dir .

# Backups and audits copy the world into a Redis of their own.
FROM redis:7.4-bookworm AS redis

FROM python:3.13-slim-bookworm
COPY --from=redis /usr/local/bin/redis-server /usr/local/bin/
COPY --from=build /opt/tessera /opt/tessera
ENV PATH=/opt/tessera/bin:$PATH
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/tessera tessera \
    && install -d -m 700 -o tessera -g tessera /var/lib/tessera /backups \
    && redis-server --version \
    && tessera check
USER 10001:10001
WORKDIR /var/lib/tessera
EXPOSE 7777 7778
ENTRYPOINT ["tessera"]
CMD ["--help"]
