"""Every change to a project. Each is made in a `Circle`, which holds the locks."""
