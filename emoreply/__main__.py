import sys

from emoreply.cli import main

sys.exit(main())
