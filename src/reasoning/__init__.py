"""The decisions that graphs ask for, made with a chat model or without one."""
