"""The forms in which a packs file may hold a deal, one small reader each."""

#: What `--packs-format` may say of cards that carry no label. See docs/reference/packs.md.
FORMS = ("pack", "piles", "minimal-klondike")
