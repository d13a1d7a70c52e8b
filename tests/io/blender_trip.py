"""Run by Blender: imports one glTF file and exports it as another."""

import importlib
import sys

bpy = importlib.import_module("bpy")

# Blender 3.4's importer uses a name that Debian's numpy no longer has.
setattr(importlib.import_module("numpy"), "bool", bool)

source, target = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
bpy.ops.export_scene.gltf(filepath=target, export_extras=True, export_lights=True,
                          export_cameras=True)
