"""Stands in for a board on USB: a pseudo-terminal, at a path, that says what this is given."""

import os
import sys
import tty


def main() -> None:
    board, port = os.openpty()
    tty.setraw(port)
    os.symlink(os.ttyname(port), sys.argv[1])
    while said := os.read(0, 4096):
        os.write(board, said)


if __name__ == "__main__":
    main()
