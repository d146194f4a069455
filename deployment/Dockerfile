# Build from the repository's root: docker build -f deployment/Dockerfile -t ct-scan .
# Debian 13 is the first whose setpriv loads a seccomp filter, which the sandbox needs in a container.
ARG NODE_IMAGE=docker.io/library/node:24-trixie-slim
ARG DEBIAN_IMAGE=docker.io/library/debian:trixie-slim

FROM ${DEBIAN_IMAGE} AS resolver
RUN apt-get update \
  && apt-get install -y --no-install-recommends dns-root-data unbound \
  && rm -rf /var/lib/apt/lists/*
COPY deployment/unbound.conf /etc/unbound/ct-scan.conf
COPY deployment/compose/unbound.conf /etc/unbound/unbound.conf
USER unbound
CMD ["unbound", "-d", "-p"]

FROM ${NODE_IMAGE} AS build
# For SQLite, wherever it has no prebuilt binary.
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
WORKDIR /src
# Apart from the source, so that a new release does not compile SQLite again.
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund && npm rebuild better-sqlite3
COPY . .
RUN npm run build \
  && npm pack --ignore-scripts --pack-destination /tmp \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && tar -xzf /tmp/ct-scan-*.tgz -C /opt \
  && mv node_modules /opt/package/

# The service and the worker.
FROM ${NODE_IMAGE} AS ct-scan
COPY --from=build /opt/package /opt/ct-scan
# A new volume takes the owner and the mode of the folder that it covers.
RUN ln -s /opt/ct-scan/dist/cli.js /usr/local/bin/ct-scan \
  && install -d -m 700 -o 1000 -g 1000 /var/lib/ct-scan /var/lib/ct-scan/journal /var/lib/ct-scan/backups \
  && install -d -m 700 /var/lib/ct-scan-worker /var/lib/ct-scan-worker/keys /var/lib/ct-scan-worker/spool
ENV NODE_ENV=production CT_SCAN_HOME=/var/lib/ct-scan CT_SCAN_LISTEN=0.0.0.0
USER 1000:1000
ENTRYPOINT ["ct-scan"]
CMD ["serve"]
