# See docs/deployment.md. It reads DOMAIN and DATABASE_PASSWORD from .env in this folder.
name: ct-scan

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  restart: unless-stopped
  logging: &logging { driver: json-file, options: { max-size: 20m, max-file: '5' } }

x-image: &image
  image: ct-scan:${RELEASE:-latest}
  pull_policy: never
  init: true

x-service-settings: &service-settings
  CT_SCAN_URL: https://${DOMAIN:?put DOMAIN in .env}
  CT_SCAN_DATABASE_URL: mysql://ct_scan:${DATABASE_PASSWORD:?put DATABASE_PASSWORD in .env}@mysql/ct_scan
  CT_SCAN_PRIVATE_PEERS: mysql
  CT_SCAN_TRUSTED_PROXIES: uniquelocal
  CT_SCAN_RESOLVER: &resolver 172.30.87.3

services:
  caddy:
    <<: *confined
    image: docker.io/library/caddy:2
    cap_add: [NET_BIND_SERVICE]
    ports: ['80:80', '443:443']
    environment:
      DOMAIN: ${DOMAIN}
      EXPOSE: ${EXPOSE:-signed}
      UPSTREAM: service:8787
    volumes: ['../Caddyfile:/etc/caddy/Caddyfile:ro', 'certificates:/data']
    tmpfs: [/config]
    networks: [front]

  mysql:
    image: docker.io/library/mysql:8.4
    # A binary log would keep erased personal data for another month.
    command: [--skip-log-bin, --performance-schema=OFF]
    restart: unless-stopped
    logging: *logging
    environment:
      MYSQL_DATABASE: ct_scan
      MYSQL_USER: ct_scan
      MYSQL_PASSWORD: ${DATABASE_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: 'yes'
      MYSQL_ROOT_HOST: localhost
    volumes: ['database:/var/lib/mysql']
    networks: [data]
    healthcheck:
      # Over TCP, on which the server that runs during the first set-up does not listen.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 5s
      start_period: 3m

  service:
    <<: [*confined, *image]
    build: { context: ../.., dockerfile: deployment/Dockerfile, target: ct-scan }
    environment: *service-settings
    volumes:
      - home:/var/lib/ct-scan
      - journal:/var/lib/ct-scan/journal
      - backups:/var/lib/ct-scan/backups
    tmpfs: [/tmp]
    networks:
      front:
      data:
      work: { ipv4_address: 172.30.87.2 }
    depends_on:
      mysql: { condition: service_healthy }
    stop_grace_period: 1m
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        # Without a space, at which podman 4 would split it.
        - fetch('http://127.0.0.1:8787/readyz').then(({ok})=>process.exit(Number(!ok)))
      interval: 10s
      start_period: 1m

  # Copies the worker's key, and no other, into a volume that only root can read.
  worker-key:
    <<: [*confined, *image]
    restart: 'no'
    user: '0:0'
    cap_add: [DAC_OVERRIDE]
    network_mode: none
    entrypoint: [install, -m, '600', /var/lib/ct-scan/keys/worker.key, /var/lib/ct-scan-worker/keys]
    volumes: ['home:/var/lib/ct-scan:ro', 'worker-key:/var/lib/ct-scan-worker/keys']
    depends_on:
      service: { condition: service_healthy }

  worker:
    <<: [*confined, *image]
    command: [worker]
    # Root, to run each scanner as user 65534 and to kill it. It can do nothing else of root's.
    user: '0:0'
    cap_add: [SETUID, SETGID, KILL]
    mem_limit: 768m
    memswap_limit: 768m
    cpus: 1
    pids_limit: 192
    environment:
      CT_SCAN_HOME: /var/lib/ct-scan-worker
      CT_SCAN_SITE_URL: http://172.30.87.2:8787
      CT_SCAN_PRIVATE_PEERS: 172.30.87.2
      CT_SCAN_RESOLVER: *resolver
    volumes: ['worker-key:/var/lib/ct-scan-worker/keys:ro', 'spool:/var/lib/ct-scan-worker/spool']
    networks: [work]
    dns: [*resolver]
    depends_on:
      worker-key: { condition: service_completed_successfully }
      resolver: { condition: service_started }
    # A scan may take three minutes.
    stop_grace_period: 200s
    healthcheck:
      test: [CMD, ct-scan, worker, health]
      interval: 30s
      start_period: 1m

  resolver:
    <<: *confined
    build: { context: ../.., dockerfile: deployment/Dockerfile, target: resolver }
    sysctls: { net.ipv4.ip_unprivileged_port_start: 53 }
    networks:
      work: { ipv4_address: *resolver }

  # docker compose run --rm reconcile [--apply]
  reconcile:
    <<: [*confined, *image]
    profiles: [tools]
    restart: 'no'
    user: '0:0'
    cap_add: [DAC_OVERRIDE]
    entrypoint: [ct-scan, reconcile, --spool, /var/lib/ct-scan-worker/spool]
    environment: *service-settings
    volumes:
      - home:/var/lib/ct-scan
      - journal:/var/lib/ct-scan/journal
      - spool:/var/lib/ct-scan-worker/spool
    networks: [data]

networks:
  front:
  data: { internal: true }
  # egress.nft knows this network by its bridge, and the service and the resolver by their addresses.
  work:
    driver_opts: { com.docker.network.bridge.name: ct-scan-work }
    ipam:
      config: [{ subnet: 172.30.87.0/24, ip_range: 172.30.87.128/25, gateway: 172.30.87.1 }]

volumes:
  backups:
  certificates:
  database:
  home:
  journal:
  spool:
  worker-key:
