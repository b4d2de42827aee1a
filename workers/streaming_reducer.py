"""A word count reducer for Hadoop Streaming. Its `word<TAB>count` lines come sorted by word."""

import sys
from itertools import groupby

if __name__ == "__main__":
    pairs = (line.split(b"\t") for line in sys.stdin.buffer)
    for word, group in groupby(pairs, key=lambda pair: pair[0]):
        total = sum(int(count) for _, count in group)
        sys.stdout.buffer.write(b"%s\t%d\n" % (word, total))
