"""An agent that searches, grades what it finds, and rewrites a query that found nothing."""
