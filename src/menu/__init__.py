"""Files to dishes; allergens; menu queries."""
