"""What passes between the engine and a worker."""

import mmap
import os
from struct import Struct

READY = b"banditlab-worker\n"  # whatever Python printed as it started comes before this
FILE_NAME = "<agent>"  # of the source, in tracebacks

REQUEST = Struct("=4q")  # kind, lease, block, the body's size
PROGRAM, OPEN, EVENTS, DESCRIBE, CLOSE = range(5)  # CLOSE alone gets no reply
REPLY = Struct("=2q")  # whether it failed, the body's size

# An event is followed by 8 bytes a lane for its context or each feature, and LEARN also by the
# arms and the rewards. The reply to some events holds the arms of the last CHOOSE.
EVENT = Struct("=3q")  # CHOOSE or LEARN, t, features
IDLE, LOAD, INIT, CHOOSE, LEARN, OTHER = range(6)

PID, PHASE, RUN, STEP, MOVES, PRINTED = range(6)
NOTES_BYTES, PRINTED_BYTES = 64, 4000
BOARD_BYTES = NOTES_BYTES + PRINTED_BYTES


class Board:
    """A shared file, where a worker notes what it is doing and what was printed.

    It can be read when the worker is stuck or dead. Python's last traceback goes after it.
    """

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, BOARD_BYTES)
        os.lseek(descriptor, BOARD_BYTES, os.SEEK_SET)  # on Windows, mapping rewinds the file
        self.notes = memoryview(self._memory)[:NOTES_BYTES].cast("q")

    def print(self, text: bytes) -> None:
        kept = (self._memory[NOTES_BYTES:] + text)[-PRINTED_BYTES:]
        self._memory[NOTES_BYTES:] = kept
        self.notes[PRINTED] += len(text)

    def latest(self, count: int) -> bytes:
        return self._memory[BOARD_BYTES - min(count, PRINTED_BYTES) :]
