# Stand-ins for the public images that the recipes name, for a machine that reaches no registry.
# Each has the user, the paths and the command that the recipes count on, and little else.
FROM docker.io/library/debian:trixie-slim AS node
COPY node /usr/local
# This machine's way to the npm registry may need its certificates.
COPY ca-certificates.crt /usr/local/share/
RUN useradd --uid 1000 --create-home node \
  && npm config set --global cafile /usr/local/share/ca-certificates.crt
# SQLite compiles against these headers, and in seconds.
ENV npm_config_nodedir=/usr/local CFLAGS=-O0 CXXFLAGS=-O0

FROM docker.io/library/debian:trixie-slim AS caddy
RUN apt-get update && apt-get install -y --no-install-recommends caddy
ENV XDG_CONFIG_HOME=/config XDG_DATA_HOME=/data
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]

# Debian has MariaDB, and no MySQL.
FROM docker.io/library/debian:trixie-slim AS mysql
RUN apt-get update && apt-get install -y --no-install-recommends mariadb-server mariadb-client-compat
COPY start-mysql.sh /
ENTRYPOINT ["sh", "/start-mysql.sh"]
