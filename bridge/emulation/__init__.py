"""The handles, as the reports of a USB device that games know."""
