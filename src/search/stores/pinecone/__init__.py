"""Collections as namespaces of one Pinecone index."""
