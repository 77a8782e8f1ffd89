"""The demo: a throwaway server with a signed-in owner and made-up agents. No real server loads this package."""
