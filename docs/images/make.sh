#!/usr/bin/env bash
# Makes town.png: the sample as `pcz render` draws it, with part of `pcz map` for the same camera.
# It needs Debian's librsvg2-bin and pngquant.
set -euo pipefail
images=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$images/../..
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

"$root/run" render "$root/samples/town.glb" --size 2400x1350 -o view.png
"$root/run" map "$root/samples/town.glb" --beams -o plan.svg
rsvg-convert plan.svg -o plan.png
cat >both.svg <<'END'
<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="675">
  <image href="view.png" width="1200" height="675"/>
  <rect x="12" y="465" width="426" height="198" rx="4" fill="#fff"/>
  <svg x="15" y="468" width="420" height="192" viewBox="20 68 700 320">
    <image href="plan.png"/>
  </svg>
</svg>
END
rsvg-convert both.svg | pngquant --speed 1 - >"$images/town.png"
