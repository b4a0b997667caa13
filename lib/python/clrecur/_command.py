"""Where the command is that came with this package."""

import os
from importlib import metadata
from pathlib import Path


def find_command() -> Path:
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
    raise RuntimeError("this package was built without the command")
