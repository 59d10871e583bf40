"""What can be followed on a site that has no feed."""
