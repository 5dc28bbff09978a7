#!/bin/bash
# Holds the .deb of the build that $WEFT is in to Debian's policy.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$(dirname "${WEFT:-build/weft}")"
cpack -G DEB -B "$scratch" >/dev/null
lintian --allow-root --fail-on error,warning "$scratch"/*.deb
