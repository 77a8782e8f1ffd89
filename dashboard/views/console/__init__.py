"""The pages of the staff. To anyone else, they do not exist."""
