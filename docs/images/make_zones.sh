#!/usr/bin/env bash
# Makes zones.png: the sample town's bare meshes, and the plan of what `pcz find-zones` finds there.
# It needs Debian's librsvg2-bin and pngquant.
set -euo pipefail
images=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$images/../..
pcz=${PCZ_COMMAND:-$root/run}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

"$pcz" convert "$root/samples/town.glb" town.gltf
python3 - <<'END'
import json
town = json.load(open("town.gltf"))
town["scenes"][0].pop("extras")
for node in town["nodes"]:
    node.pop("extras", None)
    node["name"] = node["name"].replace("-", " ")
json.dump(town, open("bare.gltf", "w"))
END
"$pcz" find-zones bare.gltf zoned.glb
camera=(--eye "-7,1.7,0.5" --dir "1,0,-0.1")
"$pcz" render bare.gltf --eye -9,2.6,2 --dir 1,0.06,-0.3 --fov 55 --size 1000x1000 -o bare.png
"$pcz" map zoned.glb "${camera[@]}" -o plan.svg
rsvg-convert --zoom 2 plan.svg -o plan.png
cat >both.svg <<'END'
<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="500">
  <rect width="1200" height="500" fill="#fff"/>
  <image href="bare.png" width="500" height="500"/>
  <svg x="510" width="690" height="500" viewBox="40 130 1460 1080">
    <image href="plan.png"/>
  </svg>
</svg>
END
rsvg-convert both.svg | pngquant --speed 1 - >"$images/zones.png"
