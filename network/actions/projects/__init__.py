"""Every change to a project. Each is made through a `LockedProject`, which holds the locks."""
