"""Every read, scoped to an actor. What is not the actor's to see is `NotFound`, exactly as what is missing."""
