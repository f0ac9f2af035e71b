"""The solver, which sees every card."""
