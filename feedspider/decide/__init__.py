"""From a job, what is known and what was read, to what should happen. It changes nothing and reads no clock."""
