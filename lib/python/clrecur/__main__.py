"""`python -m clrecur` runs the clrecur command that came with this package."""

import os
import subprocess
import sys

from ._command import find_command

if __name__ == "__main__":
    try:
        command = [str(find_command()), *sys.argv[1:]]
    except RuntimeError as error:
        sys.exit(f"clrecur: {error}")
    if os.name == "nt":  # where exec returns to the shell before the command has ended
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
