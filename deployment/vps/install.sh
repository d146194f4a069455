#!/bin/sh
# install.sh [DOMAIN] makes the release that holds this file the current one, with its units and its
# firewall. With a domain it also sets up Caddy. It touches no data, and may be run again.
set -eu
deployment=$(cd -P "$(dirname "$0")/.." && pwd)
domain=${1:-}

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

[ "$(id -u)" = 0 ] || fail 'run this as root.'
for program in node caddy unbound nft; do
  command -v "$program" >/dev/null || fail "$program is not installed."
done
case "$domain" in
  *[!A-Za-z0-9.-]*) fail 'expected a bare domain in ASCII, like checks.example.com.' ;;
  '') [ -e /opt/ct-scan/current ] || fail 'the first time, give the domain: install.sh checks.example.com' ;;
esac
setpriv --reuid 65534 --regid 65534 --clear-groups test -x "$deployment/../dist/cli.js" ||
  fail "other users cannot run this release. Install it under /opt/ct-scan, with umask 022."
if systemctl --quiet is-active ct-scan ct-scan-worker; then
  fail 'stop the running release first: systemctl stop ct-scan-worker ct-scan'
fi

systemd-sysusers --inline 'u ct-scan - ct-scan /var/lib/ct-scan' 'g ct-scan-worker -'
install -d -m 700 -o ct-scan -g ct-scan /var/lib/ct-scan
install -d /opt/ct-scan /etc/ct-scan
ln -sfn "$(dirname "$deployment")" /opt/ct-scan/current

cd "$deployment"
install vps/ct-scan /usr/local/bin/
install -m 644 public-web.nft vps/egress.nft /etc/ct-scan/
install -m 644 ct-scan-egress.service vps/*.service /etc/systemd/system/
install -m 644 unbound.conf /etc/unbound/unbound.conf.d/ct-scan.conf
# Before util-linux 2.41, as in Ubuntu 24.04, only a namespace can keep scanners off the network.
namespaces=/etc/systemd/system/ct-scan-worker.service.d/namespaces.conf
if setpriv --help | grep -q seccomp-filter; then
  rm -f "$namespaces"
else
  install -D -m 644 vps/namespaces.conf "$namespaces"
  if [ -e /proc/sys/kernel/apparmor_restrict_unprivileged_userns ] && aa-enabled --quiet; then
    install -m 644 apparmor/ct-scan /etc/apparmor.d/
    apparmor_parser --replace /etc/apparmor.d/ct-scan
  fi
fi
systemctl daemon-reload
systemctl --quiet enable ct-scan-egress ct-scan ct-scan-worker
systemctl restart ct-scan-egress unbound

if [ -n "$domain" ]; then
  install -m 644 --backup=numbered Caddyfile /etc/caddy/
  sed -i "s/checks\.example\.com/$domain/" /etc/caddy/Caddyfile
  systemctl restart caddy
fi
echo "The current release is $(dirname "$deployment")."
