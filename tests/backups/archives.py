from pathlib import Path
from zipfile import ZipFile

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


def rewrite(source, target, changes):
    """Copy a backup, passing each member that `changes` names through its function. None leaves it out."""
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            if (content := changes.get(name, bytes)(old.read(name))) is not None:
                new.writestr(name, content)
    return target
