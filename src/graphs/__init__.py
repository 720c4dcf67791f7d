"""The served graphs, one folder each, and what they share."""

from ..tracing import configure_tracing

# Here, so that the server, the command line and users' scripts are all traced alike.
configure_tracing()
