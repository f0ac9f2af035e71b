"""The defaults and limits of the library's arguments, which the commands share."""

POLICIES = ("random", "foundation-only", "greedy", "reserve-first", "waste-first", "counter")
HANDS = 100_000
#: With the default policies, so that the slowest of them still ends in a few seconds.
SURVEY_HANDS = 20_000
#: With a plain Python policy or the solver, a hand takes thousands of times as long.
SLOW_HANDS = 1_000
SOLVED_HANDS = 100
MOST_JOBS = 1024

CHECKED_HANDS, MOST_CHECKED_HANDS = 5, 10_000
#: The seconds that `check` waits for one move.
MOVE_LIMIT, LONGEST_MOVE_LIMIT = 20, 86_400
COMPARED_HANDS = 1_000
LISTED_DEALS, MOST_LISTED_DEALS = 5, 10_000

#: The session that a report's risk figures suppose. Its bankroll is at least so many stakes.
SESSION_HANDS, MOST_SESSION_HANDS = 100, 100_000
BANKROLL_CENTS, BANKROLL_STAKES = 1_000_00, 10
#: The risk figures leave out the very rarest outcomes, so a smaller risk would not be met surely.
LEAST_RUIN = 0.0001
#: The hands that confirm a design, and those in a game where `expert` is quick.
DESIGN_HANDS, QUICK_DESIGN_HANDS, MOST_DESIGN_HANDS = 3_000, 5_000, 10_000_000
#: It is fixed, so that the same command can go on with a design.
DESIGN_SEED = 9000
#: How many of a person's latest deals `expert` and the solver play too.
RIVAL_HANDS, MOST_RIVAL_HANDS = 30, 10_000
#: The drills of a round, and how many of a person's latest hands are reviewed for new ones.
DRILLS, MOST_DRILLS = 10, 1_000
DRILL_REVIEWS = 5
#: A table of the books shows this many of the latest rows.
ROWS_SHOWN = 30
#: A strategy card is measured on this seed, on which nothing was tuned, and at these rates of slip.
CARD_SEED, SLIPS = 1956, (0.02, 0.05, 0.1, 0.2)
