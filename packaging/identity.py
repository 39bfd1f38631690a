"""The app's icon, version and document types, in each system's form."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from banditlab import __version__

ICON = Path(__file__).parents[1] / "resources" / "icons" / "banditlab.svg"


def icon(folder: Path) -> str:
    """A PNG, from which PyInstaller makes the .ico or the .icns."""
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path = str(folder / "banditlab.png")
    image.save(path)
    return path


def windows_version() -> Any:
    from packaging.version import Version
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*Version(__version__).release, 0, 0, 0)[:4]
    texts = dict.fromkeys(["ProductName", "FileDescription"], "BanditLab")
    texts |= dict.fromkeys(["ProductVersion", "FileVersion"], __version__)
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    english = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), english]
    )


def macos_properties() -> dict[str, Any]:
    documents = [
        ("Experiment", "Editor", ["public.json"]),
        ("Exported figure", "Viewer", ["public.png", "public.svg-image"]),
    ]
    return {
        "CFBundleShortVersionString": __version__,
        "CFBundleVersion": __version__,
        "LSApplicationCategoryType": "public.app-category.education",
        "NSPrincipalClass": "NSApplication",
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": name,
                "CFBundleTypeRole": role,
                "LSItemContentTypes": types,
                "LSHandlerRank": "Alternate",  # offered under Open With, never the default
            }
            for name, role, types in documents
        ],
    }
