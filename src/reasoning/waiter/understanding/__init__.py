"""From a guest's message to commands, with a model or without."""
