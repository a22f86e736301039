"""From a lever's raw readings to its calibration. Nothing here touches a device or a clock."""
