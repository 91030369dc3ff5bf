import io
import os
import sys
import time

from action.main import main

environment = dict(os.environ)
os.environ.pop("INPUT_GITHUB_TOKEN", None)  # Git and its helpers inherit this process's variables.
log = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8", errors="replace")
sys.exit(main(environment, log, time.sleep))
