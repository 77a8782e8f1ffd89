"""No migrations, for the other apps."""
