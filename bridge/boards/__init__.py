"""Exporting, building, flashing and sweeping the Arduino firmware."""
