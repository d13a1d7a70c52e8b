"""Each way of getting pcz into another project, tried outside the checkout."""

import json
import os
import re
import shutil
import tempfile
import unittest
from functools import cache
from pathlib import Path

import tap
from shell import ROOT, require, run

SCRATCH = tempfile.TemporaryDirectory(prefix="pcz-install-")
HOME = Path(SCRATCH.name)
QUICK = "-Dbuildtype=plain"
ANSWER = "crate 1\n"
PARTS = """cmake_minimum_required(VERSION 3.16)
project(parts C)
find_package(pcz REQUIRED COMPONENTS PARTS)
foreach(part PARTS)
  add_executable(${part} parts.c)
  target_compile_definitions(${part} PRIVATE USES_${part})
  target_link_libraries(${part} pcz::${part})
endforeach()
"""


def copy(source, name):
    return Path(shutil.copytree(ROOT / source, HOME / name))


@cache
def repository():
    """The files as they are now, committed, since `meson dist` and wraps see only commits."""
    require("git")

    def leave_out(folder, names):
        here = Path(folder)
        return [n for n in names if n == ".git" or here == ROOT and n.startswith("build")]

    folder = Path(shutil.copytree(ROOT, HOME / "repository", ignore=leave_out))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", "init", "-q", folder)
    run("git", "add", "-A", cwd=folder)
    run("git", *author, "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "All", cwd=folder)
    return folder


@cache
def unpacked_tarball():
    run("meson", "setup", HOME / "dist", repository(), "-Dauto_features=disabled")
    run("meson", "dist", "-C", HOME / "dist", "--no-tests", "--formats", "gztar")
    (tarball,) = (HOME / "dist/meson-dist").glob("*.tar.gz")
    shutil.unpack_archive(tarball, HOME / "unpacked")
    (folder,) = (HOME / "unpacked").iterdir()
    return folder


def install(name, *options, **variables):
    prefix, build = HOME / name, HOME / f"{name}-build"
    off = ["-Dtests=disabled", "-Dexamples=disabled"]
    run("meson", "setup", build, unpacked_tarball(), "--prefix", prefix, QUICK, *off, *options,
        **variables)
    run("meson", "install", "-C", build)
    shutil.rmtree(build)
    return prefix


@cache
def prefix():
    return install("prefix")


def finding(installed):
    """An environment in which pkg-config knows of that installation and of nothing else."""
    return {"PKG_CONFIG_LIBDIR": next(installed.rglob("pcz.pc")).parent, "PKG_CONFIG_PATH": ""}


@cache
def only_cglm():
    folder = HOME / "only-cglm"
    folder.mkdir()
    shutil.copy(Path(run("pkg-config", "--variable=pcfiledir", "cglm").strip(), "cglm.pc"), folder)
    return {"PKG_CONFIG_LIBDIR": folder, "PKG_CONFIG_PATH": "", "CMAKE": "false"}


def meson_build(project, *options, targets=(), **variables):
    run("meson", "setup", project / "build", project, *options, **variables)
    run("ninja", "-C", project / "build", *targets)
    return project / "build"


def cmake_build(project, installed):
    require("cmake")
    run("cmake", "-G", "Ninja", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={installed}")
    run("cmake", "--build", project / "build")
    return project / "build"


def wrapping(name):
    project = copy("tests/platform/consumer", name)
    (project / "subprojects").mkdir()
    (project / "subprojects/pcz.wrap").write_text(
        f"[wrap-git]\nurl = {repository().as_uri()}\nrevision = HEAD\n\n"
        "[provide]\ndependency_names = pcz, pcz-plugin, pcz-static-plugins\n"
    )
    return project


@cache
def install_example_plugin():
    build = meson_build(copy("examples/zone_grid", "zone_grid"), **finding(prefix()))
    run("meson", "install", "-C", build)
    return build / "zone_grid.so"


def command(installed, *words):
    if not (installed / "bin/pcz").exists():
        raise unittest.SkipTest("needs the libraries that the pcz command uses")
    output = run(installed / "bin/pcz", *words, "--json", cwd=HOME)
    return [json.loads(line) for line in output.splitlines()]


class Installed(unittest.TestCase):
    def test_meson_finds_it(self):
        build = meson_build(copy("tests/platform/consumer", "by-meson"), **finding(prefix()))
        self.assertEqual(run(build / "consumer", "octree"), ANSWER)

    def test_cmake_finds_it(self):
        build = cmake_build(copy("tests/platform/consumer", "by-cmake"), prefix())
        self.assertEqual(run(build / "consumer"), ANSWER)

    def test_each_cmake_target_is_enough_by_itself(self):
        command(prefix(), "plugins")
        parts = [path.stem.removeprefix("libpcz-") for path in prefix().rglob("libpcz-*.so")]
        self.assertLessEqual({"kit", "zoning", "io", "check"}, set(parts))
        project = copy("tests/platform/consumer", "by-cmake-parts")
        (project / "CMakeLists.txt").write_text(PARTS.replace("PARTS", " ".join(parts)))
        build = cmake_build(project, prefix())
        for part in parts:
            run(build / part)

    def test_the_voxel_example_builds_both_ways_and_digs_out_of_its_cave(self):
        command(prefix(), "plugins")
        run("python3", ROOT / "examples/zone_voxel/make_mine.py", cwd=HOME)
        for build in (meson_build(copy("examples/zone_voxel", "voxel-meson"), **finding(prefix())),
                      cmake_build(copy("examples/zone_voxel", "voxel-cmake"), prefix())):
            plugin = build / "zone_voxel.so"
            self.assertTrue((build / "zone_voxel.png").exists())
            self.assertEqual({v["passed"] for v in command(prefix(), "plugin-check", plugin)}, {True})
            run(build / "dig", plugin, "mine.gltf", "dug.glb", cwd=HOME)
            ahead = ["--plugin", plugin, "--from", "0.5,1.6,5", "--dir", "0,0,-1"]
            counts = [len(command(prefix(), "ray", name, *ahead)[0]["hits"]) for name in ("mine.gltf", "dug.glb")]
            self.assertEqual(counts, [1, 0])

    def test_a_plain_cc_line_builds_a_program_that_finds_the_example_plugin(self):
        install_example_plugin()
        project = copy("tests/platform/consumer", "by-cc")
        line = ("cc main.c $(pkg-config --cflags --libs pcz) "
                "-Wl,-rpath,$(pkg-config --variable=libdir pcz) -o consumer")
        run("sh", "-c", line, cwd=project, **finding(prefix()))
        self.assertEqual(run(project / "consumer", "grid"), ANSWER)

    def test_the_example_game_plays_with_the_core_alone(self):
        project = copy("examples/game", "game")
        line = ("cc *.c $(pkg-config --cflags --libs pcz) "
                "-Wl,-rpath,$(pkg-config --variable=libdir pcz) -o game")
        run("sh", "-c", line, cwd=project, **finding(prefix()))
        story = ("the door is shut, the shot hits nothing, draw vase, the shot hits vase, "
                 "player enters lobby, player enters shaft, player enters lift, draw ghost, "
                 "player enters shaft, player enters loft, the shot hits ghost")
        self.assertEqual(run(project / "game").splitlines(), story.split(", "))

    def test_ogre_loads_the_plugin_by_the_manuals_steps(self):
        if not any(prefix().rglob("Plugin_pcz.so")):
            self.skipTest("needs Ogre")
        project = HOME / "by-ogre"
        project.mkdir()
        (project / "plugins.cfg").write_text(f"PluginFolder={project}\nPlugin=Plugin_pcz\n")
        (link,) = re.findall(r"ln -s \S+ \S+ \S+", (ROOT / "docs/ogre.md").read_text())
        line = (f"{link} . && c++ '{ROOT}/tests/ogre/installed.cpp' "
                "$(pkg-config --cflags pcz) $(pkg-config --cflags --libs OGRE)")
        run("sh", "-c", line, cwd=project, PKG_CONFIG_PATH=finding(prefix())["PKG_CONFIG_LIBDIR"])
        self.assertIn("in the hall\n", run(project / "a.out", cwd=project))

    def test_the_man_page_describes_commands_and_options(self):
        command(prefix(), "plugins")
        page = (prefix() / "share/man/man1/pcz.1").read_text()
        self.assertRegex(page, r'(?s)\.SS "\\&pcz path LEVEL.*\.TP\n\.B "\\&\\-\\-sound"\n\\&find')

    def test_every_package_is_whole(self):
        folder = finding(prefix())["PKG_CONFIG_LIBDIR"]
        (HOME / "empty.c").write_text("#include <pcz/common.h>\nint main(void) { return 0; }\n")
        for package in folder.glob("*.pc"):
            flags = run("pkg-config", "--cflags", "--libs", package.stem, **finding(prefix()))
            run("cc", "empty.c", "-Wl,--no-as-needed", *flags.split(), cwd=HOME)
        self.assertEqual(run("pkg-config", "--libs", "pcz-plugin", **finding(prefix())).split(), [])

    def test_the_example_plugin_passes_the_installed_checker(self):
        verdicts = command(prefix(), "plugin-check", install_example_plugin())
        self.assertEqual({verdict["passed"] for verdict in verdicts}, {True})

    def draw_with_both_types(self, level, *camera):
        install_example_plugin()
        if not any(prefix().rglob("pcz-render.pc")):
            self.skipTest("needs the renderer's libraries")
        (usual,), (grid,) = (
            command(prefix(), "render", level, *camera, "--size", "160x90", "--zone-type", name,
                    "-o", f"{name}.png")
            for name in ("default", "grid")
        )
        self.assertTrue(usual["objects"])
        self.assertCountEqual(grid["objects"], usual["objects"])
        self.assertEqual((HOME / "grid.png").read_bytes()[:4], b"\x89PNG")

    def test_the_example_plugin_draws_the_sample(self):
        self.draw_with_both_types(ROOT / "samples/town.glb")

    def test_the_example_plugin_draws_a_real_level(self):
        level = Path(os.environ.get("PCZ_TEST_DATA", ""), "levels/proc/tdm_lt4.proc")
        if not level.exists():
            self.skipTest("needs the public data")
        self.draw_with_both_types(level.resolve(), "--eye", "1085,-1049,-504", "--dir", "1,0,0")

    def test_a_moved_tree_finds_its_own_plugins(self):
        moved = Path(shutil.copytree(prefix(), HOME / "moved elsewhere", symlinks=True))
        plugins = command(moved, "plugins")
        self.assertEqual(plugins[0]["id"], "zone_default")
        for plugin in plugins:
            self.assertTrue(Path(plugin["path"]).is_relative_to(moved.resolve()), plugin)


class CoreWithCglmAlone(unittest.TestCase):
    def test_a_subproject_from_a_git_wrap_with_and_without_dlopen(self):
        build = meson_build(wrapping("by-wrap"), QUICK, targets=["consumer"], **only_cglm())
        self.assertEqual(run(build / "consumer", "bsp"), ANSWER)

        run("meson", "configure", build, "-Dpcz:plugin_files=false")
        run("ninja", "-C", build, **only_cglm())
        self.assertNotIn("dlopen", run("nm", "-D", build / "subprojects/pcz/host/libpcz.so"))
        self.assertEqual(run(build / "consumer-with-plugins"), ANSWER)

    def test_a_static_library(self):
        installed = install("static", "-Ddefault_library=static", **only_cglm())
        project = copy("tests/platform/consumer", "by-static")
        line = "cc main.c $(pkg-config --static --cflags --libs pcz) -o consumer"
        run("sh", "-c", line, cwd=project, **finding(installed))
        self.assertEqual(run(project / "consumer", "octree"), ANSWER)

        self.assertEqual(run(cmake_build(project, installed) / "consumer", "octree"), ANSWER)

        for archive in installed.rglob("libpcz*.a"):
            names = re.findall(r"^\w+ \w (.+)", run("nm", "-g", "--defined-only", archive), re.M)
            self.assertTrue(names)
            self.assertEqual([name for name in names if not name.startswith("pcz_")], [])
        (project / "clash.c").write_text("int memory_allocate(void) { return 0; }\n")
        line = "cc main.c clash.c $(pkg-config --static --cflags --libs pcz) -o hidden"
        run("sh", "-c", line, cwd=project, **finding(installed))
        self.assertEqual(run(project / "hidden", "octree"), ANSWER)


class CoreOnly(unittest.TestCase):
    """With every other library there to be found."""

    def test_a_static_subproject_brings_its_plugins_and_nothing_else(self):
        options = ["-Dpcz:core_only=true", "-Ddefault_library=static"]
        build = meson_build(wrapping("static-wrap"), QUICK, *options, targets=["consumer"])
        self.assertEqual(run(build / "consumer", "terrain"), ANSWER)
        self.assertFalse((build / "subprojects/pcz/libs").exists())

    def test_cmake_finds_one_that_was_cloned_installed_and_moved(self):
        run("git", "clone", "-q", repository().as_uri(), HOME / "clone")
        build = meson_build(HOME / "clone", QUICK, "-Dcore_only=true", "--prefix", HOME / "core")
        run("meson", "install", "-C", build)
        moved = (HOME / "core").rename(HOME / "moved core")
        self.assertEqual({path.name for path in moved.rglob("lib*.so")}, {"libpcz.so"})
        project = copy("tests/platform/consumer", "by-cmake-core")
        self.assertEqual(run(cmake_build(project, moved) / "consumer", "bsp"), ANSWER)

        (project / "CMakeLists.txt").write_text("project(a C)\nfind_package(pcz REQUIRED COMPONENTS io)\n")
        with self.assertRaisesRegex(AssertionError, r"without\s+pcz::io"):
            cmake_build(project, moved)


if __name__ == "__main__":
    with SCRATCH:
        tap.main()
