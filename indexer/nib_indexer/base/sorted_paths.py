"""Questions that a sorted list of paths answers without a scan."""

from bisect import bisect_left


def below(paths: list[str], folder: str) -> list[str]:
    """Return the paths inside `folder`, at any depth; "" is the root."""
    if not folder:
        return paths
    # "0" is the character after "/".
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]


def holds(paths: list[str], path: str) -> bool:
    """Tell whether `path` is listed, or is a folder above something that is."""
    at = bisect_left(paths, path)
    if paths[at : at + 1] == [path]:
        return True
    at = bisect_left(paths, f"{path}/", at)
    return at < len(paths) and paths[at].startswith(f"{path}/")


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]
