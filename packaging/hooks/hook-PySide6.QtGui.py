"""Replaces PyInstaller's hook, to drop plugins before the libraries behind them are collected."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# Embedded screens, OpenGL drivers, GTK, and formats whose libraries are large or absent.
UNUSED = re.compile(
    r"plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics-[^/]*)/"
    r"|/(lib)?q(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|gtk3|tvirtualkeyboard|pdf|tiff|webp)[^/]*$"
)

hiddenimports, _binaries, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in _binaries if not UNUSED.search(Path(entry[0]).as_posix())]
