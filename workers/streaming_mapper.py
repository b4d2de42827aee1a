"""A word count mapper for Hadoop Streaming: text comes in, and `word<TAB>1` lines go out."""

import sys

if __name__ == "__main__":
    for line in sys.stdin.buffer:  # bytes, so that no machine's language settings matter
        for word in line.split():
            sys.stdout.buffer.write(word + b"\t1\n")
