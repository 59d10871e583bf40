"""The parent of the embedded server: it stops the server once nobody has used it for a while.

Run as a script, with the socket, the seconds to linger, the lock's descriptor and the server's command line.
"""

import re
import socket
import subprocess
import sys
import time


def others_connected(path: str, before: int) -> tuple[bool, int]:
    """Whether anyone is connected or has been since the last look, and the server's count of connections."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(10)
            connection.connect(path)
            connection.sendall(b"INFO clients stats\r\nQUIT\r\n")
            info = connection.makefile("rb").read()
    except TimeoutError:
        return True, before
    except OSError:  # the folder has been deleted, or the server is not up yet
        return False, before
    clients, total = (
        re.search(name + rb":(\d+)", info) for name in (b"connected_clients", b"total_connections_received")
    )
    if not clients or not total:
        return True, before
    return int(clients[1]) > 1 or int(total[1]) > before + 1, int(total[1])


def main() -> None:
    path, linger, lock, *command = sys.argv[1:]
    # The server holds the lock too, so that no second one can start on its files if this process is killed.
    server = subprocess.Popen(command, pass_fds=[int(lock)])
    last_used, connections = time.monotonic(), 0
    while True:
        try:
            sys.exit(server.wait(min(max(float(linger) / 4, 0.5), 15)))
        except subprocess.TimeoutExpired:
            used, connections = others_connected(path, connections)
        if used:
            last_used = time.monotonic()
        elif time.monotonic() - last_used > float(linger):
            server.terminate()


if __name__ == "__main__":
    main()
