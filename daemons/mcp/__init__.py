"""The front end for AI agents. Only this package needs the extra `[mcp]`."""
