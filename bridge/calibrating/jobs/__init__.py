"""What `calibrate` can be asked to do: one file a job."""
