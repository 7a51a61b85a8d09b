"""As much of the syntax of Windows paths as `PureWindowsPath` needs."""

sep, altsep = "\\", "/"


def normcase(path: str) -> str:
    return path.replace(altsep, sep).lower()


def splitroot(path: str) -> tuple[str, str, str]:
    path = path.replace(altsep, sep)
    if path.startswith(sep * 2):
        drive = sep.join(path.split(sep)[: 6 if path[:8].upper() == "\\\\?\\UNC\\" else 4])
    else:
        drive = path[:2] if path[1:2] == ":" else ""
    rest = path[len(drive) :]
    names = drive.split(sep)
    # A share always has a root, even if none is written.
    is_share = len(names) in (4, 6) and names[-1] and (len(names) == 6 or names[2] not in "?.")
    return drive, sep if rest.startswith(sep) or is_share else "", rest.removeprefix(sep)


def isabs(path: str) -> bool:
    return path.startswith(sep * 2) or path[1:3] == ":" + sep


def join(first: str, *others: str) -> str:
    drive, root, rest = splitroot(first)
    for new_drive, new_root, more in map(splitroot, others):
        if new_root or new_drive and new_drive.lower() != drive.lower():
            root, rest = new_root, ""
        drive, rest = new_drive or drive, rest + sep + more if rest else more
    return drive + root + rest


def is_reserved(name: str) -> bool:
    stem = name.partition(".")[0].rstrip(" ").upper()
    is_port = stem[:3] in ("COM", "LPT") and len(stem) == 4 and stem[3] in "123456789¹²³"
    has_bad_character = any(character < " " or character in '"*:<>?|' for character in name)
    has_bad_end = name.endswith((".", " ")) and name != ".."
    return (
        is_port
        or has_bad_character
        or has_bad_end
        or stem in ("CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$")
    )
