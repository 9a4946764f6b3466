"""Runs a command on a terminal 70 columns wide. Prints each text that was later erased, then the screen."""

import fcntl
import os
import pty
import struct
import sys
import termios

child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("4H", 24, 70, 0, 0))
    os.execvpe(sys.argv[1], sys.argv[1:], {**os.environ, "TERM": "xterm", "NO_COLOR": "1"})

written = b""
try:
    while part := os.read(terminal, 4096):
        written += part
except OSError:
    pass  # The command has ended.

screen = []
for line in written.decode().split("\r\n"):
    *erased, kept = line.replace("\033[K", "").split("\r")
    print(*(f"erased: {text}|\n" for text in erased if text), sep="", end="")
    screen.append(f"screen: {kept}")
print(*screen, sep="\n")
os.waitpid(child, 0)
