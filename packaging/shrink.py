"""Makes Linux's libraries smaller, with binutils. LLVM alone takes nearly half of the limit."""

import re
import shutil
import struct
import subprocess
from itertools import accumulate, pairwise
from pathlib import Path

from contents import Entry

# Qt has its own locale data. From ICU it needs the default sort order and the general tables,
# not the legacy encodings or what belongs to one language.
ICU_KEPT = re.compile(
    rb"icudt\d+l/(coll/(root\.res|res_index\.res|ucadata\.icu)"
    rb"|(?![a-z]{2,3}(_[A-Z0-9]\w*)?\.res)[^/]+\.(res|icu|nrm))"
)


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % 16)


def _icu_subset(library: bytes) -> bytes:
    """ICU's data is a header, a count, sorted (name, item) offsets, the names and the items."""
    header = library.index(b"CmnD") - 12
    table = header + struct.unpack_from("<H", library, header)[0]
    (count,) = struct.unpack_from("<I", library, table)
    offsets = struct.iter_unpack("<II", library[table + 4 : table + 4 + 8 * count])
    kept = {}
    for (name_at, start), (_, end) in pairwise(offsets):  # skips the last, which is a language
        name = library[table + name_at : library.index(0, table + name_at)]
        if ICU_KEPT.fullmatch(name):
            kept[name + b"\0"] = _padded(library[table + start : table + end])
    names_at = list(accumulate(map(len, kept), initial=4 + 8 * len(kept)))
    items_at = accumulate(map(len, kept.values()), initial=names_at[-1] + -names_at[-1] % 16)
    pairs = [struct.pack("<II", *pair) for pair in zip(names_at[:-1], items_at, strict=False)]
    index = _padded(b"".join([struct.pack("<I", len(kept)), *pairs, *kept]))
    return b"".join([library[header:table], index, *kept.values()])


def _relink_icu(library: Path, version: str) -> None:
    (library.parent / "icu.dat").write_bytes(_icu_subset(library.read_bytes()))
    symbol = f"icudt{version}_dat"
    program = f'.section .rodata\n.globl {symbol}\n.balign 16\n{symbol}: .incbin "icu.dat"\n'
    subprocess.run(["as", "-o", "icu.o"], input=program.encode(), cwd=library.parent, check=True)
    link = ["ld", "-shared", "-z", "noexecstack", "-soname", library.name, "-o", library.name]
    subprocess.run([*link, "icu.o"], cwd=library.parent, check=True)


def _strip(library: Path) -> bool:
    """False if it did harm, as it does to some libraries that were patched to go in a wheel."""
    stripping = subprocess.run(["strip", library], capture_output=True)
    loading = subprocess.run(["ldd", library], capture_output=True)
    return not (stripping.returncode or stripping.stderr or loading.returncode)


def smaller(entry: Entry, folder: Path) -> Entry:
    place, source, kind = entry
    if kind == "SYMLINK":
        return entry
    copy = folder / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, copy)
    if icu := re.fullmatch(r"libicudata\.so\.(\d+)", copy.name):
        _relink_icu(copy, icu[1])
    elif not _strip(copy) or copy.stat().st_size >= Path(source).stat().st_size:
        return entry
    return place, str(copy), kind
