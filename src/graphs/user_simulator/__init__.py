"""A simulated customer talks with an assistant, and the conversation is checked."""
