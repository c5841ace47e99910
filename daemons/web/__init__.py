"""The web page and the JSON API: thin faces over `review` and `service`."""
