"""The web server: start-up, limits on clients, thread pools, probes, metrics and logs."""
