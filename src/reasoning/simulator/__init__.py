"""The simulated customer and the judge."""
