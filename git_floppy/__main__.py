import sys

from git_floppy.cli import main

sys.exit(main())
