"""Arduino boards: their files, and building, flashing, calibrating and sweeping them."""
