"""Folders and zips of submissions, for tests."""

import io
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps a name or a ZipInfo to its content."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
