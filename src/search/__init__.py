"""Collections of passages: keeping them in step with files, and searching them."""
