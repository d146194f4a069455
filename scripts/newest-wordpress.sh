#!/bin/sh
# Runs the WordPress suites, or those that are named, on the WordPress of Debian unstable: with a
# block theme, then with a classic one. It installs nothing, and leaves apt's own lists alone.
set -eu
tree=$(realpath -m "${TEST_WORDPRESS:-.cache/newest-wordpress}")

# download SUITE PACKAGE…, into the current folder
download() {
  keys=/usr/share/keyrings/debian-archive-keyring.gpg
  echo "deb [signed-by=$keys] http://deb.debian.org/debian $1 main" > sources.list
  shift
  for step in update "download $*"; do
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
      -o Dir::State::Lists="$PWD/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD" \
      -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none $step
  done
}

[ -d "$tree" ] || (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  mkdir -p lists/partial "$(dirname "$tree")"
  # Debian's tree links into the packages of its libraries.
  download sid wordpress wordpress-theme-twentytwentythree libphp-phpmailer php-getid3 \
    libjs-cropper libjs-jquery-ui libjs-lodash libjs-underscore
  # Unstable has no classic theme any more.
  download bookworm wordpress-theme-twentytwentyone
  for package in *.deb; do dpkg -x "$package" root; done
  rm root/usr/share/wordpress/.htaccess
  cp -RL root/usr/share/wordpress tree
  mv tree "$tree"
)

[ $# -gt 0 ] || set -- test/e2e/wordpress test/e2e/admin-ui
status=0
for theme in twentytwentythree twentytwentyone; do
  echo "WordPress $(sed -n "s/^\$wp_version = '\(.*\)';/\1/p" "$tree/wp-includes/version.php"), $theme"
  TEST_WORDPRESS=$tree TEST_WORDPRESS_THEME=$theme node scripts/lab.mjs npx jest "$@" || status=1
done
exit $status
