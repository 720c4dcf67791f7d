"""The services that provide models: their names, and what their errors mean."""
