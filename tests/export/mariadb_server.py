"""A throwaway MariaDB on a Unix socket, with the lax settings that old servers have."""

import getpass
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def mariadb_server():
    """Yields the URL of an empty database."""
    server = shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")
    if not server:
        raise RuntimeError("MariaDB's server is not installed (Debian: apt-get install mariadb-server).")
    with tempfile.TemporaryDirectory(prefix="bowsql-maria-") as folder:
        socket = Path(folder, "socket")
        shared = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        install = ["mariadb-install-db", *shared, "--auth-root-authentication-method=normal"]
        subprocess.run(install, check=True, capture_output=True)
        lax = ["--sql-mode=", "--character-set-server=latin1", "--default-storage-engine=MyISAM"]
        command = [server, *shared, f"--socket={socket}", "--skip-networking", f"--log-error={folder}/log", *lax]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                while not socket.exists():
                    if process.poll() is not None:
                        raise RuntimeError(Path(folder, "log").read_text())
                    time.sleep(0.05)
                yield f"mysql+pymysql://root@/test?unix_socket={socket}"
            finally:
                process.terminate()
