"""What staff do: reports, cases, sanctions, appeals and the rules of the network."""
