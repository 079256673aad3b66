"""The files that were dropped. They lie in a private folder until they are fitted, removed or abandoned."""

import filecmp
import re
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path, PurePosixPath

from careergraph.errors import InputError

MOST_UPLOAD_BYTES = 1_000_000_000
MOST_FILES = 200


class DroppedFiles:
    """`version` changes whenever the files do, so a page can prove that it shows the present ones."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._lock = threading.Lock()
        self._arriving = 0
        self.sizes: dict[Path, int] = {}
        self.origins: dict[Path, PurePosixPath] = {}  # each one's name as it was sent, with its folders
        self.version = 0

    @property
    def paths(self) -> list[Path]:
        return sorted(self.sizes)

    @property
    def are_arriving(self) -> bool:
        return self._arriving > 0

    @property
    def namesakes(self) -> list[str]:
        """The names that were sent for more than one file."""
        sent = Counter(str(self.origins[path]) for path in self.paths)
        return [name for name, files in sent.items() if files > 1]

    @contextmanager
    def receiving(self, name: str) -> Iterator[tuple[Path, int]]:
        """Where a file goes, and how many bytes it may have. It counts only once it is whole. Its name is kept, with
        those of its folders, as they may hold a roster's date."""
        with self._lock:
            if len(self.sizes) >= MOST_FILES:
                raise InputError(f"Give at most {MOST_FILES} files.")
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="careergraph-")
            path, self._arriving = Path(self._folder.name) / safe_name(name), self._arriving + 1
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as aside:
                yield Path(aside) / "part", MOST_UPLOAD_BYTES - sum(self.sizes.values())
                with self._lock:
                    path = (Path(aside) / "part").replace(_free_path(path, Path(aside) / "part"))
                    self.origins[path] = PurePosixPath(name)
                    self._become(self.sizes | {path: path.stat().st_size})
        finally:
            with self._lock:
                self._arriving -= 1

    def remove(self, name: str) -> None:
        for path in self.paths:
            if path.name == name:
                path.unlink()
        self._become({path: size for path, size in self.sizes.items() if path.name != name})

    def clear(self) -> None:
        with self._lock:
            if self._folder is not None:
                self._folder.cleanup()
            self._folder, self.origins = None, {}
        self._become({})

    def _become(self, sizes: dict[Path, int]) -> None:
        self.sizes, self.version = sizes, self.version + 1


def _free_path(wanted: Path, arrived: Path) -> Path:
    """Where a file can go without replacing a different one, since a browser does not tell a lone file's folder."""
    stem, endings = re.findall(r"(.+?)((?:\.[A-Za-z]\w*)*)$", wanted.name)[0]
    paths = (wanted.with_name(f"{stem} ({number}){endings}") if number > 1 else wanted for number in count(1))
    return next(path for path in paths if not path.exists() or filecmp.cmp(path, arrived, shallow=False))


def safe_name(name: str) -> str:
    return re.sub(r"[^\w .,()+-]", "_", re.sub(r"[/\\]", " ", name))[-100:].strip(" .") or "file"
