"""A restaurant's waiter, which never offers a dish that conflicts with what the guest has said."""
