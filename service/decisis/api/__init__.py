"""The service's HTTP doors. They translate and delegate; the rules are in the features."""
