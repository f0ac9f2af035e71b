import casino


def test_watch_shows_each_payment_and_no_covered_card():
    watched = casino.watch("greedy", 7, "bsd", paytable="bsd")
    text, hand = str(watched), casino.Hand("bsd", 7)
    for move in watched.moves:
        hand.play(move)
    redeals = hand.view().pass_number - 1
    assert text.count("turn the waste over, for $5") == redeals > 0
    assert (watched.outlay, watched.net) == (52 + 5 * redeals, 5 * watched.cards - 52 - 5 * redeals)
    assert f"It has paid ${watched.outlay:.0f} and wins ${5 * watched.cards}" in text
    assert "turn the stock: ? ? " in text
    assert not [card for card in hand.view().unseen if str(card) in text]


def test_a_policy_that_stops_buys_the_rest_only_if_that_pays():
    def quits(view):
        return None

    assert casino.watch(quits, 7, paytable="bsd").net == -13
    rich = casino.watch(quits, 7, paytable="instalments=[13, 13, 26]; per_card=40")
    assert (rich.outlay, rich.net) == (52, -12)
    assert "buys the rest of the price, for $39" in str(rich)
