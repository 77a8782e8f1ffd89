"""What both ends of the wire share: signing, schemas and screening. No Django and no I/O."""
