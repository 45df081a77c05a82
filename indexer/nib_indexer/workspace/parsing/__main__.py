"""A worker process: batches of jobs come in on stdin, and records go out on stdout, as msgpack."""

import gc
import os
import time

import msgpack

from nib_indexer.workspace.parsing.jobs import Job, make_record


def main() -> None:
    # Whatever a library prints must not end up among the records.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(record: object) -> None:
        replies.write(msgpack.packb((time.process_time(), record)))
        replies.flush()

    # Parsing makes many short-lived containers and hardly any cycles.
    gc.set_threshold(100_000)
    reply(None)
    for batch in msgpack.Unpacker(os.fdopen(0, "rb", buffering=0), max_buffer_size=0):
        for fields in batch:
            reply(make_record(Job(*fields)))


if __name__ == "__main__":
    main()
