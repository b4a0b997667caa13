"""`python -m clrecur` runs the clrecur command that came with this package."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path


def _find_command() -> Path:
    name = "clrecur.exe" if os.name == "nt" else "clrecur"
    package = Path(__file__).parent
    places = [package.parent / "bin" / name]  # after pip install --target
    if (package.parent.parent / "CMakeCache.txt").exists():
        places.append(package.parent.parent / "bin" / name)
    for distribution in metadata.distributions(name="clrecur"):
        places += [Path(file.locate()) for file in distribution.files or [] if file.name == name]
    for place in places:
        if place.is_file():
            return place
    sys.exit("clrecur: this package was built without the command")


if __name__ == "__main__":
    command = [str(_find_command()), *sys.argv[1:]]
    if os.name == "nt":  # where exec returns to the shell before the command has ended
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
