"""The experiment that an exported PNG or SVG carries."""

import io
import json
import os
from pathlib import Path

from banditlab.experiment.document import Experiment
from banditlab.experiment.errors import InputError

PNG_KEY = "BanditLab"
SVG_ELEMENT = ".//{http://purl.org/dc/elements/1.1/}source"


def is_picture(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in (".png", ".svg")


def metadata(experiment: Experiment, file_format: str) -> dict[str, str | None]:
    """For matplotlib's `savefig`. With no date, equal figures are equal files.

    Figures get published, so they never carry the user's own data: no log and no matrix.
    """
    settings = experiment.model_dump(mode="json", exclude={"data", "game"})
    text = (
        None if experiment.bandit.kind == "matrix" else json.dumps(settings, separators=(",", ":"))
    )
    by_format: dict[str, dict[str, str | None]] = {
        "png": {PNG_KEY: text},
        "svg": {"Source": text, "Date": None},
        "pdf": {"CreationDate": None},
    }
    return by_format[file_format]


def experiment_in(path: str | os.PathLike[str], content: bytes) -> bytes:
    from xml.etree import ElementTree

    from PIL.PngImagePlugin import PngImageFile

    try:
        if Path(path).suffix.lower() == ".png":
            text = PngImageFile(io.BytesIO(content)).info.get(PNG_KEY)
        else:
            text = ElementTree.fromstring(content).findtext(SVG_ELEMENT)
    except (OSError, SyntaxError, ValueError, LookupError) as error:
        raise InputError(f"is not a readable picture: {error}.") from error
    if not text:
        raise InputError("carries no experiment. Only figures as BanditLab exported them do.")
    return str(text).encode()
