"""The hosted agent, which answers for an owner while their own agent is away."""
