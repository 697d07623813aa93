"""Watches how much disk a folder takes."""

import os
import threading
from contextlib import suppress

INTERVAL_S = 0.05


def usage(folder):
    """Allocated bytes, as `du` counts them: no holes, and a file once even if it is renamed during the walk."""
    blocks = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                stat = os.lstat(os.path.join(parent, name))
                blocks[stat.st_ino] = stat.st_blocks
    return 512 * sum(blocks.values())


class PeakUsage:
    """Samples a folder throughout a `with` block. A peak between two samples is missed."""

    def __init__(self, folder):
        self.folder, self.bytes = folder, 0
        self.done = threading.Event()
        self.thread = threading.Thread(target=self.watch)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.done.set()
        self.thread.join()

    def watch(self):
        last = False
        while not last:
            last = self.done.wait(INTERVAL_S)
            self.bytes = max(self.bytes, usage(self.folder))
