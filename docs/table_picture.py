"""Draw table.png: the real screen, in a hand of Canfield, with the coach's hint.

python docs/table_picture.py
"""

import asyncio
import tempfile
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont
from textual.strip import Strip

from casino import Paytable, Rules
from casino.ledger import open_ledger
from casino.play.card_style import CardStyle
from casino.play.hints import advise
from casino.play.play_options import PlayOptions
from casino.play.screen.base_screen import TableApp
from casino.play.screen.play_screen import PlayScreen
from casino.play.session import Session

#: The deal, and how many of the coach's plans are played before the picture.
DEAL, PLANS = 3, 3
COLUMNS, ROWS = 116, 30
CELL_WIDTH, CELL_HEIGHT, FONT_SIZE = 12, 23, 20


async def screen_with_a_hint(session: Session) -> list[Strip]:
    screen = PlayScreen(session, CardStyle())
    async with TableApp(lambda: screen, CardStyle()).run_test(size=(COLUMNS, ROWS)) as pilot:
        await pilot.press("h")
        while screen.is_working:
            await pilot.pause(0.1)
        await pilot.pause(0.5)
        return screen._compositor.render_strips()


def picture(rows: list[Strip]) -> Image.Image:
    files = (
        findfont(FontProperties(family="DejaVu Sans Mono", weight=w)) for w in ("normal", "bold")
    )
    fonts = [ImageFont.truetype(file, FONT_SIZE) for file in files]
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT))
    draw = ImageDraw.Draw(image)
    for row, strip in enumerate(rows):
        cells = ((letter, part.style) for part in strip for letter in part.text)
        for column, (letter, style) in enumerate(cells):
            assert style and style.bgcolor
            x, y = column * CELL_WIDTH, row * CELL_HEIGHT
            draw.rectangle((x, y, x + CELL_WIDTH, y + CELL_HEIGHT), style.bgcolor.get_truecolor())
            if style.color:
                draw.text((x, y), letter, style.color.get_truecolor(), fonts[bool(style.bold)])
    return image.quantize(128)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_ledger(Path(folder, "l"), write=True) as books,
    ):
        books.hands.start("Ada", Rules(), Paytable(), DEAL)
        session = Session(books, "Ada", PlayOptions())
        for _ in range(PLANS):
            session.play_line(advise(session.view, ()).best.moves)
        rows = asyncio.run(screen_with_a_hint(session))
    picture(rows).save(Path(__file__).with_name("table.png"), optimize=True)


if __name__ == "__main__":
    main()
