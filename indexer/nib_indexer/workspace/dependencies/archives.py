"""Source jars, unpacked in the cache so that their files have paths."""

import os
import tempfile
from hashlib import sha256
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.files.content import current_stamp
from nib_indexer.files.home import dependency_cache
from nib_indexer.languages import language_of


def folder_for(jar: Path) -> Path:
    key = sha256(os.fsencode(f"{jar}\0{current_stamp(str(jar))}")).hexdigest()[:8]
    return dependency_cache() / "sources" / f"{jar.stem.removesuffix('-sources')}-{key}"


def unpack(jar: Path, folder: Path) -> None:
    """Make the folder appear whole, or not at all."""
    if folder.is_dir():
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with ZipFile(jar) as archive, tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            for member in archive.infolist():
                if language_of(member.filename) and member.file_size <= limits.MAX_FILE_BYTES:
                    archive.extract(member, draft)  # This drops any `..` from the name.
            draft.rename(folder)
    except (OSError, BadZipFile, RuntimeError) as error:
        if not folder.is_dir():  # Else another process was quicker.
            raise NibError(f"Cannot unpack {jar} into {folder}: {error}.") from error
