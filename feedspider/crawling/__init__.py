"""From a job and the answer it got to the acknowledgement that the frontier stores. No I/O."""
