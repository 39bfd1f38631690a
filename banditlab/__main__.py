import sys

from banditlab.cli import main

sys.exit(main())
