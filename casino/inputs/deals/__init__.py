"""The forms in which a packs file may hold a deal, one small reader each."""

#: What `--packs-format` may say of cards that carry no label. docs/packs.md has their meanings.
FORMS = ("pack", "piles", "minimal-klondike")
