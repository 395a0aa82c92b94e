"""Runs the demo, and draws what it shows in a terminal into demo.gif beside this file."""

from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.console import Console
from rich.style import Style
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from typeguard_daemon.cli.demo import OPENING, SEED
from typeguard_models.demo import braille, screen, wording
from typeguard_models.demo.story import Demo

_CELL_WIDTH, _CELL_HEIGHT, _MARGIN, _FONT_SIZE = 10, 20, 12, 16
_LAST_FRAME_S = 6.0
_COLOURS = [(60, 66, 76), (248, 81, 73), (63, 185, 80), (227, 179, 65), (88, 166, 255), (188, 140, 255), (57, 197, 207)]
_THEME = TerminalTheme((13, 17, 23), (230, 237, 243), [*_COLOURS, (230, 237, 243)])
_DIM = (139, 148, 158)
_FONTS = Path(matplotlib.get_data_path()) / "fonts/ttf"
_PLAIN, _BOLD = (ImageFont.truetype(_FONTS / f"DejaVuSansMono{face}.ttf", _FONT_SIZE) for face in ("", "-Bold"))


def drawn(text: Text, rows: int) -> Image.Image:
    size = screen.WIDTH * _CELL_WIDTH + 2 * _MARGIN, rows * _CELL_HEIGHT + 2 * _MARGIN
    image = Image.new("RGB", size, _THEME.background_color)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(Console(width=screen.WIDTH).render_lines(text)):
        for column, (letter, style) in enumerate((letter, part.style) for part in line for letter in part.text):
            _draw(pen, _MARGIN + column * _CELL_WIDTH, _MARGIN + row * _CELL_HEIGHT, letter, style or Style())
    return image


def _draw(pen: ImageDraw.ImageDraw, x: int, y: int, letter: str, style: Style) -> None:
    """Blocks and dots are drawn as shapes that fill their cell, as terminals do."""
    colour = style.color.get_truecolor(_THEME) if style.color else _DIM if style.dim else _THEME.foreground_color
    eighths = 8 if style.reverse else " ▁▂▃▄▅▆▇█".find(letter)
    if eighths > 0:
        pen.rectangle((x, y + _CELL_HEIGHT * (8 - eighths) // 8, x + _CELL_WIDTH - 1, y + _CELL_HEIGHT - 1), colour)
    if 0 <= (bits := ord(letter) - braille.BLANK) < 256:
        for down, across in (np.argwhere(braille.DOT_BITS & bits) * _CELL_WIDTH // 2).tolist():
            pen.rectangle((x + across, y + down, x + across + 2, y + down + 2), colour)
    elif eighths < 0 or style.reverse:
        pen.text((x, y), letter, _THEME.background_color if style.reverse else colour, _BOLD if style.bold else _PLAIN)


def main() -> None:
    demo = Demo(SEED)
    texts = [Text.assemble((f"{OPENING}\n", "dim"), picture) for picture in screen.pictures(demo)]
    texts.append(Text("\n").join([texts[-1], Text(), *map(Text, wording.conclusion(demo)[:2])]))
    print(*wording.conclusion(demo), sep="\n")
    images = [drawn(text, len(texts[-1].split())) for text in texts]
    palette = Image.fromarray(np.vstack([np.asarray(images[0]), np.asarray(images[-1])])).quantize(
        32, Image.Quantize.MAXCOVERAGE
    )
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations_ms = [screen.FRAME_S * 1000] * len(rest) + [_LAST_FRAME_S * 1000]
    first.save(Path(__file__).with_name("demo.gif"), save_all=True, append_images=rest, duration=durations_ms, loop=0)


if __name__ == "__main__":
    main()
