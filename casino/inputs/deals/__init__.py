"""The forms in which a packs file may hold a deal, one small reader each."""

#: What `--packs-format` may say of cards that carry no label.
FORMS = {
    "pack": "in the order of dealing",
    "piles": "pile by pile, then the stock from its next card",
    "minimal-klondike": "pile by pile, then the stock from its last card",
}
