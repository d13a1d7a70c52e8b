#!/usr/bin/env python3
"""Usage: hide_internals.py LD OBJCOPY AR LIBDIR

Leaves only the pcz_ names global in our installed archives, so that none can clash with a program's.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main(linker: str, objcopy: str, archiver: str, folder: str) -> None:
    for archive in Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"], folder).glob("libpcz*.a"):
        with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
            joined, packed = Path(scratch, f"{archive.stem}.o"), Path(scratch, archive.name)
            # C++ templates come in groups that a later link would drop, with their local names.
            subprocess.run([linker, "-r", "--force-group-allocation", "-o", joined,
                            "--whole-archive", archive], check=True)
            subprocess.run([objcopy, "--wildcard", "--keep-global-symbol=pcz_*", joined], check=True)
            subprocess.run([archiver, "csrD", packed, joined], check=True)
            packed.replace(archive)


if __name__ == "__main__":
    main(*sys.argv[1:])
