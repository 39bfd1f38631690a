"""The size of an exported figure."""

from banditlab.core.spec import Number, Spec, Whole, param

CM_AN_INCH = 2.54
FIGURE_FORMATS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF"}


class Page(Spec):
    width: Number = param(14.0, label="Width (cm)", help="The figure's width.", ge=5, le=60)
    height: Number = param(9.0, label="Height (cm)", help="The figure's height.", ge=4, le=60)
    dpi: Whole = param(300, label="Dots an inch", help="The resolution of a PNG.", ge=30, le=600)

    @classmethod
    def usual(cls, charts: int) -> "Page":
        return cls() if charts == 1 else cls(width=24, height=16 if charts > 2 else 9)
