"""What surrounds a model in each turn: the guard, and the choice of an emotion."""
