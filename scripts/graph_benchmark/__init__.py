"""Our graphs beside textbook versions of them."""
