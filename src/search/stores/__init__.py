"""Where collections are kept. A store holds passages and finds candidates; ranking and syncing are shared."""
