"""Menus: reading them from files, checking allergens, and answering queries about dishes."""
