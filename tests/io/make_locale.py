"""Usage: make_locale.py LOCALEDEF POINT FOLDER. Builds a locale that has only a decimal point."""

import subprocess
import sys
from pathlib import Path

localedef, point, folder = sys.argv[1:]
source = f'LC_NUMERIC\ndecimal_point "{point}"\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
# It warns of each category that is missing, and exits with 1.
command = [localedef, "-c", "-f", "UTF-8", str(Path(folder).resolve())]
done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
sys.exit(0 if Path(folder, "LC_NUMERIC").exists() else done.stderr)
