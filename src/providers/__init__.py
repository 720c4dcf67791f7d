"""The services that serve models: how one is named, and what its errors mean."""
