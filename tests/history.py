import os
import subprocess


class History:
    """A git repository, whose commits are a minute apart."""

    def __init__(self, root):
        self.root, self._commits = root, 0
        root.mkdir()
        self.git("init", "-q")

    def git(self, *arguments):
        settings = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com", "-c", "commit.gpgSign=false")
        environment = os.environ | {"GIT_AUTHOR_DATE": f"{1_720_000_000 + 60 * self._commits} +0200"}
        command = ["git", *settings, *arguments]
        return subprocess.run(command, cwd=self.root, env=environment, check=True, capture_output=True).stdout.decode()

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message, *files):
        self._commits += 1
        for name in files:
            self.write(name, str(self._commits))
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-m", message)
        return self.git("rev-parse", "HEAD").strip()
