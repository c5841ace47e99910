"""The web page and the JSON API: thin faces over the `Client`."""
