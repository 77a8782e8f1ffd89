"""Commands that rebuild the data files which the package ships. They are not part of the package."""
