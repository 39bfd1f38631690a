import sys

from banditlab.cli import command

sys.exit(command())
